import type { ItemValues, PlanFile } from '../../planning/index.js'
import type { Base } from './base.js'
import type { Field } from './facts.js'

/** Where an item goes. Siblings that the merge was not shown may stay where they are. */
export interface Place {
  /** None for the top of the plan. */
  readonly parent: number | undefined
  /** The sibling that it comes straight after; none if it is the first. */
  readonly after: number | undefined
}

/** An item that is yet to be created has a negative id, here and wherever an edit names it. */
export type TreeEdit =
  | ({
      readonly kind: 'create'
      readonly id: number
      readonly values: ItemValues
      /** What it shows, if it is a link. That one may be created by a later edit. */
      readonly origin: number | undefined
    } & Place)
  | ({ readonly kind: 'move'; readonly id: number } & Place)
  /** One field in each edit, so that one can be refused alone. `tags` is the whole new list. */
  | { readonly kind: 'set'; readonly id: number; readonly values: Partial<ItemValues> }
  | { readonly kind: 'block' | 'unblock'; readonly id: number; readonly blocker: number }

/** What an entry of the report is about. Texts are not cut short. */
export interface Subject {
  /** None if it has no Creative. */
  readonly id: number | undefined
  readonly title: string
  /** In the text that the sync gives; none if it has no line there. */
  readonly line: number | undefined
  readonly field: Field
}

/** Values are in words: a parent or a blocker is its title, and nothing is the empty text. */
export interface Change extends Subject {
  readonly from: string
  readonly to: string
}

export type ConflictReason = 'both_changed' | 'cycle' | 'doubtful' | 'refused'

export type HeldReason =
  | 'unticked'
  | 'earlier_text'
  | 'behind'
  | 'line_gone'
  | 'moved_out'
  | 'trashed'
  | 'no_parent'
  | 'unwritten'

export interface Difference<Reason = ConflictReason | HeldReason> extends Subject {
  readonly reason: Reason
  readonly file: string
  readonly tree: string
  /** The words of the tree's refusal, or of the file's. */
  readonly why?: string
  /** The Creatives that a doubtful line may be. */
  readonly candidates?: readonly number[]
}

/** What came of the edits. For a dry run, `ids` may be empty. */
export interface Applied {
  /** The id that each created item got, by its negative one. */
  readonly ids: ReadonlyMap<number, number>
  /** The edits, the very objects, that were not made, each with the reason in words. */
  readonly refused: ReadonlyMap<TreeEdit, string>
}

export interface Outcome {
  /** The whole next base. A row that is not in it is to be deleted. */
  readonly base: Base
  readonly treeChanges: readonly Change[]
  readonly fileChanges: readonly Change[]
  readonly conflicts: readonly Difference<ConflictReason>[]
  readonly held: readonly Difference<HeldReason>[]
}

export interface Merge {
  /** The file as rewritten. It is the one that was given if nothing in it is to change. */
  readonly file: PlanFile
  /**
   * To be made in this order: what is unarchived, then creations and moves from the top down (so
   * no step makes a cycle), blockers that go, blockers that come, values, and what is archived.
   */
  readonly edits: readonly TreeEdit[]
  /** The report and the next base. It is pure, so a preview may call it before any edit is made. */
  conclude(applied: Applied): Outcome
}
