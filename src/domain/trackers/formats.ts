import { isRecord, parseJson } from '../text/json.js'
import type { TrackerFile } from './item.js'

/** Where an id names several tasks, a reference means the one in the earliest of these. */
export const BACKLOG_FOLDERS = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts']
export const BACKLOG_CONFIG = /(?:^|\/)config\.ya?ml$/

export function backlogFolderOf(path: string): string | undefined {
  const folder = /(?:^|\/)((?:archive\/)?[a-z]+)\/[^/]+\.md$/i.exec(path)?.[1]
  return BACKLOG_FOLDERS.find((known) => known === folder)
}

export function isBacklogFile(path: string): boolean {
  return backlogFolderOf(path) !== undefined || BACKLOG_CONFIG.test(path)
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
