import type { Finding } from '../planning/index.js'

/** What an entry is about: the item as a whole, its place, or one of its values. */
export type SyncField =
  | 'item'
  | 'text'
  | 'done'
  | 'note'
  | 'priority'
  | 'tags'
  | 'hold'
  | 'archived'
  | 'parent'
  | 'order'
  | 'blockers'

export interface SyncEntry {
  /** None for an item that has no Creative, as in a dry run. */
  readonly id?: number
  readonly title: string
  /** In the file as this sync leaves it. None for an item that has no line. */
  readonly line?: number
  readonly field: SyncField
}

/** The values are in words, and cut short. An item that is added has no `from`; one that is removed, no `to`. */
export interface SyncChange extends SyncEntry {
  readonly from?: string
  readonly to?: string
}

/**
 * Conflicts:
 * - `both_changed`: each side has a new value.
 * - `cycle`: with the moves of both sides, it would contain itself.
 * - `doubtful`: the line may be this Creative, or another, or new.
 * - `refused`: the tree's rules do not allow what the file says.
 *
 * Held:
 * - `unticked`: the task is done, and its box was empty.
 * - `earlier_text`: the file has a text that the task had before.
 * - `behind`: the file is an older version.
 * - `line_gone`: the task has no line any more.
 * - `moved_out`: the line's task is no longer in the subtree.
 * - `trashed`: the line's task was deleted.
 * - `no_parent`: its parent is on one side only.
 * - `unwritten`: the file cannot say this without saying something else.
 */
export type DifferenceKind =
  | 'both_changed'
  | 'cycle'
  | 'doubtful'
  | 'refused'
  | 'unticked'
  | 'earlier_text'
  | 'behind'
  | 'line_gone'
  | 'moved_out'
  | 'trashed'
  | 'no_parent'
  | 'unwritten'

/** Something on which the two sides still differ. */
export interface SyncDifference extends SyncEntry {
  readonly kind: DifferenceKind
  /** Each side's value in words, cut short. */
  readonly file?: string
  readonly tree?: string
  /** For `refused` and `unwritten`. */
  readonly why?: string
  /** For `doubtful`: the Creatives that the line may be. */
  readonly candidates?: readonly { readonly id: number; readonly title: string }[]
}

/** In full, also where a list was cut to fit `max_chars`. */
export interface SyncCounts {
  /** The items of the file, as this sync leaves it. */
  readonly items: number
  readonly tree_changes: number
  readonly file_changes: number
  readonly conflicts: number
  readonly held: number
}

export interface SyncAnswer {
  readonly success: true
  readonly file: string
  /** The top of the tied subtree. Null where a dry run would make it, or the items stand at the top level. */
  readonly id: number | null
  /** What a first sync did, or `synced` for a later one. */
  readonly state: 'imported' | 'adopted' | 'written' | 'synced'
  readonly dry_run?: true
  /** A first sync found that the earlier import read the file so, and the tie does too. */
  readonly in_order?: true
  readonly all_tasks?: true
  /** The text to save. Only when the file is to change, and never cut. */
  readonly markdown?: string
  /** There was nothing to change on either side, and no conflict or held difference. */
  readonly in_step: boolean
  readonly tree_changes: readonly SyncChange[]
  readonly file_changes: readonly SyncChange[]
  readonly conflicts: readonly SyncDifference[]
  readonly held: readonly SyncDifference[]
  /** What reading the file could not map. Only when there is something to report. */
  readonly unmapped?: readonly Finding[]
  /** What it took from others, or what a first sync has to point out. Only when there are any. */
  readonly warnings?: readonly string[]
  readonly counts: SyncCounts
}

export interface ListedTie {
  readonly file: string
  /** Empty if no sync named one. */
  readonly repository: string
  readonly id: number | null
  readonly title: string
  readonly in_order: boolean
  readonly all_tasks: boolean
  /** The caller tied this path. Another's tie is no reason to read or write a file unasked. */
  readonly yours: boolean
  /** When a sync last changed anything. */
  readonly synced_at: string
  /** The last few that syncs named, newest first. */
  readonly revisions: readonly string[]
}

export interface TieList {
  readonly ties: readonly ListedTie[]
  readonly next_cursor?: string
}

export interface Untied {
  readonly success: true
  readonly file: string
  readonly id: number | null
}
