import type { AttemptName } from './git.js'

// The names are part of the port, since a later attempt is told the branch of an earlier one.

export function keyOf({ task, attempt, began }: AttemptName): string {
  return `task-${task}-${attempt}-${began.toString(36)}`
}

export function nameIn(key: string): AttemptName | undefined {
  const [, task, attempt, began] = /^task-(\d+)-(\d+)-([0-9a-z]+)$/.exec(key) ?? []
  if (began === undefined) return undefined
  return { task: Number(task), attempt: Number(attempt), began: parseInt(began, 36) }
}

export function branchOf(name: AttemptName): string {
  return `pleach/${keyOf(name)}`
}
