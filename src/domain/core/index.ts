export { byId, chunks, groupBy, present, unique, unmoved } from './collections.js'
export { readArguments, unknownKey } from './commands/arguments.js'
export type { AnswerOf, ArgsOf, WithFormat } from './commands/call-types.js'
export { type Cause, causedBy, causeOf, NO_CAUSE } from './commands/cause.js'
export {
  canRead,
  type Command,
  type Growth,
  defineCommand,
  type InputOf,
  type Intent,
  isReadOnly,
  moreLine,
  mustWait,
  needsApproval,
  needsOwnCall,
  type OutsideScope,
  type Passage,
  type Preview,
  type Reach,
  step,
  summaryOf,
  throughMiddleware,
  type Wait,
  type WriteCommand,
} from './commands/command.js'
export { writeOrRehearse } from './commands/dry-run.js'
export * as field from './commands/fields.js'
export type { KnownCommands, OwnCommands } from './commands/known-commands.js'
export {
  budgetTooSmall,
  checkLimit,
  intoRange,
  type Limit,
  LIMITS,
  overLimit,
  RANGES,
} from './commands/limits.js'
export {
  byMiddleware,
  isByMiddleware,
  type Middleware,
  type MiddlewareCall,
  rehearsing,
  type Resume,
  type Via,
} from './commands/middleware.js'
export { runOnceOutside } from './commands/once-outside.js'
export { earlierAnswer, onceField, optionKey, runOnce } from './commands/once.js'
export { ignoredOptions, isUnset, type OptionKeys, type Warn } from './commands/options.js'
export { type Parameter, type Parameters, parametersOf } from './commands/parameters.js'
export { damagedCursor, fitRefusal } from './commands/refusal.js'
export { checkCommandNames, isTool, notATool, requireCommand } from './commands/registry.js'
export type {
  Actor,
  CallOptions,
  FaultListener,
  Happening,
  Level,
  Progress,
  Scope,
  Services,
  WriteScope,
} from './commands/scope.js'
export { HIDDEN, hideSecrets } from './commands/secrets.js'
export type { Tick, TickShare } from './commands/tick.js'
export { cleanText, externalIdOf, idOf, listText } from './commands/values.js'
export { VERSION } from './commands/version.js'
export {
  type Belonging,
  belongingsOf,
  deleteRows,
  eraseBelongings,
  OWNERS,
  rowsBelongingTo,
} from './hosted/belongings.js'
export { checkHostModules } from './hosted/check-modules.js'
export {
  type HostFormat,
  hostFormatOf,
  pendingHostSteps,
  recordModules,
  refuseNewerModules,
} from './hosted/host-format.js'
export { HOST_PREFIX, column, defineHostTable, isHostTable } from './hosted/host-table.js'
export {
  absentWith,
  backedUpTablesOf,
  type ModuleRecord,
  readRecords,
  RECORDED_HOOKS,
  recordNamed,
} from './hosted/records.js'
export { isName, tableFault } from './hosted/table-fault.js'
export {
  asModule,
  type CommandOf,
  defineHostModule,
  type HostModule,
} from './hosted/host-module.js'
export type { WorkspaceEvent } from './events/event.js'
export {
  type EventKind,
  eventKind,
  knownTo,
  type RowChange,
  type Sighting,
  type Whereabouts,
} from './events/kind.js'
export {
  eventLog,
  isGap,
  lastPlaces,
  lastSeq,
  type LoggedEvent,
  numberEvents,
  pendingEvents,
  hasOldEvents,
  pruneEvents,
  restartLog,
} from './events/log.js'
export { EventRecorder, IDS_IN_AN_EVENT } from './events/recorder.js'
export { appliedSteps, type Format, formatOf, pendingSteps } from './migrations/format.js'
export {
  addColumn,
  addIndex,
  addTable,
  backfill,
  type Migration,
  renameColumn,
  type TableChange,
  rewrite,
  type Step,
} from './migrations/migration.js'
export { OldRows } from './migrations/old-rows.js'
export { openStore, type UpgradeReport } from './migrations/open-store.js'
export { coreModule } from './module.js'
export {
  type AttentionItem,
  type AttentionKind,
  type AttentionPage,
  fillPage,
  WITH_OTHERS_APPROVALS,
  WITH_OTHERS_QUESTIONS,
} from './modules/attention.js'
export { type Consequence, consequence, type Departure } from './modules/departure.js'
export { alsoErasedLines, erase, reviseRows } from './modules/erase.js'
export { BY_PLEACH, ERASED, type ErasedPerson, erasedPerson } from './modules/erased-person.js'
export {
  type AlsoErased,
  asRows,
  Erasure,
  holdsCondemned,
  holdsText,
  isAmong,
  type KeptCall,
  namesAny,
} from './modules/erasure.js'
export { type Finding, Findings } from './modules/findings.js'
export { defineModule, type FirstUse, type Module, type ModuleHost } from './modules/module.js'
export {
  boolean,
  bytes,
  type Column,
  integer,
  json,
  oneOf,
  type Owner,
  real,
  text,
} from './tables/columns.js'
export { closedStoreError, damagedRow } from './tables/errors.js'
export {
  firstById,
  ifFewer,
  inOrder,
  type Listing,
  nextChunkSize,
  type Shortcut,
  Shortlist,
  takeFirst,
} from './tables/in-order.js'
export { intercept, knownIds } from './tables/intercept.js'
export { rowFromJson, rowToJson } from './tables/row-json.js'
export { scanTable, sizeOf } from './tables/scan.js'
export { splitTime } from './tables/split-time.js'
export {
  defineTable,
  type FieldsOf,
  type RowOf,
  type Table,
  type TableFacts,
} from './tables/table.js'
export { EMPTY_VALUES, storedValue } from './tables/values.js'
export { fromBase64, toBase64 } from './text/base64.js'
export { checksum, fingerprint, RunningChecksum, seal, unseal } from './text/checksum.js'
export { clipPoint, codePointStart, longestFit, shorten } from './text/clip.js'
export { decodeText, encodingOf, SAMPLE_BYTES } from './text/decode-text.js'
export { foldText, holdsWords, splitWords } from './text/fold.js'
export {
  canonicalJson,
  escapeUnit,
  fittingItems,
  holdsRecord,
  isRecord,
  type Json,
  type JsonObject,
  parseJson,
  toJson,
  withoutNulls,
} from './text/json.js'
export { common, pairScorer, plainText, wordScorer, wordScores } from './text/likeness.js'
export { firstLine, oneLine, prefixLines } from './text/lines.js'
export { editDistance, nearest } from './text/nearest.js'
export { patternOnUse } from './text/patterns.js'
export { parseDuration, parseTimestamp } from './text/time.js'
export { counted, firstFew, formatNumber, isoTime, quoted } from './text/words.js'
export { byteLength, charsWithin } from './text/size.js'
export { metaTool } from './commands/meta-tool.js'
