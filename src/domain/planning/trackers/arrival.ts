import { actors, isGuest, isKnownTo, loadAccessOf } from '../../access/index.js'
import { checkLimit, foldText, groupBy, LIMITS, unique, type WriteScope } from '../../core/index.js'
import { addMessages, PUBLIC } from '../../topics/index.js'
import { contentAt, type Creative, type WorkingSet } from '../../tree/index.js'
import type { Findings } from '../import/findings.js'
import { possibleWaits } from '../import/possible-waits.js'
import { type Format, type Item, TRACKER_NAMES } from './item.js'
import { commentPrint, type Known, newComments, trackerItems } from './known.js'

/** An item with its Creative, which is new unless the item is known. */
export interface Arrival {
  readonly item: Item
  readonly row: Creative
  readonly known?: Known
  readonly ownWork?: Creative
}

/** Between two items that came in before, blockers stay as people have left them. */
export async function linkBlockers(
  set: WorkingSet,
  arrivals: readonly Arrival[],
  findings: Findings,
): Promise<void> {
  const byKey = new Map(arrivals.map((arrival) => [arrival.item.key, arrival]))
  const waits = arrivals.flatMap((from) =>
    unique(from.item.blockers.flatMap(({ key }) => byKey.get(key) ?? []))
      .filter((to) => !(from.known && to.known) && !to.row.note)
      .map((to) => ({ from, to, waiter: from.row, blocker: to.row })),
  )

  const possible = new Set(await possibleWaits(set, waits))
  for (const wait of waits) {
    if (!possible.has(wait))
      findings.add('impossible_blocker', `${wait.from.item.id} → ${wait.to.item.id}`)
  }
  for (const [{ item, row, known }, own] of groupBy(possible, (wait) => wait.from)) {
    const waiter = known ? set.revise(contentAt(known.seen, 'write')) : row
    waiter.blocked_by = [...waiter.blocked_by, ...own.map(({ blocker }) => blocker.id)]
    checkLimit(LIMITS.blockers, `Item ${item.id}`, waiter.blocked_by.length)
  }
}

/** Gives each new Creative the first of its assignees who is here, by name or email, and may read it. */
export async function matchAssignees(
  { tx, actor }: WriteScope,
  arrivals: readonly Arrival[],
  findings: Findings,
): Promise<void> {
  const assigned = arrivals.filter(({ item, known }) => !known && item.assignees.length > 0)
  const keyOf = (name: string) => foldText(name.replace(/^@/, ''))
  const keys = unique(assigned.flatMap(({ item }) => item.assignees.map(keyOf))).filter(Boolean)
  const found = await Promise.all([
    actors.find(tx, { index: 'name', equal: [keys] }),
    actors.find(tx, { index: 'email', equal: [keys] }),
  ])
  const here = found.flat().filter((other) => isKnownTo(actor, other))
  const byEmail = here.filter((other) => !isGuest(actor) || other.id === actor.id)
  const byName = new Map([
    ...byEmail.map((other) => [other.email_key, other] as const),
    ...here.map((other) => [other.name_key, other] as const),
  ])
  byName.delete('')
  const access = await loadAccessOf(
    tx,
    assigned.map(({ row }) => row),
    here,
  )

  const unknown = new Set<string>()
  for (const { item, row, ownWork } of assigned) {
    for (const name of item.assignees) {
      const match = byName.get(keyOf(name))
      if (match && access.allows(match, row, 'read')) row.assignee_id ||= match.id
      else unknown.add(name)
    }
    if (ownWork) ownWork.assignee_id = row.assignee_id
  }
  for (const name of unknown) findings.add('unknown_assignee', name)
}

/** As the caller's messages, since nobody may speak as another. Returns how many there were. */
export async function postComments(
  { tx, actor, now }: WriteScope,
  arrivals: readonly Arrival[],
  format: Format,
): Promise<number> {
  const drafts = arrivals.flatMap(({ item, row, known }) =>
    newComments(item, known).map(({ author, text, createdAt = now }) => {
      if (known) contentAt(known.seen, 'feedback')
      const content = `${author || 'Someone'} wrote in ${TRACKER_NAMES[format]}:\n\n${text}`
      checkLimit(LIMITS.text, `A comment on ${item.id}`, content.length)
      return {
        topic_id: row.id,
        author_id: actor.id,
        content,
        created_at: createdAt,
        audiences: [PUBLIC],
      }
    }),
  )
  await addMessages(tx, drafts)
  return drafts.length
}

export async function remember(
  { tx }: WriteScope,
  arrivals: readonly Arrival[],
  place: { parent_id: number; format: Format },
): Promise<void> {
  const added = []
  const changed = []
  for (const { item, row, known } of arrivals) {
    const comments = newComments(item, known).map(commentPrint)
    if (!known) added.push({ id: row.id, ...place, key: item.key, title: item.title, comments })
    else if (comments.length > 0)
      changed.push({ id: row.id, comments: [...known.comments, ...comments] })
  }
  await trackerItems.insert(tx, added)
  await trackerItems.update(tx, changed)
}
