import * as z from 'zod'
import {
  type Clock,
  PleachError,
  type Reader,
  type Row,
  type Store,
  StoreError,
  type TableSchema,
  type Writer,
} from '../../ports/index.js'
import {
  backedUpTablesOf,
  type Format,
  formatNumber,
  isRecord,
  type Module,
  OldRows,
  parseJson,
  quoted,
  readRecords,
  recordModules,
  restartLog,
  RunningChecksum,
  sizeOf,
} from '../core/index.js'
import type { BackupReport } from './backup.js'
import { damaged, type Header, notABackup, readHeader } from './backup-header.js'
import { planRestore, type RestorePlan } from './restore-plan.js'

const BATCH = { rows: 2000, size: 4 << 20 }

const endSchema = z.lazy(() => z.object({ end: z.object({ rows: z.int(), checksum: z.string() }) }))

export type TextChunks = AsyncIterable<string> | Iterable<string>

/** A backup whose first line has been read. */
interface Begun {
  readonly header: Header
  readonly firstLine: string
  readonly rest: ReturnType<typeof linesOf>
}

/** Ends the transaction, since a store makes tables only in `open`. */
class NeedsTables extends Error {
  constructor(readonly tables: readonly TableSchema[]) {
    super('The backup has tables that the store lacks.')
  }
}

export interface Target {
  readonly store: Store
  readonly clock: Clock
  readonly format: Format
  readonly modules: readonly Module[]
  /** Refuses a caller who may not restore. */
  readonly check: (tx: Reader) => Promise<void>
}

/** Loads a backup, with its ids, in place of a new store's owner. An older one is upgraded. */
export async function restoreBackup(
  { store, clock, format, modules, check }: Target,
  begin: () => TextChunks,
): Promise<BackupReport> {
  // Kept while the tables are made, since a pipe cannot start over.
  let waiting: Begun | undefined

  const attempt = (hasTables: boolean) =>
    store.write(async (tx) => {
      await check(tx)
      const stored = await readRecords(tx)
      await emptyNewStore(tx, [...format.backedUp, ...backedUpTablesOf(stored)], modules)

      const backup = (waiting ??= await beginReading(begin(), format))
      const plan = planRestore(format, backup.header, stored)
      if (plan.missing.length > 0 && !hasTables) throw new NeedsTables(plan.missing)
      waiting = undefined

      const rows = await loadRows(tx, backup, plan)
      await recordModules(tx, plan.records)
      for (const module of modules) await module.afterRestore?.(tx)
      await restartLog(tx, clock.now())
      return { rows, ...(plan.warnings.length > 0 && { warnings: plan.warnings }) }
    })

  try {
    return await attempt(false).catch(async (error: unknown) => {
      if (!(error instanceof NeedsTables)) throw error
      const { version, revision, tables } = format
      await store.open({ version, revision, tables: [...tables, ...error.tables] })
      return attempt(true)
    })
  } finally {
    await waiting?.rest.return(undefined)
  }
}

async function beginReading(text: TextChunks, format: Format): Promise<Begun> {
  const rest = linesOf(text)
  try {
    const first = await rest.next()
    if (first.done) throw notABackup()
    const firstLine = first.value.line
    return { header: readHeader(parseJson(firstLine), format), firstLine, rest }
  } catch (error) {
    await rest.return(undefined)
    throw error
  }
}

/** Gives their number. */
async function loadRows(tx: Writer, backup: Begun, plan: RestorePlan): Promise<number> {
  const oldRows = new OldRows(plan.tables, plan.steps)
  const batch = new Batch(tx)
  const sum = new RunningChecksum()
  // The checksum of format 1 leaves the header out.
  if (backup.header.version > 1) sum.add(backup.firstLine)
  let end: z.output<typeof endSchema>['end'] | undefined
  let rows = 0

  for await (const { line, number, isLast } of backup.rest) {
    const json = parseJson(line)
    if (end) {
      throw damaged(`line ${formatNumber(number)} comes after its end`)
    } else if (isRecord(json) && typeof json.table === 'string') {
      const read = oldRows.read(json.table, json.row)
      if (!read)
        throw damaged(
          `line ${formatNumber(number)} is not a row of ${quoted(json.table)} as this release knows it`,
        )
      sum.add(line)
      rows += 1
      await batch.add(read.table, read.row)
    } else {
      end = endSchema.safeParse(json).data?.end
      if (!end && !isLast) throw damaged(`line ${formatNumber(number)} cannot be read`)
    }
  }

  if (!end)
    throw new PleachError(
      'invalid',
      'The backup is cut off: its last line is missing. Nothing was restored. Copy or make it again.',
    )
  if (end.rows !== rows || end.checksum !== sum.value())
    throw damaged('it was edited, reformatted or garbled, and no longer matches its checksum')
  await batch.flush()
  await oldRows.finish(tx)
  return rows
}

async function emptyNewStore(
  tx: Writer,
  tables: readonly TableSchema[],
  modules: readonly Module[],
): Promise<void> {
  for (const table of tables) {
    const usual = modules.reduce((sum, { firstUse }) => sum + (firstUse?.rows[table.name] ?? 0), 0)
    const rows = await tx.find(table, { index: 'id', limit: usual + 1 })
    if (rows.length > usual)
      throw new PleachError(
        'conflict',
        'This store is in use, and a restore never overwrites. Restore into a new store.',
      )
    if (rows.length > 0)
      await tx.delete(
        table,
        rows.map(({ id }) => id),
      )
  }
}

class Batch {
  private table: TableSchema | undefined
  private rows: Row[] = []
  private size = 0

  constructor(private readonly tx: Writer) {}

  async add(table: TableSchema, row: Row): Promise<void> {
    if (table !== this.table || this.rows.length >= BATCH.rows || this.size >= BATCH.size)
      await this.flush()
    this.table = table
    this.rows.push(row)
    this.size += sizeOf(row)
  }

  async flush(): Promise<void> {
    const { table, rows } = this
    this.rows = []
    this.size = 0
    if (!table || rows.length === 0) return

    await this.tx.insert(table, rows).catch((error: unknown) => {
      throw error instanceof StoreError && error.kind === 'duplicate'
        ? damaged(`it holds a row of ${table.name} twice`)
        : error
    })
  }
}

/** Lines that are not blank. `isLast` marks one that the text ends in the middle of. */
async function* linesOf(
  text: TextChunks,
): AsyncGenerator<{ line: string; number: number; isLast: boolean }> {
  let rest = ''
  let number = 0
  for await (const chunk of text) {
    const [first = '', ...others] = chunk.split('\n')
    const lines = [rest + first, ...others]
    rest = lines.pop() ?? ''
    for (const line of lines.map((one) => one.trim())) {
      number += 1
      if (line !== '') yield { line, number, isLast: false }
    }
    // Another kind of file may have no line break at all.
    if (number === 0 && rest.length > 1000 && !rest.includes('"pleach_backup"')) throw notABackup()
  }
  if (rest.trim() !== '') yield { line: rest.trim(), number: number + 1, isLast: true }
}
