import { basename, dirname, join } from 'node:path'
import { checkLimit, LIMITS } from '../../../../domain/core/index.js'
import { formatOfFile, ROOT_CONFIG, type TrackerFile } from '../../../../domain/planning/index.js'
import { PleachError } from '../../../../ports/index.js'
import { readText, STDIN } from '../input.js'
import { backlogFiles, backlogHomesOf } from './backlog-folder.js'
import {
  BEADS_EXPORT,
  isBeadsFolder,
  refuseMissingExport,
  staleExportWarnings,
} from './beads-folder.js'
import { statOf } from './listing.js'

/** Where a tracker's one file lies, seen from a project or from the tracker's own folder. */
const TRACKER_FILES = [
  `.beads/${BEADS_EXPORT}`,
  BEADS_EXPORT,
  '.taskmaster/tasks/tasks.json',
  'tasks/tasks.json',
  'tasks.json',
]

export type ImportSource =
  | { readonly markdown: string }
  | { readonly files: TrackerFile[]; readonly warnings: readonly string[] }

export async function readImportSource(path: string): Promise<ImportSource> {
  if (path === STDIN) return readFile(path)
  if (statOf(path)?.isDirectory()) return readFolder(path)
  return basename(path) === ROOT_CONFIG && statOf(path)
    ? readBacklog(path, (await backlogHomesOf(dirname(path)))[0])
    : readFile(path)
}

async function readFile(path: string): Promise<ImportSource> {
  refuseMissingExport(path)
  const content = await readText(path, LIMITS.importBytes)
  const file = { path: path === STDIN ? 'standard input' : path, content }
  const format = formatOfFile(file)
  if (!format) return { markdown: content }
  const mayBeStale = format === 'beads' && path !== STDIN
  return { files: [file], warnings: mayBeStale ? staleExportWarnings(path) : [] }
}

async function readFolder(folder: string): Promise<ImportSource> {
  const single = TRACKER_FILES.map((name) => join(folder, name)).filter((path) =>
    statOf(path)?.isFile(),
  )
  const homes = await backlogHomesOf(folder)
  const found = [...single, ...homes]
  if (found.length > 1)
    throw new PleachError(
      'invalid',
      `${folder} holds several trackers: ${found.join(', ')}. Name one of them.`,
    )

  const beads = found.length > 0 ? undefined : [folder, join(folder, '.beads')].find(isBeadsFolder)
  const file = beads === undefined ? single[0] : join(beads, BEADS_EXPORT)
  return file === undefined ? readBacklog(folder, homes[0] ?? folder) : readFile(file)
}

async function readBacklog(given: string, home: string | undefined): Promise<ImportSource> {
  const paths = home === undefined ? [] : await backlogFiles(home)
  if (paths.length === 0) {
    throw new PleachError(
      'invalid',
      `${given} leads to no .beads/issues.jsonl, .taskmaster/tasks/tasks.json or tasks of Backlog.md. ` +
        'Name a tracker or a Markdown file.',
    )
  }

  checkLimit(
    LIMITS.importBytes,
    given,
    paths.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0),
  )
  const files: TrackerFile[] = []
  for (const path of paths) files.push({ path, content: await readText(path, LIMITS.importBytes) })
  return { files, warnings: [] }
}
