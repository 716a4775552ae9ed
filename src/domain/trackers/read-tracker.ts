import type { Yaml } from '../../ports/index.js'
import { checkLimit, LIMITS } from '../commands/limits.js'
import { PleachError } from '../commands/refusal.js'
import { isRecord, parseJson } from '../text/json.js'
import { backlogFolderOf, readBacklog } from './backlog.js'
import { readBeads } from './beads.js'
import type { Tracker, TrackerFile } from './item.js'
import { readTaskMaster } from './task-master.js'
import { tidy } from './values.js'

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
  return /\.jsonl$/i.test(path) ? 'beads' : /\.json$/i.test(path) ? 'taskmaster' : undefined
}

export async function readTracker(given: readonly TrackerFile[], yaml: Yaml): Promise<Tracker> {
  const encoder = new TextEncoder()
  const bytes = given.reduce((sum, { content }) => sum + encoder.encode(content).length, 0)
  checkLimit(LIMITS.importBytes, 'The tracker', bytes)

  const files = given.map(({ path, content }) => ({
    path: tidy(path).replaceAll('\\', '/'),
    content: tidy(content.replace(/^\ufeff/, '')),
  }))
  const tracker = await readFiles(files, yaml)
  checkLimit(LIMITS.importCreatives, 'The tracker', tracker.items.length)
  if (tracker.items.length > 0) return tracker
  throw new PleachError(
    'invalid',
    'The tracker has no tasks, so there is nothing to import. Check that it is the right one.',
  )
}

async function readFiles(files: readonly TrackerFile[], yaml: Yaml): Promise<Tracker> {
  if (files.some(({ path }) => backlogFolderOf(path)))
    return readBacklog(files, await yaml.reader())

  const [file, another] = files
  const format = file && !another ? formatOfFile(file) : undefined
  if (file && format) return format === 'beads' ? readBeads(file) : readTaskMaster(file)
  throw new PleachError(
    'invalid',
    'These files are not one tracker. Give a Beads issues.jsonl, a Task Master tasks.json, or the ' +
      'files of a Backlog.md folder with paths such as "tasks/task-1.md".',
  )
}
