import type { Reader, Schema } from '../../ports/index.js'
import { rowToJson, RunningChecksum, scanTable } from '../core/index.js'

// A backup is JSON Lines: a header, a line for each row, table by table in id order, and a last
// line that vouches for all before it. The same data always gives the same bytes.

const CHUNK_CHARS = 1 << 20

export type WriteText = (text: string) => Promise<void> | void

export interface BackupReport {
  readonly rows: number
}

export async function writeBackup(
  tx: Reader,
  schema: Schema,
  write: WriteText,
): Promise<BackupReport> {
  const sum = new RunningChecksum()
  let pending = `${JSON.stringify({ pleach_backup: schema.version })}\n`
  let rows = 0

  for (const table of schema.tables) {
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
