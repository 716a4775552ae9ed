export { type Base, type BaseFile, type BaseItem, NO_BASE } from './base.js'
export type {
  Applied,
  Change,
  ConflictReason,
  Difference,
  Field,
  HeldReason,
  Merge,
  Outcome,
  Place,
  TreeEdit,
} from './outcome.js'
export type { Absence, MergeInput, MergeOptions, Side, TreeItem, TreeSide } from './sides.js'

// The entry point, `mergePlan(input: MergeInput): Promise<Merge>`, calls `file.rewrite` itself.
