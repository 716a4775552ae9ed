/** A cell. There is no null: "none" is 0 or the empty text. */
export type Value = number | string | boolean | Uint8Array

/** A cell of an indexed column. */
export type Key = number | string | boolean

export type Fields = Readonly<Record<string, Value>>
export type Row = Fields & { readonly id: number }

/** An `integer` is any safe JavaScript integer, and a `real` any finite double. -0 is stored as 0. */
export type ColumnType = 'integer' | 'real' | 'text' | 'boolean' | 'bytes'

export interface IndexSchema {
  /** Rows sort by these columns and then by `id`. Text sorts by code point, `false` first. */
  readonly columns: readonly string[]
  readonly unique: boolean
  /** A hint, which changes no answer: most rows have 0 in the first column, and are not looked up by it. */
  readonly sparse?: boolean
}

/** Names of tables, columns and indexes hold only `a-z`, `0-9` and `_`. */
export interface TableSchema {
  readonly name: string
  /** Every column but `id`, which all tables have. */
  readonly columns: Readonly<Record<string, ColumnType>>
  /** Every index but `id`, which all tables have and which has no column before the id. */
  readonly indexes: Readonly<Record<string, IndexSchema>>
  /** The text column that `search` looks in. */
  readonly searchable?: string
}
