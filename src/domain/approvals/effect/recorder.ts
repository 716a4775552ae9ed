import type { Row, TableSchema, Writer } from '../../../ports/index.js'
import { chunks, intercept, knownIds } from '../../core/index.js'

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
    this.tx = intercept(
      real,
      async (write, perform) => {
        await this.remember(write.table, knownIds(write))
        const ids = await perform()
        const known = write.kind === 'insert' ? this.earlier.get(write.table.name) : undefined
        for (const id of ids) if (known && !known.has(id)) known.set(id, undefined)
        return ids
      },
      ({ name }) => this.earlier.has(name),
    )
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
