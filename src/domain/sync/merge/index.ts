export { type Base, type BaseFile, type BaseItem, NO_BASE } from './base.js'
export { factsOf, type Field, TOP } from './facts.js'
export { identify, knownFrom } from './identify.js'
export { mergePlan } from './merge-plan.js'
export type {
  Applied,
  Change,
  ConflictReason,
  Difference,
  HeldReason,
  Merge,
  Outcome,
  Place,
  TreeEdit,
} from './outcome.js'
export type { Absence, MergeInput, MergeOptions, Side, TreeItem, TreeSide } from './sides.js'
