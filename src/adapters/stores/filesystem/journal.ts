import { crc32 } from 'node:zlib'
import * as z from 'zod'
import { parseJson } from '../../../domain/core/index.js'
import { refuseNewerFormat, type Stamp } from '../kit/errors.js'
import type { Folder } from './folder.js'

// The journal's first line is a header, which describes the table files. Each transaction since
// then follows as a line for each row that it changed, and a commit line with their checksum.

export const JOURNAL = 'journal.jsonl'

const name = z.string().regex(/^[a-z0-9_]+$/)

const layoutSchema = z.object({
  version: z.int(),
  revision: z.int().optional(),
  tables: z.array(
    z.object({
      name,
      columns: z.record(name, z.enum(['integer', 'real', 'text', 'boolean', 'bytes'])),
      indexes: z.record(name, z.object({ columns: z.array(name).readonly(), unique: z.boolean() })),
      searchable: name.optional(),
    }),
  ),
})

const lastIds = z.record(name, z.int())
const headerSchema = z.object({
  pleach: z.int(),
  layout: layoutSchema,
  last_ids: lastIds,
  files: z.array(name),
})
const commitSchema = z.object({
  commit: z.int(),
  last_ids: lastIds,
  layout: layoutSchema.optional(),
})
const changeSchema = z.object({ table: name, id: z.int(), row: z.unknown().optional() })
const changesSchema = z.array(changeSchema)

export type Layout = z.output<typeof layoutSchema>

/** `pleach` counts the checkpoints. `files` names the tables that have a file. */
export type Header = z.output<typeof headerSchema>

/** With no row, a delete. */
export type Change = z.output<typeof changeSchema>

export interface Transaction {
  readonly changes: Iterable<Change>
  readonly last_ids: Readonly<Record<string, number>>
  readonly layout?: Layout
}

export interface Position {
  readonly generation: number
  readonly offset: number
}

/** Where the journal ends now. `null` if that file is not ours, and `undefined` if there is none. */
export function journalEnd(folder: Folder): Position | null | undefined {
  const file = folder.peek(JOURNAL, 40)
  if (!file) return undefined

  const generation = /^\ufeff?\{"pleach":(\d+),/.exec(file.start)?.[1]
  return generation === undefined ? null : { generation: Number(generation), offset: file.size }
}

/**
 * The committed transactions from an offset on. A torn last one is left out. A crash cuts it
 * short, and a power cut may leave holes of NUL in it. Any other fault is in a write that was
 * acknowledged, which must not be dropped.
 */
export function readJournal(
  folder: Folder,
  from: number,
): { header: unknown; transactions: Transaction[]; offset: number } {
  const read = { header: undefined as unknown, transactions: [] as Transaction[], offset: from }
  const broken = () => folder.damaged(`${JOURNAL} has a broken record after byte ${read.offset}`)
  let lines: string[] = []
  let hasHole = false
  let isTorn = false

  folder.readLines(JOURNAL, from, (line, end, isWhole) => {
    if (read.offset === 0) {
      read.header = parseJson(line)
      read.offset = end
      return
    }
    if (line === '') return
    if (isTorn) throw broken()

    hasHole ||= line.includes('\0')
    if (!line.startsWith('{"commit":')) {
      if (isWhole) lines.push(line)
      return
    }

    const transaction = transactionOf(lines, line)
    lines = []
    isTorn = !transaction
    if (transaction) {
      read.transactions.push(transaction)
      read.offset = end
    } else if (isWhole && !hasHole) {
      throw broken()
    }
  })

  const isChange = (line: string) => changeSchema.safeParse(parseJson(line)).success
  if (!hasHole && !lines.every(isChange)) throw broken()
  return read
}

export function requireHeader(folder: Folder, header: unknown): Header {
  const parsed = headerSchema.safeParse(header)
  if (!parsed.success) throw folder.damaged(`the first line of ${JOURNAL} cannot be read`)
  return parsed.data
}

/** By the start of the header, which every release keeps however it shapes the rest. */
export function refuseNewerHeader(folder: Folder, known: Stamp): void {
  const version = /"layout":\{"version":(\d+)/.exec(folder.peek(JOURNAL, 80)?.start ?? '')?.[1]
  refuseNewerFormat(folder.path, { version: Number(version ?? 0) }, known)
}

export function* transactionLines({ changes, last_ids, layout }: Transaction): Generator<string> {
  let sum = 0
  for (const change of changes) {
    const line = JSON.stringify(change)
    sum = crc32(line, sum)
    yield line
  }
  const rest = JSON.stringify({ last_ids, layout }).slice(1)
  yield `{"commit":${crc32(rest, sum)},${rest}`
}

function transactionOf(lines: readonly string[], commitLine: string): Transaction | undefined {
  const commit = commitSchema.safeParse(parseJson(commitLine)).data
  const sum = [...lines, commitLine.slice(commitLine.indexOf(',') + 1)].reduce(
    (before, line) => crc32(line, before),
    0,
  )
  if (commit?.commit !== sum) return undefined

  // The sum leaves out line breaks, so it says nothing of where they are.
  const changes = changesSchema.safeParse(lines.map((line) => parseJson(line))).data
  return changes && { ...commit, changes }
}
