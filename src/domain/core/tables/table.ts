import type * as port from '../../../ports/index.js'
import { chunks, present } from '../collections.js'
import { parseJson } from '../text/json.js'
import type { Column, Owner } from './columns.js'
import { checkRows, damagedRow } from './errors.js'
import { offers } from './offers.js'
import { scanTable } from './scan.js'

/** Rows per port call in a bulk write. */
const CHUNK = 2000

export type Columns = Record<string, Column<unknown>>
export type FieldsOf<C extends Columns> = {
  [Name in keyof C]: C[Name] extends Column<infer T> ? T : never
}
type Stored<Fields> = Fields & { id: number }
type On<Request, Index> = Request & { readonly index: Index | 'id' }

export type RowOf<T> = T extends Table<infer Fields, string> ? Stored<Fields> : never

/** What upkeep needs to know of a table. It is plain data, so a store can record it. */
export interface TableFacts {
  readonly schema: port.TableSchema
  readonly transient?: boolean
  readonly quiet?: boolean
  /** By column, what the id in it names. */
  readonly belongsTo?: Readonly<Record<string, Owner>>
}

export interface Definition<C extends Columns, Index extends string, Unique extends string> {
  columns: C
  indexes?: Record<Index, (keyof C & string)[]>
  unique?: Record<Unique, (keyof C & string)[]>
  /** Those of `indexes` that start with an id which most rows lack. See `IndexSchema`. */
  sparse?: NoInfer<Index>[]
  searchable?: keyof C & string
  /** Backups leave its rows out, and a store that has some may still be restored into. */
  transient?: boolean
  /** It is written often, and a write to it alone does not refresh a server's live answers at once. */
  quiet?: boolean
}

export function defineTable<
  C extends Columns,
  Index extends string = never,
  Unique extends string = never,
>(name: string, definition: Definition<C, Index, Unique>): Table<FieldsOf<C>, Index | Unique> {
  const columns = Object.entries(definition.columns)
  const sparse = new Set<string>(definition.sparse)
  const indexes = (declared: Record<string, string[]> = {}, unique: boolean) =>
    Object.entries(declared).map(
      ([index, on]) =>
        [index, { columns: on, unique, ...(sparse.has(index) && { sparse: true }) }] as const,
    )

  const schema: port.TableSchema = {
    name,
    columns: Object.fromEntries(columns.map(([column, { type }]) => [column, type])),
    indexes: Object.fromEntries([
      ...indexes(definition.indexes, false),
      ...indexes(definition.unique, true),
    ]),
    searchable: definition.searchable,
  }
  return new Table(
    schema,
    columns.filter(([, column]) => column.json).map(([column]) => column),
    definition.transient ?? false,
    Object.fromEntries(
      columns.flatMap(([column, { belongsTo }]) => (belongsTo ? [[column, belongsTo]] : [])),
    ),
    definition.quiet,
  )
}

/** A typed view of one table. It makes no port call for an empty list, and chunks a long one. */
export class Table<Fields extends object, Index extends string> implements TableFacts {
  constructor(
    readonly schema: port.TableSchema,
    private readonly jsonColumns: readonly string[],
    readonly transient: boolean,
    readonly belongsTo: Readonly<Record<string, Owner>>,
    readonly quiet = false,
  ) {}

  async get(tx: port.Reader, ids: readonly number[]): Promise<Stored<Fields>[]> {
    return ids.length === 0 ? [] : this.decode(await tx.get(this.schema, ids))
  }

  async getOne(tx: port.Reader, id: number): Promise<Stored<Fields> | undefined> {
    return this.decode(await tx.get(this.schema, [id]))[0]
  }

  /** A row that another row names, so that it has to be there. */
  async getKnown(tx: port.Reader, id: number): Promise<Stored<Fields>> {
    const row = await this.getOne(tx, id)
    if (!row) throw damagedRow(this.schema, id, 'is missing')
    return row
  }

  async find(tx: port.Reader, query: On<port.Query, Index>): Promise<Stored<Fields>[]> {
    if (query.equal?.some((value) => Array.isArray(value) && value.length === 0)) return []
    return this.decode(await tx.find(this.schema, query))
  }

  async first(tx: port.Reader, query: On<port.Query, Index>): Promise<Stored<Fields> | undefined> {
    return (await this.find(tx, Object.assign({}, query, { limit: 1 })))[0]
  }

  /** Says that `find` will soon be asked for this, or for part of it. It may save a round trip. */
  prefetch(tx: port.Reader, query: On<port.Query, Index>): void {
    if (offers(tx, 'prefetch')) tx.prefetch?.(this.schema, query)
  }

  async count(tx: port.Reader, range: On<port.Range, Index>): Promise<number> {
    return (await tx.total(this.schema, range)).count
  }

  async search(tx: port.Reader, search: port.Search): Promise<Stored<Fields>[]> {
    return this.decode(await tx.search(this.schema, search))
  }

  /** Every row in id order, a chunk at a time. */
  async *scan(tx: port.Reader): AsyncGenerator<Stored<Fields>[]> {
    for await (const rows of scanTable(tx, this.schema)) yield this.decode(rows)
  }

  async reserveIds(tx: port.Writer, count: number): Promise<number[]> {
    return count === 0 ? [] : tx.reserveIds(this.schema, count)
  }

  async insert(tx: port.Writer, rows: readonly (Fields & { id?: number })[]): Promise<number[]> {
    checkRows(this.schema, 'insert', rows)
    const ids: number[] = []
    for (const chunk of chunks(rows, CHUNK)) {
      ids.push(...(await tx.insert(this.schema, this.encode(chunk))))
    }
    return ids
  }

  /** Like `insert`, but a store may send the rows later. A clash then fails the whole call. */
  async insertLater(
    tx: port.Writer,
    rows: readonly (Fields & { id?: number })[],
    onIds?: (ids: number[]) => void,
  ): Promise<void> {
    checkRows(this.schema, 'insert', rows)
    for (const chunk of chunks(rows, CHUNK)) {
      if (offers(tx, 'insertLater')) await tx.insertLater?.(this.schema, this.encode(chunk), onIds)
      else {
        const ids = await tx.insert(this.schema, this.encode(chunk))
        onIds?.(ids)
      }
    }
  }

  async insertOne(tx: port.Writer, row: Fields & { id?: number }): Promise<Stored<Fields>> {
    const [id] = await this.insert(tx, [row])
    return { ...row, id: present(id, `id from ${this.schema.name}`) }
  }

  async update(tx: port.Writer, changes: readonly Stored<Partial<Fields>>[]): Promise<void> {
    checkRows(this.schema, 'update', changes)
    for (const chunk of chunks(changes, CHUNK)) await tx.update(this.schema, this.encode(chunk))
  }

  async delete(tx: port.Writer, rows: readonly { id: number }[]): Promise<void> {
    checkRows(this.schema, 'delete', rows)
    const ids = rows.map((row) => row.id)
    for (const chunk of chunks(ids, CHUNK)) await tx.delete(this.schema, chunk)
  }

  /** One value as the store holds it. */
  encodeCell<Name extends keyof Fields & string>(column: Name, value: Fields[Name]): port.Value {
    return present(this.encode([{ [column]: value }])[0]?.[column], column)
  }

  private encode(rows: readonly object[]): port.Row[] {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the columns typed these rows
    return this.convert(rows, (value) => JSON.stringify(value)) as port.Row[]
  }

  decode(rows: readonly port.Row[]): Stored<Fields>[] {
    const read = (value: unknown, id: unknown) => {
      const json = parseJson(String(value))
      if (json === undefined) throw damagedRow(this.schema, Number(id), 'cannot be read')
      return json
    }
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the store keeps to the schema
    return this.convert(rows, read) as Stored<Fields>[]
  }

  private convert(
    rows: readonly object[],
    json: (value: unknown, id: unknown) => unknown,
  ): readonly object[] {
    if (this.jsonColumns.length === 0) return rows

    return rows.map((row) => {
      const copy: Record<string, unknown> = { ...row }
      for (const column of this.jsonColumns) {
        if (column in copy) copy[column] = json(copy[column], copy.id)
      }
      return copy
    })
  }
}
