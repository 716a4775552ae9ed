import { basename, dirname, join, resolve } from 'node:path'
import { PleachError } from '../../../../ports/index.js'
import { filesIn, statOf } from './listing.js'

// Beads keeps its issues in a database, and writes issues.jsonl only when it is asked to.

export const BEADS_EXPORT = 'issues.jsonl'
const EXPORT_COMMAND = `bd export -o .beads/${BEADS_EXPORT}`

/** An export closes the database after it has written the file. */
const CLOSING_MS = 5000

export function isBeadsFolder(folder: string): boolean {
  return basename(resolve(folder)) === '.beads' && statOf(folder)?.isDirectory() === true
}

export function refuseMissingExport(path: string): void {
  if (basename(path) !== BEADS_EXPORT || !isBeadsFolder(dirname(path)) || statOf(path)) return
  throw new PleachError(
    'invalid',
    `There is no ${path}: Beads writes it only on request. ` +
      `In the project's folder, run "${EXPORT_COMMAND}", and import again.`,
  )
}

export function staleExportWarnings(path: string): string[] {
  const folder = dirname(path)
  const database = [
    ...filesIn(folder, /^beads\.db(?:-wal)?$/),
    ...['dolt', 'embeddeddolt'].flatMap((name) =>
      filesIn(join(folder, name), /\bnoms[\\/](?!LOCK$)/, { recursive: true }),
    ),
  ]
  const changedAt = (file: string) => statOf(file)?.mtimeMs ?? 0
  if (!database.some((file) => changedAt(file) > changedAt(path) + CLOSING_MS)) return []
  return [
    `${path} is older than the Beads database beside it, so it may lack recent changes. ` +
      `"${EXPORT_COMMAND}" renews it. A second import adds new issues, but changes no earlier one.`,
  ]
}
