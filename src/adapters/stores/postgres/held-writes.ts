import type { Fields, Row, TableSchema } from '../../../ports/index.js'
import { indexColumns } from '../kit/ranges.js'
import { copyOf } from './cells.js'

/** More changes than this are left to the server to apply. */
const MOST_TO_APPLY = 20

/** Rows that get their ids from the server. */
interface Unnumbered {
  readonly rows: readonly Fields[]
  readonly onIds?: (ids: number[]) => void
}

/**
 * The writes to one table that are yet to be sent, with all changes to a row merged. No update
 * among them changes a unique key, so sending `updates` and then `inserts` has the same effect.
 * `unnumbered` come last.
 */
export class HeldWrites {
  readonly inserts: Row[] = []
  readonly updates: Row[] = []
  readonly unnumbered: Unnumbered[] = []
  private readonly latest = new Map<number, Row>()

  constructor(readonly table: TableSchema) {}

  insert(rows: readonly Row[]): void {
    for (const row of rows) this.add(this.inserts, copyOf(row))
  }

  update(changes: readonly Row[]): void {
    for (const change of changes.map(copyOf)) {
      const held = this.latest.get(change.id)
      if (held) Object.assign(held, change)
      else this.add(this.updates, change)
    }
  }

  /**
   * Gives a function that brings the server's rows up to date, if these writes change neither
   * which rows a range of the index holds nor their order.
   */
  overlayFor(index: string): ((row: Row) => Row) | undefined {
    const { table, inserts, updates, unnumbered } = this
    if (inserts.length + unnumbered.length > 0 || updates.length > MOST_TO_APPLY) return undefined

    const keys = indexColumns(table, index).slice(0, -1)
    if (updates.some((change) => keys.some((column) => column in change))) return undefined

    const changes = new Map(updates.map((change) => [change.id, copyOf(change)]))
    return (row) => ({ ...row, ...changes.get(row.id) })
  }

  private add(list: Row[], row: Row): void {
    list.push(row)
    this.latest.set(row.id, row)
  }
}
