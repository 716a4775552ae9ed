import type { Row, TableSchema } from '../../../ports/index.js'
import { copyOf } from './cells.js'

/**
 * The writes to one table that are yet to be sent, with all changes to a row merged. No update
 * among them changes a unique key, so sending `updates` and then `inserts` has the same effect.
 */
export class HeldWrites {
  readonly inserts: Row[] = []
  readonly updates: Row[] = []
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

  private add(list: Row[], row: Row): void {
    list.push(row)
    this.latest.set(row.id, row)
  }
}
