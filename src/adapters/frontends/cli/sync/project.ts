import { createHash } from 'node:crypto'
import { hostname } from 'node:os'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { type ListedTie, tiedPath } from '../../../../domain/sync/index.js'
import type { History, Opened } from '../host.js'
import { realPathOf } from '../disk/text-file.js'
import type { Terminal } from '../terminal.js'
import { readTiedList, type TiedList } from './tied-list.js'

/** A worktree, or a folder outside git, with what is tied there now. */
export interface Project {
  readonly top: string
  readonly history: History | undefined
  /** Stands for this worktree on this machine. */
  readonly place: string
  readonly repository: string | undefined
  readonly list: TiedList
  readonly ties: readonly ListedTie[]
}

export async function openProject(terminal: Terminal, folder?: string): Promise<Project> {
  const project = await locateProject(terminal, folder)
  return { ...project, ties: await tiesOf(terminal.workspace, project.repository) }
}

/** All that can be said without the workspace. */
export async function locateProject(
  { host, target }: Terminal,
  folder = host.topOf(target),
): Promise<Omit<Project, 'ties'>> {
  const top = realPathOf(folder)
  const history = await host.historyAt(top)
  const list = await readTiedList(top)
  const place = createHash('sha256').update(`${hostname()} ${top}`).digest('hex').slice(0, 12)
  const repository = list.repository ?? (history ? await history.rootCommit() : place)
  return { top, history, place, repository, list }
}

export async function tiesOf(
  workspace: Pick<Opened, 'call'>,
  repository: string | undefined,
): Promise<ListedTie[]> {
  const ties: ListedTie[] = []
  let cursor: string | undefined
  do {
    const page = await workspace.call('sync_list', { repository, cursor })
    ties.push(...page.ties)
    cursor = page.next_cursor
  } while (cursor !== undefined)
  return ties
}

/** The project that a path is in: another worktree of the repository, or else this one. */
export async function projectAround(
  path: string,
  project: Project,
  terminal: Terminal,
): Promise<Project> {
  const other =
    project.history && (await terminal.host.historyAt(dirname(realPathOf(resolve(path)))))
  const isOtherWorktree =
    other && other.top !== project.top && other.commonFolder === project.history?.commonFolder
  return isOtherWorktree ? openProject(terminal, other.top) : project
}

/**
 * A file's name in every worktree: the path from the top to where its links lead. A link that
 * leads out of the project goes by its own name. None for any other path outside.
 */
export function nameIn(top: string, path: string): string | undefined {
  const whole = resolve(path)
  return (
    pathFrom(top, realPathOf(whole)) ??
    pathFrom(top, join(realPathOf(dirname(whole)), basename(whole)))
  )
}

export function pathFrom(top: string, path: string): string | undefined {
  return tiedPath(relative(top, path))
}

/** The path that someone in the current folder would type. */
export function pathTo({ top }: Pick<Project, 'top'>, file: string): string {
  const path = relative(realPathOf(process.cwd()), join(top, file))
  return path.startsWith('-') ? `.${sep}${path}` : path
}
