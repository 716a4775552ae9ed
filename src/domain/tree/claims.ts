import type { Scope, WriteScope } from '../commands/scope.js'
import { integer } from '../storage/columns.js'
import { defineTable } from '../storage/table.js'
import { type Creative, creatives } from './creatives.js'
import { saveTree } from './save.js'
import { WorkingSet } from './working-set.js'

/** By actor id: when each holder of a claim last wrote anything. Nobody else has a row. */
export const claimants = defineTable('claimants', {
  columns: { active_at: integer },
  indexes: { activity: ['active_at'] },
})

export const UNASSIGNED = { assignee_id: 0, claimed: false } as const

/** Those who have been silent for so long that their claims count for nothing. */
export async function silentClaimants({ tx, now, services }: Scope): Promise<number[]> {
  const rows = await claimants.find(tx, { index: 'activity', lte: [now - services.claimLapseMs] })
  return rows.map((row) => row.id)
}

/** Gives who has any of the rows now; 0 where nobody does, or the claim has lapsed. */
export async function loadHolders(
  scope: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => number> {
  const silent = rows.some(canLapse) ? await silentClaimants(scope) : []
  return (creative) =>
    canLapse(creative) && silent.includes(creative.assignee_id) ? 0 : creative.assignee_id
}

/** Makes a working copy the caller's. */
export async function claim({ tx, actor, now }: WriteScope, creative: Creative): Promise<void> {
  Object.assign(creative, { assignee_id: actor.id, claimed: true })
  if (!(await claimants.getOne(tx, actor.id)))
    await claimants.insert(tx, [{ id: actor.id, active_at: now }])
}

/** What an actor has that is not finished. */
export function openWorkOf({ tx }: Scope, actorId: number, limit?: number): Promise<Creative[]> {
  return creatives.find(tx, { index: 'work', equal: [actorId, ['waiting', 'workable']], limit })
}

/** Every write keeps its actor's claims alive, but brings back none that had lapsed. */
export async function noteActivity(scope: WriteScope): Promise<void> {
  const { tx, actor, now, services } = scope
  const claimant = await claimants.getOne(tx, actor.id)
  if (!claimant) return

  if (claimant.active_at <= now - services.claimLapseMs) {
    const set = new WorkingSet(scope, 0)
    for (const row of (await openWorkOf(scope, actor.id)).filter(canLapse))
      Object.assign(set.revise(row), UNASSIGNED)
    await saveTree(set)
  }
  const hasWork = (await openWorkOf(scope, actor.id, 1)).length > 0
  await (hasWork
    ? claimants.update(tx, [{ id: actor.id, active_at: now }])
    : claimants.delete(tx, [claimant]))
}

function canLapse(creative: Creative): boolean {
  return creative.claimed && creative.hold === '' && creative.state !== 'closed'
}
