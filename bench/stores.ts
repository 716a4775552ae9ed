import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Where the benchmarks keep their stores. It is removed when they end. */
export const folder = mkdtempSync(join(tmpdir(), 'pleach-bench-'))
process.once('exit', () => rmSync(folder, { recursive: true, force: true }))

let count = 0

export function newSqlitePath(): string {
  return join(folder, `${++count}.db`)
}
