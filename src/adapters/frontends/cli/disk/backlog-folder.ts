import { dirname, join, resolve } from 'node:path'
import { LIMITS } from '../../../../domain/core/index.js'
import {
  BACKLOG_CONFIG,
  BACKLOG_FOLDERS,
  BACKLOG_HOMES,
  backlogHomesIn,
  MILESTONE_FOLDERS,
  ROOT_CONFIG,
} from '../../../../domain/planning/index.js'
import { PleachError } from '../../../../ports/index.js'
import { readText } from '../input.js'
import { filesIn, statOf } from './listing.js'

const MARKDOWN = /^[^.].*\.md$/i

/** The folders of a project that hold tasks of Backlog.md. */
export async function backlogHomesOf(project: string): Promise<string[]> {
  const named = await homesNamedAt(project)
  const homes = named ?? BACKLOG_HOMES.map((name) => join(project, name))
  const found = homes.filter((home) => markdownIn(home, BACKLOG_FOLDERS).length > 0)
  if (!named || found.length > 0 || named.some((home) => statOf(home))) return found
  throw new PleachError(
    'invalid',
    `${join(project, ROOT_CONFIG)} puts the tasks in ${homes.join(' or ')}, but there is no such folder. ` +
      'Check its backlog_directory.',
  )
}

/** With the settings that apply to the folder, wherever they lie. Empty if it has no tasks. */
export async function backlogFiles(home: string): Promise<string[]> {
  const tasks = markdownIn(home, BACKLOG_FOLDERS)
  if (tasks.length === 0) return []

  const root = await rootConfigAbove(home)
  const settings = root ? [root] : filesIn(home, BACKLOG_CONFIG)
  return [...settings, ...tasks, ...markdownIn(home, MILESTONE_FOLDERS)]
}

async function rootConfigAbove(home: string): Promise<string | undefined> {
  for (let below = home; dirname(resolve(below)) !== resolve(below); below = join(below, '..')) {
    const project = join(below, '..')
    const homes = await homesNamedAt(project)
    if (homes?.some((named) => resolve(named) === resolve(home))) return join(project, ROOT_CONFIG)
  }
  return undefined
}

async function homesNamedAt(project: string): Promise<string[] | undefined> {
  const path = join(project, ROOT_CONFIG)
  if (!statOf(path)?.isFile()) return undefined
  return backlogHomesIn(await readText(path, LIMITS.importBytes)).map((name) => join(project, name))
}

function markdownIn(home: string, folders: readonly string[]): string[] {
  return folders.flatMap((name) => filesIn(join(home, name), MARKDOWN))
}
