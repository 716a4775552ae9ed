import type { Facts } from './facts.js'

/** What a sync knows of an item, given one version of the file. */
export interface Memory {
  /** What both sides last said alike. */
  readonly agreed: Facts
  /** The sibling that it came after, or 0 if it was the first. None if the sides never agreed. */
  readonly after?: number
  /** Values that the file has only because it is old. `null` stands for the usual value. */
  readonly held?: Readonly<Record<string, Facts[string] | null>>
  /** As `after`, in an order that the file has only because it is old. */
  readonly heldAfter?: number
  /** The file's text, if it is not the agreed one. */
  readonly said?: string
  /** It had no line. One that was `retired`, being out of the plan, gets one when it comes back. */
  readonly missing?: 'gone' | 'retired'
}

/**
 * One row of the base, as plain JSON. An item that did not change gives a row with the same JSON
 * text. `agreed`, `held`, `said` and `unsaved` hold users' text.
 */
export interface BaseItem extends Memory {
  readonly id: number
  /**
   * What holds instead if the text that the last sync gave was never saved: `null` if the item
   * then has no line yet.
   */
  readonly unsaved?: Memory | null
  /** Checksums of its last few texts. */
  readonly earlier?: readonly string[]
  /** Checksums of the file's last few values that were in conflict. They never count as old. */
  readonly disputed?: readonly string[]
  /** The blockers that are in the tree only because the plan is read in order. */
  readonly follows?: readonly number[]
  /** In the tree it waits for nothing by the order. */
  readonly unordered?: true
  /** The `id` of its line's annotation. */
  readonly key?: number
  /** The last sync ticked its box again. */
  readonly unticked?: true
}

/** A line may be one of some Creatives, or may be new. */
export interface Doubt {
  readonly candidates: readonly number[]
  readonly why: string
}

/** A line that has no Creative, and is not to get one. */
export interface OldLine {
  /** The checksum of its text. */
  readonly mark: string
  /** The nearest line above it that has a Creative, or 0. */
  readonly below: number
}

/** What the base knows of the file as a whole, as plain JSON without users' text. */
export interface BaseFile {
  /** Checksums of the last few texts that a sync was given or gave. The latest is last. */
  readonly versions: readonly string[]
  /** The checksum of the text that the last sync was given, if it gave another. */
  readonly replaced?: string
  /** The checksum of the `since` that the last sync was given. */
  readonly since?: string
  /** The items that the file now has only because it is old. */
  readonly oldLines?: readonly OldLine[]
  /** The doubts that are open, each by the checksum of its item's text. */
  readonly doubts?: Readonly<Record<string, Doubt>>
}

/** What the last sync saw. */
export interface Base {
  readonly file: BaseFile
  /** In any order. */
  readonly items: readonly BaseItem[]
}

export const NO_BASE: Base = { file: { versions: [] }, items: [] }
