import { foldText } from '../../core/index.js'
import { Findings } from '../import/findings.js'
import { readTaskFile, type ReadYaml, type TaskFile } from './backlog-file.js'
import { readProject } from './backlog-project.js'
import { BACKLOG_FOLDERS, backlogFolderOf } from './formats.js'
import type { Item, Reference, Tracker, TrackerFile } from './item.js'
import { bodyOf, broken, lineOf, priorityOf, stateOf, textsOf, timeOf, unmapped } from './values.js'

const MAPPED = ['id', 'title', 'status', 'labels', 'ordinal']

interface Task extends TaskFile {
  readonly id: string
  readonly key: string
  readonly folder: string
}

export function readBacklog(files: readonly TrackerFile[], readYaml: ReadYaml): Tracker {
  const findings = new Findings()
  const { statuses, milestoneTitle, taskFiles } = readProject(files, readYaml)
  const tasks = readTasks(taskFiles, readYaml, findings)

  const keys = new Map<string, string>()
  for (const { id, key } of tasks) {
    if (keys.has(plainId(id))) findings.add('repeated_id', `${id}, of which each is kept`)
    else keys.set(plainId(id), key)
  }
  // A project that took a prefix of its own still has `task-7` among its references.
  for (const { id, key, folder } of tasks) {
    const old = plainId(id.replace(/^\D+/, ''))
    if (!keys.has(old) && !folder.endsWith('drafts')) keys.set(old, key)
  }
  const reference = (id: string): Reference => ({ key: keys.get(plainId(id)) ?? '', id })

  const items = tasks.sort(inBoardOrder).map((task): Item => {
    const { id, key, fields, text, comments } = task
    const state = stateIn(task, statuses)
    if (state.state === 'open' && state.stateTag && columnOf(fields.status, statuses) === -1)
      findings.add('unknown_status', `${id}: ${lineOf(fields.status)}`)
    return {
      key,
      id,
      title: lineOf(fields.title),
      body: bodyOf(text, { 'Backlog id': id, ...unmapped(fields, MAPPED) }),
      ...state,
      priority: priorityOf(fields.priority),
      labels: [...textsOf(fields.labels), ...textsOf(fields.milestone).map(milestoneTitle)],
      assignees: textsOf(fields.assignee),
      createdAt: timeOf(fields.created_date),
      parents: textsOf(fields.parent_task_id).map(reference),
      blockers: textsOf(fields.dependencies).map(reference),
      mentions: [],
      comments,
    }
  })
  return { format: 'backlog', items, findings }
}

function readTasks(files: readonly TrackerFile[], readYaml: ReadYaml, findings: Findings): Task[] {
  const rank = ({ path }: TrackerFile) => BACKLOG_FOLDERS.indexOf(backlogFolderOf(path) ?? '')
  const uses = new Map<string, number>()

  return files
    .toSorted((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1))
    .flatMap((file) => {
      const folder = backlogFolderOf(file.path)
      const task = folder === undefined ? undefined : readTaskFile(file, readYaml)
      if (folder === undefined || !task) {
        findings.add('skipped', file.path)
        return []
      }

      const id = lineOf(task.fields.id)
      if (id === '') throw broken(file.path, 1, 'opens front matter that has no id')
      // An archived task's id is given out again, and a task moves between folders.
      const identity = `${plainId(id)}@${timeOf(task.fields.created_date) ?? ''}`
      const use = (uses.get(identity) ?? 0) + 1
      uses.set(identity, use)
      return { ...task, id, folder, key: use > 1 ? `${identity}#${use}` : identity }
    })
}

function stateIn(
  { folder, fields }: Task,
  statuses: readonly string[],
): Pick<Item, 'state' | 'stateTag'> {
  const named = stateOf(fields.status)
  const column = columnOf(fields.status, statuses)
  if (folder.startsWith('archive')) return { ...named, state: 'cancelled' }
  if (folder === 'drafts') return { state: 'held', stateTag: 'draft' }
  if (named.state === 'cancelled') return named
  if (column >= 0 && column === statuses.length - 1 && named.state !== 'held')
    return { state: 'done' }
  if (folder === 'completed') return { ...named, state: 'done' }
  return column === 0 && named.state === 'open' ? { state: 'open' } : named
}

function columnOf(status: unknown, statuses: readonly string[]): number {
  return statuses.map(foldText).indexOf(foldText(lineOf(status)))
}

/** `TASK-007.01`, `task-7.1` and `7.1` are one id. */
function plainId(id: string): string {
  return foldText(id)
    .replace(/^(?=\d)/, 'task-')
    .replace(/(?<!\d)0+(?=\d)/g, '')
}

function inBoardOrder(a: Task, b: Task): number {
  const ordinal = ({ fields }: Task) => Number.parseFloat(lineOf(fields.ordinal))
  const place = (task: Task) => (Number.isFinite(ordinal(task)) ? ordinal(task) : Number.MAX_VALUE)
  const padded = ({ id }: Task) => plainId(id).replace(/\d+/g, (digits) => digits.padStart(12, '0'))
  return place(a) - place(b) || Number(padded(a) > padded(b)) - Number(padded(a) < padded(b))
}
