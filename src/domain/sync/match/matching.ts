/** An item of the file that is being synced. Others name it by its index. */
export interface ReadItem {
  readonly text: string
  /** It comes before its children. */
  readonly parent: number | undefined
  /** The `id` of its annotation. */
  readonly key?: number | undefined
  readonly done?: boolean
  readonly note?: boolean
}

/** An item that the last sync saw, or that is new in the tree. Others name it by its index. */
export interface KnownItem {
  /** What a file may call it: its text there at the last sync, one offered since, the tree's now. */
  readonly texts: readonly string[]
  /** The hashes of the texts that it had before. */
  readonly earlier?: readonly string[]
  /** Its parent in the file at the last sync, or else in the tree. */
  readonly parent: number | undefined
  /** The `id` by which an annotation names it. */
  readonly key?: number | undefined
  /**
   * The file did not have it at the last sync: its line was gone, or it is new in the tree. So no
   * line is a rewording of it, and it takes more to match it.
   */
  readonly isAbsent?: boolean
  /** It is absent, and no version of the file has had it. */
  readonly isNew?: boolean
  /** It is absent, having been archived, trashed or moved out. */
  readonly isRetired?: boolean
  /** It is done in the tree, so a line that is taken for it will be ticked. */
  readonly isFinished?: boolean
  /** As the file last had them. */
  readonly done?: boolean
  readonly note?: boolean
}

export interface MatchOptions {
  /** Pairs that the caller has settled: the known item for an item of the file. */
  readonly same?: ReadonlyMap<number, number>
  /** How `KnownItem.earlier` was made. */
  readonly hashOf?: (text: string) => string
}

/** An item of the file that may be one of some known items, or may be new. */
export interface Doubt {
  readonly item: number
  /** The likeliest first. None of them is matched, and none may be taken for gone. */
  readonly candidates: readonly number[]
  /** A clause, such as "its label is that of a task with other words". */
  readonly why: string
}

export interface Matching {
  /** For each item of the file, the known item that it is; none if it is new or in doubt. */
  readonly known: readonly (number | undefined)[]
  /** In the order of the file. */
  readonly doubts: readonly Doubt[]
}
