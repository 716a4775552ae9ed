export {
  type Command,
  defineCommand,
  type OutsideScope,
  type Preview,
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
  Level,
  Progress,
  Scope,
  WriteScope,
} from '../domain/commands/scope.js'
export type { Change } from '../domain/workspace/changes.js'
export type { Workspace } from '../domain/workspace/workspace.js'
export * from '../ports/index.js'
export { pleachModule } from './module.js'
export { openWorkspace, type WorkspaceOptions } from './open-workspace.js'
export { type Settings, TOKENS } from './tokens.js'
