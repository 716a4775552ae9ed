import type { Fields, Key, Row, TableSchema } from './schema.js'

// The sizes stated here are the most that pleach asks for, and the contract suite tests them.
// Where an engine takes less, its adapter splits the value or the call. It never cuts either.

/** A stretch of one index, whose columns are those declared followed by `id`. */
export interface Range {
  readonly index: string
  /** For each leading column, its value, or an array of up to 100,000 values that it may have. */
  readonly equal?: readonly (Key | readonly Key[])[]
  /** Bounds on the columns after `equal`, each compared as a tuple of one or more columns. */
  readonly gt?: readonly Key[]
  readonly gte?: readonly Key[]
  readonly lt?: readonly Key[]
  readonly lte?: readonly Key[]
}

export interface Query extends Range {
  readonly descending?: boolean
  /** Without it, every row of the range, be they 100,000 or more. */
  readonly limit?: number
}

export interface Search {
  /**
   * A row matches when `foldText` of its searchable column, of up to 1,000,000 characters, contains
   * `foldText` of every word. There are up to 250 words, of 1 to 500 characters.
   */
  readonly words: readonly string[]
  /** For each column named, up to 2,000 values that it may have. */
  readonly where?: Readonly<Record<string, readonly Key[]>>
  /** Only rows that come after this id, in the direction asked for. */
  readonly after?: number
  readonly descending?: boolean
  /** Up to 2,000. */
  readonly limit: number
}

export interface Lookup {
  readonly table: TableSchema
  readonly query: Query
}

/** What a store may make use of when it begins a transaction, or may ignore. */
export interface Beginning {
  /** What the body will read first. See `Reader.prefetch`. */
  readonly prefetch?: readonly Lookup[]
}

/** Rows that are returned belong to the caller: changing one changes nothing in the store. */
export interface Reader {
  /** The rows that exist, each once, in id order. It may be given 100,000 ids. */
  get(table: TableSchema, ids: readonly number[]): Promise<Row[]>
  /** Rows in index order. */
  find(table: TableSchema, query: Query): Promise<Row[]>
  /**
   * How many rows the range holds, and the sum of a numeric column (0 when none is named).
   * A sum of integers is exact while it is a safe integer.
   * A sum of reals may differ between adapters in its rounding.
   */
  total(table: TableSchema, range: Range, column?: string): Promise<{ count: number; sum: number }>
  /** Matching rows in id order. */
  search(table: TableSchema, search: Search): Promise<Row[]>
  /**
   * Optional: these rows will soon be asked for, so a store on a network may fetch them with its
   * next request. It changes no answer.
   */
  prefetch?(table: TableSchema, query: Query): void
}

/**
 * A transaction sees its own writes. When a method rejects, the body must reject too. Once the
 * body has settled, every method rejects. A store may send a write after its method has resolved,
 * so a conflict or an outage may reject a later call, or the transaction.
 *
 * One call writes up to 2,000 rows, and one transaction 100,000 or more. A row has up to
 * 24,000,000 bytes: 10,485,760 in a cell of bytes, and 16,777,216 of UTF-8 in one of text.
 */
export interface Writer extends Reader {
  /** Rising ids for rows to come. After the commit they are never given again, used or not. */
  reserveIds(table: TableSchema, count: number): Promise<number[]>
  /**
   * Adds whole rows and returns their ids, in order. Either all rows carry an `id`, or none does
   * and each gets one above every id that the table has held. A clash on an id or a unique index
   * rejects with a `StoreError` of kind `duplicate`. An id that a row carries may be as high as
   * 2^53 - 1, and new ids go on above it.
   */
  insert(table: TableSchema, rows: readonly Fields[]): Promise<number[]>
  /**
   * Optional: `insert`, for a caller that need not wait. A clash may reject a later call or the
   * transaction instead. `onIds` is called before the transaction resolves.
   */
  insertLater?(
    table: TableSchema,
    rows: readonly Fields[],
    onIds?: (ids: number[]) => void,
  ): Promise<void>
  /**
   * Sets the columns that each change names. Ids are distinct; an unknown one is passed over.
   * A unique key that one change frees may only be taken in a later call.
   */
  update(table: TableSchema, changes: readonly Row[]): Promise<void>
  /** An unknown id is passed over. */
  delete(table: TableSchema, ids: readonly number[]): Promise<void>
  /** Optional: the driver's handle on this transaction, for the host's own statements. */
  connection?(): unknown
}

export interface Schema {
  /** The format version. */
  readonly version: number
  /**
   * Each has up to 40 columns, and 10 indexes of 4 columns. A name has up to 24 characters, and
   * may be a reserved word. Text in a key has up to 1,800 bytes, all of which count.
   */
  readonly tables: readonly TableSchema[]
  /** Rewrites the rows of a store that has the older format `from`. */
  migrate?(writer: Writer, from: number): Promise<void>

  /**
   * A store may ignore this and `revision`. One that does not calls it in every `open`, in place
   * of `migrate` and before it changes anything. `from` is the stored version; a new store has none.
   * If it gives an upgrade, ask again once other writers are locked out, and carry that one out.
   */
  planUpgrade?(reader: Reader, from: number | undefined): Promise<Upgrade | undefined>
  /**
   * Rises when a format gains steps. A store that calls `planUpgrade` records it with the version,
   * and refuses every transaction as `newer` once the stored pair is above the one it opened with.
   */
  readonly revision?: number
}

/** In one transaction: shape the tables as given here, `run`, and then shape them as in the schema. */
export interface Upgrade {
  /** They may have more columns than the schema's, which can be dropped afterwards. */
  readonly tables: readonly TableSchema[]
  run(writer: Writer): Promise<void>
  /** `copy` is the path of a copy of the store as it was, if the store made one. */
  onCommitted?(copy?: string): void
}

/**
 * Where a workspace lives. Writes are serializable, and a read sees one committed state.
 * A body may be run again after a
 * conflict, so it has no outside effects, and it never waits for another transaction.
 *
 * While the engine is out of reach or full, what cannot be done rejects with a `StoreError` of
 * kind `unavailable`, and keeps all of a write or none. Afterwards the store works again.
 */
export interface Store {
  /**
   * Called before anything else. In one transaction it adds missing tables, indexes and columns
   * (filled with 0, false or empty), runs `migrate` if the store is older, and records the
   * version. An index that is declared differently is built again. A `newer` or `foreign` store is
   * refused untouched, and so, as `duplicate`, is one whose rows clash in a new unique index.
   */
  open(schema: Schema): Promise<void>
  read<T>(body: (reader: Reader) => Promise<T>, options?: Beginning): Promise<T>
  /**
   * Commits durably when the body resolves, and keeps nothing when it rejects. Once `signal` has
   * ended, nobody waits for a body that is yet to begin, and a store may reject instead of waiting.
   */
  write<T>(
    body: (writer: Writer) => Promise<T>,
    options?: Beginning & { signal?: AbortSignal },
  ): Promise<T>
  /**
   * Optional: a write inside the transaction that the host has begun on this connection, and will
   * end. The body runs once, and if it rejects, the host's transaction is as it was before.
   * `onCommitted` is called if the host's commit keeps the write. It rejects where the host's
   * transaction could not keep writes serializable.
   */
  join?<T>(
    connection: unknown,
    body: (writer: Writer) => Promise<T>,
    onCommitted: () => void,
  ): Promise<T>
  /**
   * Calls the listener soon after a commit, by any process, changes one of the tables. It is a
   * hint, and may also come when nothing changed. Returns the function that stops it.
   */
  watch(tables: readonly string[], listener: () => void): () => void
  /** Waits for running transactions. Later ones reject as `unavailable`. */
  close(): Promise<void>
}
