import type { Reader } from '../../ports/index.js'
import { loadAccess, TOP_PATH, TRASH } from '../access/index.js'
import { type Consequence, consequence, type Departure, type WriteScope } from '../core/index.js'
import { openTasksOf, UNASSIGNED } from './claims.js'
import { type Creative, creatives, descendantsOf } from './creatives.js'
import { saveTree } from './save.js'
import { WorkingSet } from './working-set.js'

export async function rootsOwnedBy(tx: Reader, actorId: number): Promise<Creative[]> {
  const tops = await creatives.find(tx, { index: 'owner', equal: [actorId, 0] })
  return tops.filter(({ path }) => path === TOP_PATH).sort((a, b) => a.position - b.position)
}

/** What is owned comes first, since it decides which of the tasks the successor may read. */
export async function handOverTree(
  scope: WriteScope,
  departure: Departure,
): Promise<Consequence[]> {
  const inbox = await creatives.getKnown(scope.tx, departure.leaver.inbox_id)
  return [
    ...(await handOverOwned(scope, departure)),
    ...(await handOverTasks(scope, departure)),
    consequence('kept', {
      what: 'inbox',
      noun: 'inbox',
      labels: inbox.children > 0 ? labelsOf([inbox]) : [],
      remark: 'which is private, with what is under it',
    }),
  ]
}

async function handOverOwned(
  { tx }: WriteScope,
  { leaver, successor }: Departure,
): Promise<Consequence[]> {
  const giveAway = (rows: readonly Creative[]) =>
    creatives.update(
      tx,
      rows.map(({ id }) => ({ id, owner_id: successor.id })),
    )

  const roots = await rootsOwnedBy(tx, leaver.id)
  for (const root of roots) await giveAway([root, ...(await descendantsOf(tx, root))])

  // `0` is the character after `/`. What was deleted from an inbox lies outside these bounds.
  const trash = await creatives.find(tx, { index: 'path', gte: [`${TRASH}/`], lt: [`${TRASH}0`] })
  const deleted = trash.filter((row) => row.owner_id === leaver.id)
  await giveAway(deleted)

  return [
    consequence('handed_over', { what: 'roots', noun: 'root', labels: labelsOf(roots) }),
    consequence('handed_over', {
      what: 'trash',
      noun: 'deleted Creative',
      labels: labelsOf(deleted),
    }),
  ]
}

async function handOverTasks(
  scope: WriteScope,
  { leaver, successor }: Departure,
): Promise<Consequence[]> {
  const open = await openTasksOf(scope, leaver.id)
  const access = await loadAccess(scope.tx, open, successor)
  const claimed = open.filter((task) => task.claimed)
  const assigned = open.filter((task) => !task.claimed)
  const handed = assigned.filter((task) => access.allows(successor, task, 'read'))
  const hidden = assigned.filter((task) => !access.allows(successor, task, 'read'))

  const set = new WorkingSet(scope)
  for (const task of [...claimed, ...hidden]) Object.assign(set.revise(task), UNASSIGNED)
  for (const task of handed) set.revise(task).assignee_id = successor.id
  await saveTree(set)

  return [
    consequence('handed_over', { what: 'tasks', noun: 'open task', labels: labelsOf(handed) }),
    consequence('ended', { what: 'claims', noun: 'claim', labels: labelsOf(claimed) }),
    consequence('ended', {
      what: 'assignments',
      noun: 'assignment',
      labels: labelsOf(hidden),
      remark: `where ${successor.name} may not read`,
    }),
  ]
}

function labelsOf(rows: readonly Creative[]): string[] {
  return rows.map(({ id }) => `#${id}`)
}
