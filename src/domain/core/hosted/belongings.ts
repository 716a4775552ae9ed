import type { Reader, Row, TableSchema, Writer } from '../../../ports/index.js'
import { chunks, present } from '../collections.js'
import type { Owner } from '../tables/columns.js'
import { type ModuleRecord, readRecords } from './records.js'

const CHUNK = 200

export const OWNERS: readonly Owner[] = ['creative', 'topic', 'message']

/** A column of a host's table that says what each row belongs to. */
export interface Belonging {
  readonly table: TableSchema
  readonly column: string
  readonly owner: Owner
}

export function belongingsOf(records: readonly ModuleRecord[]): Belonging[] {
  return records
    .flatMap(({ tables }) => tables)
    .flatMap(({ schema: table, belongsTo = {} }) =>
      Object.entries(belongsTo).map(([column, owner]) => ({ table, column, owner })),
    )
}

export function indexOn({ indexes }: TableSchema, column: string): string | undefined {
  return Object.keys(indexes).find((index) => indexes[index]?.columns[0] === column)
}

/** The rows that belong to any of the ids, some at a time. */
export async function* rowsBelongingTo(
  tx: Reader,
  { table, column }: Belonging,
  ids: Iterable<number>,
): AsyncGenerator<Row[]> {
  const index = present(indexOn(table, column), `index on ${column}`)
  for (const some of chunks([...ids], CHUNK)) yield await tx.find(table, { index, equal: [some] })
}

export async function deleteRows(
  tx: Writer,
  table: TableSchema,
  ids: Iterable<number>,
): Promise<void> {
  for (const some of chunks([...ids], CHUNK)) await tx.delete(table, some)
}

/** For something that is deleted for good without a purge: the hosts' rows go with it. */
export async function eraseBelongings(tx: Writer, owner: Owner, id: number): Promise<void> {
  for (const belonging of belongingsOf(await readRecords(tx))) {
    if (belonging.owner !== owner) continue
    for await (const rows of rowsBelongingTo(tx, belonging, [id]))
      await deleteRows(
        tx,
        belonging.table,
        rows.map((row) => row.id),
      )
  }
}
