import type { Reader } from '../../ports/index.js'
import {
  backedUpTablesOf,
  type Format,
  readRecords,
  rowToJson,
  RunningChecksum,
  scanTable,
} from '../core/index.js'
import { headerLine } from './backup-header.js'

// A backup is JSON Lines: a header, a line for each row, table by table in id order, and a last
// line with a checksum of the others. The same data always gives the same bytes.

const CHUNK_CHARS = 1 << 20

export type WriteText = (text: string) => Promise<void> | void

export interface BackupReport {
  readonly rows: number
  /** What a restore left undone. */
  readonly warnings?: readonly string[]
}

export async function writeBackup(
  tx: Reader,
  format: Format,
  write: WriteText,
): Promise<BackupReport> {
  // The store's records, since this process may lack some of its modules.
  const modules = await readRecords(tx)
  const header = headerLine(format, modules)
  const sum = new RunningChecksum()
  sum.add(header)
  let pending = `${header}\n`
  let rows = 0

  for (const table of [...format.backedUp, ...backedUpTablesOf(modules)]) {
    for await (const chunk of scanTable(tx, table)) {
      for (const row of chunk) {
        const line = JSON.stringify({ table: table.name, row: rowToJson(table, row) })
        sum.add(line)
        rows += 1
        if ((pending += `${line}\n`).length < CHUNK_CHARS) continue
        await write(pending)
        pending = ''
      }
    }
  }
  await write(`${pending}${JSON.stringify({ end: { rows, checksum: sum.value() } })}\n`)
  return { rows }
}
