export type { Calendar } from './calendar.js'
export type { Clock } from './clock.js'
export type { Digest } from './digest.js'
export type {
  AttemptName,
  ChangedFile,
  Conflict,
  FileChange,
  Git,
  Landing,
  Merge,
  Repository,
  RepositoryOptions,
  SavedWork,
  Worktree,
} from './git.js'
export { branchOf, keyOf, nameIn } from './attempt-names.js'
export type { Block, Markdown, MarkdownDocument, MarkdownLimits } from './markdown.js'
export type { HttpFailure, HttpRequest, HttpResponse, Network } from './network.js'
export type {
  Machine,
  Sandbox,
  ScriptCall,
  ScriptFault,
  ScriptProgress,
  ScriptStart,
} from './sandbox.js'
export type { Vault } from './vault.js'
export type { Random } from './random.js'
export type { ColumnType, Fields, IndexSchema, Key, Row, TableSchema, Value } from './schema.js'
export type {
  Candidate,
  Discovery,
  Quarantine,
  Skill,
  SkillDocument,
  SkillEvaluator,
  SkillServices,
  SkillSource,
  SkillSummary,
  SkipError,
  Verdict,
} from './skills.js'
export { StoreError, type StoreErrorKind } from './store-error.js'
export type {
  Beginning,
  Lookup,
  Query,
  Range,
  Reader,
  Schema,
  Search,
  Store,
  Upgrade,
  Writer,
} from './store.js'
export { type Yaml, YamlError } from './yaml.js'

export {
  EXIT_CODES,
  isRefusalCode,
  type NextStep,
  PleachError,
  type Refusal,
  type RefusalCode,
} from './refusal.js'
