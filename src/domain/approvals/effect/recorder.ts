import type { Row, TableSchema, Writer } from '../../../ports/index.js'
import { chunks } from '../../core/index.js'

const CHUNK = 2000

/** Remembers what the rows of some tables were before they were first written through `tx`. */
export class Recorder {
  readonly tx: Writer
  /** By table and id. A row that was inserted has no earlier state. */
  private readonly earlier: ReadonlyMap<string, Map<number, Row | undefined>>

  constructor(
    private readonly real: Writer,
    tables: readonly TableSchema[],
  ) {
    this.earlier = new Map(tables.map(({ name }) => [name, new Map()]))
    this.tx = {
      get: (table, ids) => real.get(table, ids),
      find: (table, query) => real.find(table, query),
      total: (table, range, column) => real.total(table, range, column),
      search: (table, search) => real.search(table, search),
      reserveIds: (table, count) => real.reserveIds(table, count),
      insert: async (table, rows) => {
        const ids = await real.insert(table, rows)
        const known = this.earlier.get(table.name)
        for (const id of ids) if (known && !known.has(id)) known.set(id, undefined)
        return ids
      },
      update: async (table, changes) => {
        await this.remember(
          table,
          changes.map(({ id }) => id),
        )
        return real.update(table, changes)
      },
      delete: async (table, ids) => {
        await this.remember(table, ids)
        return real.delete(table, ids)
      },
    }
  }

  /** Of the rows that were written, in the order of their first writes. */
  idsIn(schema: TableSchema): number[] {
    return [...(this.earlier.get(schema.name)?.keys() ?? [])]
  }

  /** Those of them that were there before, as they were. */
  formerRows(schema: TableSchema): Row[] {
    return [...(this.earlier.get(schema.name)?.values() ?? [])].filter((row) => row !== undefined)
  }

  private async remember(table: TableSchema, ids: readonly number[]): Promise<void> {
    const known = this.earlier.get(table.name)
    if (!known) return

    const unseen = ids.filter((id) => !known.has(id))
    for (const chunk of chunks(unseen, CHUNK))
      for (const row of await this.real.get(table, chunk)) known.set(row.id, row)
  }
}
