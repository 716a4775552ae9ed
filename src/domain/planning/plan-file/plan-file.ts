import type { Finding } from '../import/findings.js'

/** What a plan's file and the tree can both say of one item, apart from its place and blockers. */
export interface ItemValues {
  /** The description that an import would give it. */
  readonly text: string
  /** Its own box. A parent's does not follow its children. */
  readonly done: boolean
  readonly note: boolean
  readonly priority: number
  /** Sorted. */
  readonly tags: readonly string[]
  readonly hold: string
  readonly archived: boolean
}

/** An item of a file. Others name it by its index in `PlanFile.items`. */
export interface FileItem {
  readonly values: ItemValues
  readonly parent: number | undefined
  /** From 1. */
  readonly line: number
  /** The `id` of its annotation. */
  readonly key: number | undefined
  /** The item that it shows, if it is a link. */
  readonly origin: number | undefined
  /** What it waits for, in words or by its annotation. */
  readonly blockers: readonly number[]
  /** The labels and titles by which its annotation names blockers. */
  readonly blockerNames: readonly string[]
  /** It also names a blocker that no item, or more than one, answers to, or that closes a cycle. */
  readonly hasUnknownBlocker: boolean
  /** What it waits for only because the plan is read in order. */
  readonly follows: readonly number[]
  /** Those of its `blockers` that the order implies too. */
  readonly restated: readonly number[]
  /** Its annotation says that it waits for nothing by the order. */
  readonly isUnordered: boolean
}

/** How a file is read, as in an import. */
export interface Reading {
  readonly allTasks: boolean
  readonly inOrder: boolean
}

/** An item as a file is to have it. Others name it by its index in the list of wanted items. */
export interface WantedItem {
  /** The item of the file that it is; none if it is new there. */
  readonly from: number | undefined
  readonly values: ItemValues
  readonly parent: number | undefined
  readonly origin: number | undefined
  readonly blockers: readonly number[]
  /** Those of its `blockerNames` that their items no longer bear. They go if its blockers change. */
  readonly staleNames?: readonly string[]
  /** Left out, it stays as it is. */
  readonly isUnordered?: boolean
}

/** A change that the file cannot take without saying something else. */
export interface Unwritten {
  /** The index of the wanted item. For a line that could not be removed, of the nearest one above it. */
  readonly item: number
  readonly why: string
}

export interface Rewritten {
  readonly file: PlanFile
  /** For each wanted item, its index in the new file; none if it could not be added. */
  readonly indexes: readonly (number | undefined)[]
  readonly unwritten: readonly Unwritten[]
}

/** A Markdown plan that can be changed item by item. */
export interface PlanFile {
  /** As it was given: with its byte order mark, line ends and accents. */
  readonly text: string
  /** In the order of the document, so each parent comes before its children. */
  readonly items: readonly FileItem[]
  readonly findings: readonly Finding[]
  /**
   * The file with just these items, given in the order of the document. Only the bytes of items
   * that differ are touched, and the result has been read again to see that it says what is wanted.
   */
  rewrite(wanted: readonly WantedItem[]): Promise<Rewritten>
}
