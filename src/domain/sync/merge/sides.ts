import type { ItemValues, PlanFile } from '../../planning/index.js'
import type { Base } from './base.js'
import type { TreeEdit } from './outcome.js'

/** A Creative of the tied plan that the caller may read. Archived ones are among them. */
export interface TreeItem {
  readonly id: number
  /** Its own values: `done` is its own tick, and `archived` its own flag. */
  readonly values: ItemValues
  /** None if it stands at the top of the plan, like a file's item that has no parent. */
  readonly parent: number | undefined
  /** What it shows, if it is a link. Of a link, only the place and `archived` are merged. */
  readonly origin: number | undefined
  /** Those outside the plan may be left in: they are never written or removed. */
  readonly blockers: readonly number[]
}

/** Why a Creative of the base is not among the tree's items. */
export type Absence = 'trashed' | 'moved_out' | 'hidden'

export interface TreeSide {
  /** Each parent before its children, and siblings in their order. Empty for a first import. */
  readonly items: readonly TreeItem[]
  /** An id of the base that is neither here nor among the items was deleted for good. */
  readonly absent: ReadonlyMap<number, Absence>
}

export type Side = 'file' | 'tree'

export interface MergeOptions {
  readonly inOrder?: boolean | undefined
  /** Settles every conflict and held difference for that side. */
  readonly take?: Side | undefined
  /** Archives tasks whose lines are gone, and removes the lines of those that left the plan. */
  readonly prune?: boolean | undefined
  /** The Creative that the item on a line is, by the caller's word. */
  readonly same?: ReadonlyMap<number, number> | undefined
  /** The older version that the file was edited from. */
  readonly since?: PlanFile | undefined
  /** Edits of the same merge, tried before, that the tree refused. The file gives way on those. */
  readonly refused?: readonly TreeEdit[] | undefined
}

/** With `NO_BASE`, a merge is an import (no tree), a write-out (an empty file) or an adoption. */
export interface MergeInput {
  readonly file: PlanFile
  readonly tree: TreeSide
  readonly base: Base
  readonly options: MergeOptions
}
