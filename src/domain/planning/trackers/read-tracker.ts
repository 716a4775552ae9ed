import { PleachError, type Yaml } from '../../../ports/index.js'
import { checkLimit, LIMITS } from '../../core/index.js'
import { readBacklog } from './backlog.js'
import { readBeads } from './beads.js'
import { backlogFolderOf, formatOfFile } from './formats.js'
import type { Tracker, TrackerFile } from './item.js'
import { readTaskMaster } from './task-master.js'
import { tidy } from './values.js'

export async function readTracker(
  given: readonly TrackerFile[],
  yaml: Yaml,
  now: number,
): Promise<Tracker> {
  const encoder = new TextEncoder()
  const bytes = given.reduce((sum, { content }) => sum + encoder.encode(content).length, 0)
  checkLimit(LIMITS.importBytes, 'The tracker', bytes)

  const files = given.map(({ path, content }) => ({
    path: tidy(path).replaceAll('\\', '/'),
    content: tidy(content.replace(/^\ufeff/, '')),
  }))
  const tracker = await readFiles(files, yaml, now)
  checkLimit(LIMITS.importCreatives, 'The tracker', tracker.items.length)
  if (tracker.items.length > 0) return tracker
  throw new PleachError(
    'invalid',
    'The tracker has no tasks, so there is nothing to import. Check that it is the right one.',
  )
}

async function readFiles(files: readonly TrackerFile[], yaml: Yaml, now: number): Promise<Tracker> {
  if (files.some(({ path }) => backlogFolderOf(path)))
    return readBacklog(files, await yaml.reader())

  const [file, another] = files
  const format = file && !another ? formatOfFile(file) : undefined
  if (file && format) return format === 'beads' ? readBeads(file, now) : readTaskMaster(file)
  throw new PleachError(
    'invalid',
    'These files are not one tracker. Give a Beads issues.jsonl, a Task Master tasks.json, or the ' +
      'files of a Backlog.md folder with paths such as "tasks/task-1.md".',
  )
}
