import type { Reader, TableSchema, Writer } from '../../../ports/index.js'
import type { Table } from '../tables/table.js'
import { shorten } from '../text/clip.js'

const MOST_LISTED = 100

export interface Finding {
  readonly table: string
  /** Null for a row that is missing. */
  readonly id: number | null
  readonly problem: string
  /** False where what was stored is lost, and cannot be worked out again. */
  readonly fixable: boolean
  /** What repairs a problem that is not fixable, if it needs no backup. */
  readonly remedy?: string
}

/** Compares what is stored with what it should be, and with a writer also repairs it. */
export class Findings {
  readonly listed: Finding[] = []
  /** What could not be checked. */
  readonly warnings: string[] = []
  count = 0
  unfixable = 0

  constructor(
    readonly tx: Reader,
    private readonly writer?: Writer,
  ) {}

  lost(table: string, id: number, problem: string, remedy?: string): void {
    this.unfixable += 1
    this.add({ table, id, problem, fixable: false, ...(remedy && { remedy }) })
  }

  /** A row that belongs to nothing, which a repair deletes. */
  async stray(table: TableSchema, id: number, problem: string): Promise<void> {
    this.add({ table: table.name, id, problem, fixable: true })
    await this.writer?.delete(table, [id])
  }

  /** Each pair is a stored row and the values that some of its columns should have. */
  async columns<Fields extends object, Index extends string>(
    table: Table<Fields, Index>,
    pairs: readonly (readonly [Fields & { id: number }, Partial<Fields>])[],
  ): Promise<void> {
    const changes = pairs.flatMap(([row, expected]) => {
      const stored = new Map(Object.entries(row))
      const wrong = Object.entries(expected).filter(
        ([column, value]) =>
          value !== stored.get(column) &&
          JSON.stringify(value) !== JSON.stringify(stored.get(column)),
      )
      for (const [column, value] of wrong) {
        this.add({
          table: table.schema.name,
          id: row.id,
          problem: `${column} is ${show(stored.get(column))}, and should be ${show(value)}`,
          fixable: true,
        })
      }
      return wrong.length > 0 ? [{ ...expected, id: row.id }] : []
    })
    if (this.writer) await table.update(this.writer, changes)
  }

  /** `stored` should be exactly the `expected` rows, which have no ids. */
  async rows<Fields extends object, Index extends string>(
    table: Table<Fields, Index>,
    stored: readonly (Fields & { id: number })[],
    expected: readonly Fields[],
  ): Promise<void> {
    const keyOf = (row: object) => JSON.stringify(row, Object.keys(table.schema.columns))
    const wanted = new Map(expected.map((row) => [keyOf(row), row]))
    const extra = stored.filter((row) => !wanted.delete(keyOf(row)))
    for (const { id } of extra)
      this.add({
        table: table.schema.name,
        id,
        problem: 'this row should not be there',
        fixable: true,
      })

    if (this.writer) await table.delete(this.writer, extra)
    await this.missing(table, [...wanted.values()])
  }

  async missing<Fields extends object, Index extends string>(
    table: Table<Fields, Index>,
    rows: readonly (Fields & { id?: number })[],
  ): Promise<void> {
    for (const row of rows)
      this.add({
        table: table.schema.name,
        id: null,
        problem: `the row ${show(row)} is missing`,
        fixable: true,
      })
    if (this.writer) await table.insert(this.writer, rows)
  }

  private add(finding: Finding): void {
    if (++this.count <= MOST_LISTED) this.listed.push(finding)
  }
}

/** An operator need not be a party to a private message, so no text is shown. */
function show(value: unknown): string {
  const json = JSON.stringify(value, (_, inner: unknown) =>
    typeof inner === 'string' && !/^(\w*\/[\d/]*|\d+|[a-z]{1,9})$/.test(inner)
      ? `(${inner.length} characters)`
      : inner,
  )
  return shorten(json, 200)
}
