import * as z from 'zod'
import {
  PleachError,
  type Row,
  StoreError,
  type TableSchema,
  type Writer,
} from '../../ports/index.js'
import {
  type Format,
  formatNumber,
  isRecord,
  type Migration,
  type Module,
  OldRows,
  parseJson,
  pendingSteps,
  quoted,
  RunningChecksum,
  sizeOf,
} from '../core/index.js'
import type { BackupReport } from './backup.js'

const BATCH = { rows: 2000, size: 4 << 20 }

const headerSchema = z.object({
  pleach_backup: z.int().min(1),
  steps: z.array(z.string()).default([]),
})
const endSchema = z.object({ end: z.object({ rows: z.int(), checksum: z.string() }) })

export type TextChunks = AsyncIterable<string> | Iterable<string>

/** Loads a backup, with its ids, in place of a new store's owner. An older one is upgraded. */
export async function loadBackup(
  tx: Writer,
  format: Format,
  modules: readonly Module[],
  text: TextChunks,
): Promise<BackupReport> {
  await emptyNewStore(tx, format, modules)

  const batch = new Batch(tx)
  const sum = new RunningChecksum()
  let oldRows: OldRows | undefined
  let end: z.output<typeof endSchema>['end'] | undefined
  let rows = 0

  for await (const { line, number, isLast } of linesOf(text)) {
    const json = parseJson(line)
    if (!oldRows) {
      const { version, pending } = readHeader(json, format)
      oldRows = new OldRows(format.backedUp, pending)
      // The checksum of format 1 leaves the header out.
      if (version > 1) sum.add(line)
    } else if (end) {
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

  if (!oldRows) throw notABackup()
  if (!end)
    throw new PleachError(
      'invalid',
      'The backup is cut off: its last line is missing. Nothing was restored. Copy or make it again.',
    )
  if (end.rows !== rows || end.checksum !== sum.value())
    throw damaged('it was edited, reformatted or garbled, and no longer matches its checksum')
  await batch.flush()
  await oldRows.finish(tx)
  for (const module of modules) await module.afterRestore?.(tx)
  return { rows }
}

async function emptyNewStore(
  tx: Writer,
  format: Format,
  modules: readonly Module[],
): Promise<void> {
  for (const table of format.backedUp) {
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

function readHeader(json: unknown, format: Format): { version: number; pending: Migration[] } {
  const header = headerSchema.safeParse(json).data
  if (!header) throw notABackup()

  const { pleach_backup: version, steps } = header
  if (version > format.version)
    throw new PleachError(
      'invalid',
      `The backup has format version ${version}, and this pleach reads up to ${format.version}. Upgrade pleach.`,
    )
  try {
    return { version, pending: pendingSteps(format, 'backup', { version, steps }) }
  } catch (error) {
    throw error instanceof StoreError ? new PleachError('invalid', error.message) : error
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

function notABackup(): PleachError {
  return new PleachError(
    'invalid',
    'This is not a pleach backup: it lacks the first line of one. Name a file that "pleach backup" wrote.',
  )
}

function damaged(what: string): PleachError {
  return new PleachError(
    'invalid',
    `The backup is damaged: ${what}. Nothing was restored. Copy or make it again.`,
  )
}
