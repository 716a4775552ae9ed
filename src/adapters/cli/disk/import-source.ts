import { readdirSync, statSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { checkLimit, LIMITS } from '../../../domain/commands/limits.js'
import { PleachError } from '../../../domain/commands/refusal.js'
import { BACKLOG_CONFIG, BACKLOG_FOLDERS, formatOfFile } from '../../../domain/trackers/formats.js'
import type { TrackerFile } from '../../../domain/trackers/item.js'
import { readText, STDIN, unreadable } from '../input.js'
import { codeOf } from './file-faults.js'

/** Where a tracker's one file lies, seen from a project or from the tracker's own folder. */
const TRACKER_FILES = [
  '.beads/issues.jsonl',
  'issues.jsonl',
  '.taskmaster/tasks/tasks.json',
  'tasks/tasks.json',
  'tasks.json',
]
const BACKLOG_HOMES = ['backlog', '.backlog']

export type ImportSource = { readonly markdown: string } | { readonly files: TrackerFile[] }

export async function readImportSource(path: string): Promise<ImportSource> {
  if (path !== STDIN && statOf(path)?.isDirectory()) return { files: await readFolder(path) }

  const content = await readText(path, LIMITS.importBytes)
  const file = { path: path === STDIN ? 'standard input' : path, content }
  return formatOfFile(file) ? { files: [file] } : { markdown: content }
}

async function readFolder(folder: string): Promise<TrackerFile[]> {
  const single = TRACKER_FILES.map((name) => join(folder, name)).filter((path) =>
    statOf(path)?.isFile(),
  )
  const homes = BACKLOG_HOMES.map((name) => join(folder, name)).filter(
    (home) => backlogFiles(home).length > 0,
  )
  const found = [...single, ...homes]
  if (found.length > 1)
    throw new PleachError(
      'invalid',
      `${folder} holds several trackers: ${found.join(', ')}. Name one of them.`,
    )

  const paths = single.length > 0 ? single : backlogFiles(homes[0] ?? folder)
  if (paths.length === 0) {
    throw new PleachError(
      'invalid',
      `${folder} is a folder with no .beads/issues.jsonl, .taskmaster/tasks/tasks.json or backlog/tasks in it. ` +
        'Name a tracker or a Markdown file.',
    )
  }

  checkLimit(
    LIMITS.importBytes,
    folder,
    paths.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0),
  )
  const files: TrackerFile[] = []
  for (const path of paths) files.push({ path, content: await readText(path, LIMITS.importBytes) })
  return files
}

function backlogFiles(home: string): string[] {
  const tasks = BACKLOG_FOLDERS.flatMap((name) => filesIn(join(home, name), /\.md$/i))
  return tasks.length > 0 ? [...filesIn(home, BACKLOG_CONFIG), ...tasks] : []
}

function filesIn(folder: string, pattern: RegExp): string[] {
  if (!statOf(folder)?.isDirectory()) return []
  try {
    return readdirSync(folder)
      .filter((name) => pattern.test(name) && !name.startsWith('.'))
      .map((name) => join(folder, name))
      .filter((path) => statOf(path)?.isFile())
  } catch (error) {
    throw unreadable(folder, error)
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined
    throw unreadable(path, error)
  }
}
