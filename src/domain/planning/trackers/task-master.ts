import { PleachError } from '../../../ports/index.js'
import { checkLimit, isRecord, LIMITS, quoted } from '../../core/index.js'
import { Findings } from '../import/findings.js'
import type { Item, Reference, Tracker, TrackerFile } from './item.js'
import { readJsonFile } from './json-file.js'
import {
  bodyOf,
  type Fields,
  lineOf,
  listOf,
  priorityOf,
  stateOf,
  textsOf,
  timeOf,
  unmapped,
  without,
} from './values.js'

/** The tag that a file from before there were tags is given when Task Master upgrades it. */
const FIRST_TAG = 'master'
const PROSE = ['details', 'testStrategy']
const MAPPED = ['id', 'title', 'description', 'status', 'subtasks', 'parentId', 'parentTaskId']

/** The task that some subtasks are in. */
interface Above extends Reference {
  readonly depth: number
  readonly priority?: number
}

export function readTaskMaster(file: TrackerFile): Tracker {
  const findings = new Findings()
  const tags = tagsOf(file, findings)
  const items = tags.flatMap(([tag, { tasks, metadata }]) => {
    const inTag = readTag(file.path, tag, listOf(tasks), findings)
    if (tags.length === 1) return inTag

    const group = groupOf(tag, isRecord(metadata) ? metadata : {})
    return [
      group,
      ...inTag.map((item) => (item.parents.length > 0 ? item : { ...item, parents: [group] })),
    ]
  })
  return { format: 'taskmaster', items, findings }
}

/** Those that have tasks. */
function tagsOf(file: TrackerFile, findings: Findings): [string, Fields][] {
  const json = readJsonFile(file)
  const root = isRecord(json) ? json : {}
  const entries: [string, unknown][] = Array.isArray(root.tasks)
    ? [
        [FIRST_TAG, root],
        ...Object.entries(root).filter(([tag, value]) => tag !== FIRST_TAG && isTag(value)),
      ]
    : Object.entries(root)
  if (!entries.some(([, value]) => isTag(value)))
    throw new PleachError(
      'invalid',
      `${file.path} has no list named "tasks". Give Task Master's tasks.json.`,
    )

  return entries.flatMap(([tag, value]): [string, Fields][] => {
    if (isTag(value) && value.tasks.length > 0) return [[lineOf(tag), value]]
    findings.add('skipped', `${quoted(tag)}, which has no tasks`)
    return []
  })
}

function isTag(value: unknown): value is Fields & { tasks: unknown[] } {
  return isRecord(value) && Array.isArray(value.tasks)
}

function readTag(path: string, tag: string, roots: readonly unknown[], findings: Findings): Item[] {
  const items: Item[] = []
  const uses = new Map<string, number>()
  const reference = (id: string): Reference => ({ key: `${tag}/${id}`, id })

  const read = (entries: readonly unknown[], above?: Above): void => {
    const depth = (above?.depth ?? 0) + 1
    const address = (id: string) => (above && !id.includes('.') ? `${above.id}.${id}` : id)
    const tasks = entries.map((entry, at) => {
      const written = typeof entry === 'string' && above ? { id: at + 1, title: entry } : entry
      const task: Fields = isRecord(written) ? written : {}
      if (lineOf(task.id) !== '') return { task, id: address(lineOf(task.id)) }
      const place = above ? `task ${above.id}` : `the tag ${quoted(tag)}`
      throw new PleachError(
        'invalid',
        `Entry ${at + 1} of ${place} in ${path} has no id. Nothing was imported: give it one.`,
      )
    })
    const siblings = new Set(tasks.map(({ id }) => id))

    for (const { task, id } of tasks) {
      checkLimit(LIMITS.depth, path, depth)
      const use = (uses.get(id) ?? 0) + 1
      uses.set(id, use)
      if (use > 1) findings.add('repeated_id', `${id}, of which each is kept`)

      const key = reference(id).key + (use > 1 ? `#${use}` : '')
      const priority = priorityOf(task.priority) ?? above?.priority
      const blockers = textsOf(task.dependencies).map((other) =>
        siblings.has(address(other)) && address(other) !== id ? address(other) : other,
      )
      const fields = { 'Task Master id': id, ...unmapped(task, MAPPED), dependencies: blockers }
      items.push({
        key,
        id,
        title: lineOf(task.title),
        body: bodyOf(task.description, fields, PROSE),
        ...stateOf(task.status),
        priority,
        labels: [...textsOf(task.tags), ...textsOf(task.labels)],
        assignees: textsOf(task.assignee),
        createdAt: timeOf(task.createdAt),
        parents: above ? [above] : [],
        blockers: blockers.map(reference),
        mentions: [],
        comments: [],
      })
      read(listOf(task.subtasks), { key, id, depth, priority })
    }
  }
  read(roots)
  return items
}

function groupOf(tag: string, metadata: Fields): Item {
  return {
    key: `${tag}/`,
    id: tag,
    title: tag,
    body: bodyOf(metadata.description, without(metadata, ['description'])),
    state: 'open',
    labels: [],
    assignees: [],
    createdAt: timeOf(metadata.created),
    parents: [],
    blockers: [],
    mentions: [],
    comments: [],
    isGroup: true,
  }
}
