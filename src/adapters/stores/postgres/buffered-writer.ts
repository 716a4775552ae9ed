import type {
  Beginning,
  Fields,
  Lookup,
  Query,
  Range,
  Row,
  Search,
  TableSchema,
  Writer,
} from '../../../ports/index.js'
import type { Explain } from '../kit/lend.js'
import { columnNames } from '../sql/clauses.js'
import { copyCells, fitsTable, sizeOfAll } from './cells.js'
import { HeldWrites } from './held-writes.js'
import { KnownRows } from './known-rows.js'

/** Above this, a write waits until the server has caught up. */
const MOST_BYTES_AHEAD = 1_000_000
const MOST_ASKED = 50

export interface BufferOptions extends Beginning {
  /** Is given the first look-ups that went to the server, as far as their answers were kept. */
  readonly asked?: Lookup[]
}

/**
 * Saves round trips in a transaction that has one snapshot. It answers what it knows already, and
 * holds back the writes that cannot clash until another statement on their table needs them.
 * So a write mostly takes its locks only in the round trip of its commit.
 */
export class BufferedWriter implements Writer {
  private readonly known = new Map<string, KnownRows>()
  private readonly held = new Map<string, HeldWrites>()
  /** The statements that no caller waits for. */
  private readonly ahead = new Set<Promise<void>>()
  private bytesAhead = 0
  /** The first error among those. Every later call rejects with it. */
  private failure: { readonly error: unknown } | undefined
  private isOff = false

  /** `server` has to queue a call's statements before it first waits. */
  constructor(
    private readonly server: Writer,
    private readonly explain: Explain,
    private readonly options: BufferOptions = {},
  ) {
    for (const { table, query } of options.prefetch ?? []) this.prefetch(table, query)
  }

  get(table: TableSchema, ids: readonly number[]): Promise<Row[]> {
    return this.find(table, { index: 'id', equal: [ids] })
  }

  async find(table: TableSchema, query: Query): Promise<Row[]> {
    if (this.failure) throw this.failure.error
    const known = this.knownOf(table)
    const answer = known.find(query)
    if (answer) return answer

    const { writes } = known
    const rows = await this.fetch(table, query)
    if (known.writes === writes && !this.isOff && known.learn(query, rows)) {
      const { asked } = this.options
      if (asked && asked.length < MOST_ASKED) asked.push({ table, query })
    }
    return rows
  }

  prefetch(table: TableSchema, query: Query): void {
    if (!this.isOff) this.sendAhead(table, this.find(table, query))
  }

  total(
    table: TableSchema,
    range: Range,
    column?: string,
  ): Promise<{ count: number; sum: number }> {
    return this.ask(table, () => this.server.total(table, range, column))
  }

  search(table: TableSchema, search: Search): Promise<Row[]> {
    return this.ask(table, () => this.server.search(table, search))
  }

  reserveIds(table: TableSchema, count: number): Promise<number[]> {
    return this.ask(table, () => this.server.reserveIds(table, count))
  }

  insert(table: TableSchema, rows: readonly Fields[]): Promise<number[]> {
    this.knownOf(table).forget()
    return this.ask(table, () => this.server.insert(table, rows))
  }

  async insertLater(
    table: TableSchema,
    rows: readonly Fields[],
    onIds?: (ids: number[]) => void,
  ): Promise<void> {
    const columns = rows.some(hasId) ? columnNames(table) : Object.keys(table.columns)
    const isWhole = (row: Fields) => columns.every((column) => column in row)
    if (!this.mayHold(table, rows) || !rows.every(isWhole)) {
      const ids = await this.insert(table, rows)
      return onIds?.(ids)
    }

    if (rows.every(hasId)) {
      this.knownOf(table).insert(rows)
      this.numberedOf(table).insert(rows)
      onIds?.(rows.map(({ id }) => id))
    } else {
      this.knownOf(table).forget()
      this.heldOf(table).unnumbered.push({ rows: rows.map(copyCells), onIds })
    }
    return this.keepPace(rows)
  }

  async update(table: TableSchema, changes: readonly Row[]): Promise<void> {
    const mayClash = Object.values(table.indexes).some(
      ({ unique, columns }) =>
        unique && columns.some((column) => changes.some((change) => column in change)),
    )
    if (mayClash || !this.mayHold(table, changes)) {
      this.knownOf(table).forget()
      return this.ask(table, () => this.server.update(table, changes))
    }

    this.knownOf(table).update(changes)
    this.numberedOf(table).update(changes)
    return this.keepPace(changes)
  }

  delete(table: TableSchema, ids: readonly number[]): Promise<void> {
    this.knownOf(table).forget()
    return this.ask(table, () => this.server.delete(table, ids))
  }

  /** Queues all that is held at once, and rejects if any statement that was sent ahead fails. */
  async flush(): Promise<void> {
    this.releaseAll()
    this.bytesAhead = 0
    await Promise.all(this.ahead)
    if (this.failure) throw this.failure.error
  }

  /** For the rest of the transaction, since the host's own statements may read or change any row. */
  turnOff(): void {
    this.isOff = true
    this.known.clear()
    this.releaseAll()
  }

  private async fetch(table: TableSchema, query: Query): Promise<Row[]> {
    const call = () => this.server.find(table, query)
    const overlay = this.held.get(table.name)?.overlayFor(query.index)
    return overlay ? (await call()).map(overlay) : this.ask(table, call)
  }

  private async ask<T>(table: TableSchema, call: () => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure.error
    this.release(table)
    return call()
  }

  /** A write that is held must reach the server, since only the server can stop the commit. */
  private mayHold(table: TableSchema, rows: readonly Fields[]): boolean {
    return !this.isOff && !this.failure && rows.every((row) => fitsTable(table, row))
  }

  private async keepPace(rows: readonly Fields[]): Promise<void> {
    this.bytesAhead += sizeOfAll(rows)
    if (this.bytesAhead > MOST_BYTES_AHEAD) await this.flush()
  }

  private releaseAll(): void {
    for (const { table } of this.held.values()) this.release(table)
  }

  private release({ name }: TableSchema): void {
    const held = this.held.get(name)
    if (!held) return

    const { table } = held
    this.held.delete(name)
    this.sendAhead(table, this.server.update(table, held.updates))
    this.sendAhead(table, this.server.insert(table, held.inserts))
    for (const { rows, onIds } of held.unnumbered)
      this.sendAhead(table, this.server.insert(table, rows).then(onIds))
  }

  private sendAhead(table: TableSchema, statement: Promise<unknown>): void {
    const settled: Promise<void> = statement
      .catch((cause: unknown) => {
        const error = this.explain(cause, table)
        this.failure ??= { error }
      })
      .then(() => void this.ahead.delete(settled))
    this.ahead.add(settled)
  }

  private knownOf(table: TableSchema): KnownRows {
    const known = this.known.get(table.name)
    if (known?.table === table) return known

    // The same table under another description, whose columns may differ.
    if (known) this.release(known.table)
    const fresh = new KnownRows(table)
    this.known.set(table.name, fresh)
    return fresh
  }

  private heldOf(table: TableSchema): HeldWrites {
    const held = this.held.get(table.name) ?? new HeldWrites(table)
    this.held.set(table.name, held)
    return held
  }

  /** For a write that names ids, which has to follow the rows that are yet to get theirs. */
  private numberedOf(table: TableSchema): HeldWrites {
    if (this.heldOf(table).unnumbered.length > 0) this.release(table)
    return this.heldOf(table)
  }
}

function hasId(row: Fields): row is Row {
  return typeof row.id === 'number'
}
