import { StoreError } from 'pleach'
import type { Reader, Schema, Store, TableSchema, Writer } from 'pleach'
import { copyOf, readerOf, type Rows } from './rows.js'

const EMPTY = { integer: 0, real: 0, text: '', boolean: false, bytes: new Uint8Array() }

interface State {
  version: number
  readonly tables: Map<string, { readonly rows: Rows; lastId: number }>
}

/** What all connections share. It stands in for your database. */
export class MapDatabase {
  state: State = { version: 0, tables: new Map() }
  lastWrite: Promise<unknown> = Promise.resolve()
  readonly watchers = new Set<() => void>()
  isReachable = true
}

/** Writes take turns, each on a copy of the state, which replaces the state when it commits. */
export class MapStore implements Store {
  private readonly running = new Set<Promise<unknown>>()
  private isOpen = false

  constructor(private readonly database: MapDatabase) {}

  open(schema: Schema): Promise<void> {
    this.isOpen = true
    return this.commit(async (draft) => {
      const from = draft.version || schema.version
      if (from > schema.version) throw new StoreError('newer', 'A later release wrote this store.')

      for (const table of schema.tables) {
        const { rows, lastId } = draft.tables.get(table.name) ?? { rows: new Map(), lastId: 0 }
        const blank = Object.entries(table.columns).map(([name, type]) => [name, EMPTY[type]])
        for (const [id, row] of rows) rows.set(id, { ...Object.fromEntries(blank), ...row })
        refuseClash(table, rows)
        draft.tables.set(table.name, { rows, lastId })
      }
      if (from < schema.version) await transact(draft, async (tx) => schema.migrate?.(tx, from))
      draft.version = schema.version
    })
  }

  read<T>(body: (reader: Reader) => Promise<T>): Promise<T> {
    return this.track(() => transact(this.database.state, body))
  }

  write<T>(body: (writer: Writer) => Promise<T>): Promise<T> {
    return this.commit((draft) => transact(draft, body))
  }

  /** A hint may come when nothing changed, so every commit tells every watcher. */
  watch(_tables: readonly string[], listener: () => void): () => void {
    const watcher = () => listener()
    this.database.watchers.add(watcher)
    return () => this.database.watchers.delete(watcher)
  }

  async close(): Promise<void> {
    this.isOpen = false
    await Promise.allSettled(this.running)
  }

  private commit<T>(change: (draft: State) => Promise<T>): Promise<T> {
    const { database } = this
    return this.track(() => {
      const result = database.lastWrite.then(async () => {
        const draft: State = { ...database.state, tables: new Map() }
        for (const [name, { rows, lastId }] of database.state.tables)
          draft.tables.set(name, { rows: new Map(rows), lastId })

        const value = await change(draft)
        this.requireDatabase()
        database.state = draft
        for (const watcher of database.watchers) watcher()
        return value
      })
      database.lastWrite = result.catch(() => undefined)
      return result
    })
  }

  private async track<T>(start: () => Promise<T>): Promise<T> {
    if (!this.isOpen) throw new StoreError('unavailable', 'The store is closed.')
    this.requireDatabase()
    const work = start()
    this.running.add(work)
    return work.finally(() => this.running.delete(work))
  }

  /** A real adapter turns its driver's errors into this one. */
  private requireDatabase(): void {
    if (!this.database.isReachable)
      throw new StoreError('unavailable', 'The database cannot be reached. Try again.')
  }
}

async function transact<T>(state: State, body: (writer: Writer) => Promise<T>): Promise<T> {
  let isOver = false
  const stored = (table: TableSchema) => {
    const found = state.tables.get(table.name)
    if (isOver) throw new Error('The transaction is over.')
    if (!found) throw new Error(`The store has no table ${table.name}.`)
    return found
  }

  const writer: Writer = {
    ...readerOf((table) => stored(table).rows),
    async reserveIds(table, count) {
      const target = stored(table)
      return Array.from({ length: count }, () => ++target.lastId)
    },
    async insert(table, rows) {
      const target = stored(table)
      const ids = rows.map((row) => {
        const id = Number(row.id ?? target.lastId + 1)
        if (target.rows.has(id)) throw clash(table)
        target.rows.set(id, copyOf({ ...row, id }))
        target.lastId = Math.max(target.lastId, id)
        return id
      })
      refuseClash(table, target.rows)
      return ids
    },
    async update(table, changes) {
      const { rows } = stored(table)
      for (const change of changes) {
        if (rows.has(change.id)) rows.set(change.id, copyOf({ ...rows.get(change.id), ...change }))
      }
      refuseClash(table, rows)
    },
    async delete(table, ids) {
      const { rows } = stored(table)
      for (const id of ids) rows.delete(id)
    },
  }

  try {
    return await body(writer)
  } finally {
    isOver = true
  }
}

function refuseClash(table: TableSchema, rows: Rows): void {
  for (const { columns } of Object.values(table.indexes).filter(({ unique }) => unique)) {
    const keys = Array.from(rows.values(), (row) => JSON.stringify(columns.map((one) => row[one])))
    if (new Set(keys).size < rows.size) throw clash(table)
  }
}

function clash(table: TableSchema): StoreError {
  return new StoreError('duplicate', `Two rows of ${table.name} have the same key.`)
}
