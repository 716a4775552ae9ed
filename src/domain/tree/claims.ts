import {
  type Growth,
  defineTable,
  integer,
  type OutsideScope,
  type RowOf,
  type Scope,
  splitTime,
  type TickShare,
  unique,
  type WriteScope,
} from '../core/index.js'
import { type Creative, creatives } from './creatives.js'
import type { WorkingSet } from './working-set.js'

/**
 * By actor id: the time of the last write by each actor who ever claimed a task. The row outlasts
 * their open tasks, since a closed task can come back with its claim.
 */
export const claimants = defineTable('claimants', {
  /** See `splitTime`. */
  columns: { active_at: integer, active_rest: integer },
  indexes: { activity: ['active_at'] },
})

export const DEFAULT_CLAIM_LAPSE_MS = 2 * 60 * 60 * 1000

const MINUTE_MS = 60_000

const OPEN = ['waiting', 'workable'] as const

export const UNASSIGNED = { assignee_id: 0, claimed: false } as const

/** Those who have been silent for so long that their claims count for nothing. */
export async function silentClaimants(scope: Scope): Promise<number[]> {
  const { tx, now, services } = scope
  // Rounded up, so that a write which is run again asks the same, and a store can have it ready.
  const bound = Math.ceil((now - services.claimLapseMs) / MINUTE_MS) * MINUTE_MS
  const rows = await claimants.find(tx, { index: 'activity', lte: [bound] })
  return rows.filter((row) => isSilent(scope, row)).map((row) => row.id)
}

async function silentAmong(scope: Scope, claimed: readonly Creative[]): Promise<Set<number>> {
  const rows = await claimants.get(scope.tx, unique(claimed.map((row) => row.assignee_id)))
  return new Set(rows.filter((row) => isSilent(scope, row)).map(({ id }) => id))
}

function isSilent({ now, services }: Scope, claimant: RowOf<typeof claimants>): boolean {
  return claimant.active_at + claimant.active_rest <= now - services.claimLapseMs
}

/** Gives who has any of the rows now; 0 where nobody does, or the claim has lapsed. */
export async function loadHolders(
  scope: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => number> {
  const silent = await silentAmong(scope, rows.filter(canLapse))
  return (creative) =>
    canLapse(creative) && silent.has(creative.assignee_id) ? 0 : creative.assignee_id
}

/** Makes a working copy the caller's. */
export async function claim({ tx, actor, now }: WriteScope, creative: Creative): Promise<void> {
  Object.assign(creative, { assignee_id: actor.id, claimed: true })
  if (!(await claimants.getOne(tx, actor.id)))
    await claimants.insertLater(tx, [{ id: actor.id, active_at: now, active_rest: 0 }])
}

/** What an actor has that is not finished. */
export function openTasksOf({ tx }: Scope, actorId: number, limit?: number): Promise<Creative[]> {
  return creatives.find(tx, { index: 'work', equal: [actorId, OPEN], limit })
}

/** Every write keeps its actor's claims alive, but brings back none that had lapsed. */
export async function noteActivity(scope: WriteScope): Promise<void> {
  const { tx, actor, now } = scope
  const claimant = await claimants.getOne(tx, actor.id)
  if (!claimant) return

  if (isSilent(scope, claimant)) await release(scope, await claimsOf(scope, [actor.id]))
  const { base, rest } = splitTime(now, claimant.active_at)
  const moved = base !== claimant.active_at && { active_at: base }
  await claimants.update(tx, [{ id: actor.id, active_rest: rest, ...moved }])
}

/** A claim lapses with no write. Storing that it has is what makes it an event. */
export async function releaseLapsed(outside: OutsideScope): Promise<TickShare> {
  if ((await outside.read(lapsedClaims)).length > 0)
    await outside.write(async (scope) => release(scope, await lapsedClaims(scope)))
  return { nextAt: undefined }
}

export async function lapsedClaims(scope: Scope): Promise<Creative[]> {
  return claimsOf(scope, await silentClaimants(scope))
}

async function claimsOf({ tx }: Scope, actorIds: readonly number[]): Promise<Creative[]> {
  return (await creatives.find(tx, { index: 'work', equal: [actorIds, OPEN] })).filter(canLapse)
}

/** No new version: readers have seen these as unassigned ever since they lapsed. */
function release({ tx }: WriteScope, lapsed: readonly Creative[]): Promise<void> {
  return creatives.update(
    tx,
    lapsed.map(({ id }) => ({ id, ...UNASSIGNED })),
  )
}

/**
 * A hold or a finish keeps a claim from lapsing, but must not bring back one that had. When that
 * ends, the claim of a silent actor lapses at once.
 */
export async function settleClaims(set: WorkingSet): Promise<void> {
  const affected = set.all().filter((row) => {
    const before = set.before(row)
    return before?.claimed && row.claimed && canLapse(before) !== canLapse(row)
  })
  if (affected.length === 0) return

  const silent = await silentAmong(set.scope, affected)
  for (const row of affected) if (silent.has(row.assignee_id)) Object.assign(row, UNASSIGNED)
}

function canLapse(creative: Creative): boolean {
  return creative.claimed && creative.hold === '' && creative.state !== 'closed'
}

export const WITH_SILENT_CLAIMANTS: Growth = {
  with: 'workspace',
  in: ['claimants.activity', 'creatives.work'],
  why: 'It looks for lapsed claims of each actor who once claimed a task and has since been silent.',
}
