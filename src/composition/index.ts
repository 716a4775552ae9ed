export {
  type Command,
  defineCommand,
  type OutsideScope,
  type Preview,
  type Reach,
  type Wait,
} from '../domain/commands/command.js'
export {
  type NextStep,
  PleachError,
  type Refusal,
  type RefusalCode,
} from '../domain/commands/refusal.js'
export type {
  Actor,
  CallOptions,
  Happening,
  Level,
  Progress,
  Scope,
  Services,
  WriteScope,
} from '../domain/commands/scope.js'
export type { Tick } from '../domain/turns/tick.js'
export type { BackupReport, WriteText } from '../domain/upkeep/backup.js'
export type { TextChunks } from '../domain/upkeep/restore.js'
export type { BuiltInCommand } from '../domain/workspace/catalog.js'
export type { Change } from '../domain/workspace/changes.js'
export type { AnswerOf, ArgsOf, Caller, Workspace } from '../domain/workspace/workspace.js'
export type {
  Block,
  Calendar,
  Candidate,
  Clock,
  ColumnType,
  Digest,
  Discovery,
  Fields,
  HttpFailure,
  HttpRequest,
  HttpResponse,
  IndexSchema,
  Key,
  Machine,
  Markdown,
  MarkdownDocument,
  MarkdownLimits,
  Network,
  Quarantine,
  Query,
  Random,
  Range,
  Reader,
  Row,
  Sandbox,
  Schema,
  ScriptCall,
  ScriptFault,
  ScriptProgress,
  ScriptStart,
  Search,
  Skill,
  SkillDocument,
  SkillEvaluator,
  SkillServices,
  SkillSource,
  SkillSummary,
  SkipError,
  Store,
  StoreErrorKind,
  TableSchema,
  Value,
  Vault,
  Verdict,
  Writer,
  Yaml,
} from '../ports/index.js'
export { StoreError, YamlError } from '../ports/index.js'
export { pleachModule } from './module.js'
export { openWorkspace, type WorkspaceOptions } from './open-workspace.js'
export { type Settings, TOKENS } from './tokens.js'
