import { isRecord, parseJson } from '../../core/index.js'
import type { TrackerFile } from './item.js'

/** Where an id names several tasks, a reference means the one in the earliest of these. */
export const BACKLOG_FOLDERS = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts']
export const MILESTONE_FOLDERS = ['milestones', 'archive/milestones']
/** Where the tasks lie, unless the settings at the project's root name another folder. */
export const BACKLOG_HOMES = ['backlog', '.backlog']
export const ROOT_CONFIG = 'backlog.config.yml'
export const BACKLOG_CONFIG = /(?:^|\/)config\.ya?ml$/

export function isRootConfig(path: string): boolean {
  return `/${path}`.endsWith(`/${ROOT_CONFIG}`)
}

/** From the project's root. It is read by its line, as Backlog.md reads it. */
export function backlogHomesIn(rootConfig: string): string[] {
  const line = /^[ \t]*["']?backlog(?:_d|D)irectory["']?[ \t]*:(.*)/m.exec(rootConfig)?.[1] ?? ''
  const home = line
    .replace(/\s#.*/, '')
    .trim()
    .replace(/^["']|["']$/g, '')
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.')
    .join('/')
  return home === '' ? BACKLOG_HOMES : [home]
}

export function backlogFolderOf(path: string): string | undefined {
  return BACKLOG_FOLDERS.find((known) => known === folderOf(path))
}

export function isMilestoneFile(path: string): boolean {
  return MILESTONE_FOLDERS.includes(folderOf(path))
}

function folderOf(path: string): string {
  return /(?:^|\/)((?:archive\/)?[a-z]+)\/[^/]+\.md$/i.exec(path)?.[1] ?? ''
}

export function isBacklogFile(path: string): boolean {
  const isSettings = isRootConfig(path) || BACKLOG_CONFIG.test(path)
  return isSettings || isMilestoneFile(path) || backlogFolderOf(path) !== undefined
}

/** By content first. A broken file is recognised too, so that it is refused and not read as Markdown. */
export function formatOfFile({ path, content }: TrackerFile): 'beads' | 'taskmaster' | undefined {
  const text = content.trimStart()
  if (/^\{\s*"/.test(text)) {
    const first = parseJson(text.split(/[\r\n]/, 1)[0] ?? '')
    if (isRecord(first) && ('id' in first || '_type' in first)) return 'beads'
    if (/"tasks"\s*:\s*\[/.test(text)) return 'taskmaster'
  }
  if (/^(?:<{7} .*\r?\n)?\{\s?"(?:id|_type)"\s*:/.test(text) && !/\.(?:md|json)$/i.test(path))
    return 'beads'
  if (/\.jsonl$/i.test(path)) return 'beads'
  return /\.json$/i.test(path) ? 'taskmaster' : undefined
}
