import { quoted } from '../../core/index.js'
import type { HistoryEntry } from './history-entries.js'

const ACTIONS = { created: 'added it', deleted: 'deleted it', undeleted: 'brought it back' }

/** A new place among its siblings is not recorded, and a hidden blocker or parent is not shown. */
export function showsNothing({ action, changes, description_replaced }: HistoryEntry): boolean {
  return action === 'updated' && !changes && !description_replaced
}

/** What an entry's actor did, each in a few words. */
export function deedsOf({
  action,
  actor,
  changes = {},
  description_replaced,
}: HistoryEntry): string[] {
  if (action !== 'updated') return [ACTIONS[action]]

  const deeds = [
    ...(description_replaced ? ['changed the text'] : []),
    ...Object.entries(changes).flatMap(([field, { from, to }]) => deedsIn(field, from, to, actor)),
  ]
  return deeds.length > 0 ? deeds : ['changed it']
}

function deedsIn(field: string, from: unknown, to: unknown, actor: string | null): string[] {
  const value = String(to)
  switch (field) {
    case 'progress':
      return [to === 1 ? 'completed it' : 'reopened it']
    case 'parent_id':
      return [to === null ? 'moved it' : `moved it under #${value}`]
    case 'assignee':
      if (to === null) return [`released it from ${String(from)}`]
      return [to === actor ? 'claimed it' : `assigned it to ${value}`]
    case 'priority':
      return [`set the priority to P${value}`]
    case 'hold':
      return [to ? `put it on hold: ${quoted(value)}` : 'ended the hold']
    case 'note':
      return [to ? 'made it a note' : 'made it a task']
    case 'archived':
      return [to ? 'archived it' : 'unarchived it']
    case 'tags':
      return listDeeds(from, to, (tag) => `the tag ${quoted(tag)}`)
    case 'blocked_by':
      return listDeeds(from, to, (id) => `the blocker #${id}`)
    case 'external_id':
      return [to ? `set the external id to ${quoted(value)}` : 'cleared the external id']
    default:
      return [`changed its ${field}`]
  }
}

function listDeeds(from: unknown, to: unknown, named: (item: string) => string): string[] {
  const [before, after] = [itemsOf(from), itemsOf(to)]
  return [
    ...after.filter((item) => !before.includes(item)).map((item) => `added ${named(item)}`),
    ...before.filter((item) => !after.includes(item)).map((item) => `removed ${named(item)}`),
  ]
}

function itemsOf(list: unknown): string[] {
  return Array.isArray(list) ? list.map(String) : []
}
