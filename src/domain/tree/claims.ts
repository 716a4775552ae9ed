import {
  type Command,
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
 * By actor id: the time of the last write by each actor who ever had a task. The row outlasts
 * their open tasks, since a closed task can come back with its claim.
 */
export const claimants = defineTable('claimants', {
  columns: {
    /** See `splitTime`, and `SET_ASIDE`. */
    active_at: integer,
    active_rest: integer,
    /** That of the last write which was not routine; 0 if it is not known. */
    wrote_at: integer,
  },
  indexes: { activity: ['active_at'] },
})

type Claimant = RowOf<typeof claimants>

/**
 * The `active_at` of a silent claimant who has nothing left to lapse, so that nobody looks at it
 * until its next write. The two columns still add up to the time of its last.
 */
const SET_ASIDE = -1

export const DEFAULT_CLAIM_LAPSE_MS = 2 * 60 * 60 * 1000

const MINUTE_MS = 60_000

const OPEN = ['waiting', 'workable'] as const

export const UNASSIGNED = { assignee_id: 0, claimed: false } as const

/** Those who have been silent for so long that their claims count for nothing, and may have some. */
export async function silentClaimants(scope: Scope): Promise<Claimant[]> {
  const { tx, now, services } = scope
  // Rounded up, so that a write which is run again asks the same, and a store can have it ready.
  const bound = Math.ceil((now - services.claimLapseMs) / MINUTE_MS) * MINUTE_MS
  const rows = await claimants.find(tx, { index: 'activity', gt: [SET_ASIDE], lte: [bound] })
  return rows.filter((row) => isSilent(scope, row))
}

function claimantsOf({ tx }: Scope, claimed: readonly Creative[]): Promise<Claimant[]> {
  return claimants.get(tx, unique(claimed.map((row) => row.assignee_id)))
}

function silentAmong(scope: Scope, rows: readonly Claimant[]): Set<number> {
  return new Set(rows.filter((row) => isSilent(scope, row)).map(({ id }) => id))
}

function isSilent({ now, services }: Scope, claimant: Claimant): boolean {
  return claimant.active_at + claimant.active_rest <= now - services.claimLapseMs
}

function withBase(
  { id, active_at, active_rest }: Claimant,
  base = active_at + active_rest,
): Omit<Claimant, 'wrote_at'> {
  return { id, active_at: base, active_rest: active_at + active_rest - base }
}

/** Gives who has any of the rows now; 0 where nobody does, or the claim has lapsed. */
export async function loadHolders(
  scope: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => number> {
  const silent = silentAmong(scope, await claimantsOf(scope, rows.filter(canLapse)))
  return (creative) =>
    canLapse(creative) && silent.has(creative.assignee_id) ? 0 : creative.assignee_id
}

/** Makes a working copy the caller's. */
export async function claim(scope: WriteScope, creative: Creative): Promise<void> {
  Object.assign(creative, { assignee_id: scope.actor.id, claimed: true })
  await followWrites(scope, scope.actor.id)
}

/** From now on, the time of the actor's last write is kept. */
export async function followWrites({ tx, now }: WriteScope, actorId: number): Promise<void> {
  if (!(await claimants.getOne(tx, actorId)))
    await claimants.insertLater(tx, [
      { id: actorId, active_at: now, active_rest: 0, wrote_at: now },
    ])
}

/** Known for an actor from when it first has a task. */
export async function lastWriteOf({ tx, actor }: Scope): Promise<number | undefined> {
  const claimant = await claimants.getOne(tx, actor.id)
  return claimant && (claimant.wrote_at || claimant.active_at + claimant.active_rest)
}

/** What an actor has that is not finished. */
export function openTasksOf({ tx }: Scope, actorId: number, limit?: number): Promise<Creative[]> {
  return creatives.find(tx, { index: 'work', equal: [actorId, OPEN], limit })
}

/** Every write keeps its actor's claims alive, but brings back none that had lapsed. */
export async function noteActivity(
  scope: WriteScope,
  command?: Pick<Command, 'routine'>,
): Promise<void> {
  const { tx, actor, now } = scope
  const claimant = await claimants.getOne(tx, actor.id)
  if (!claimant) return

  if (isSilent(scope, claimant)) await release(scope, await claimsOf(scope, [actor.id]))
  const { base, rest } = splitTime(now, claimant.active_at)
  const moved = base !== claimant.active_at && { active_at: base }
  const own = !command?.routine && { wrote_at: now }
  await claimants.update(tx, [{ id: actor.id, active_rest: rest, ...moved, ...own }])
}

/** A claim lapses with no write. Storing that it has is what makes it an event. */
export async function releaseLapsed(outside: OutsideScope): Promise<TickShare> {
  if ((await outside.read(silentClaimants)).length > 0) await outside.write(setAsideSilent)
  return { nextAt: undefined }
}

async function setAsideSilent(scope: WriteScope): Promise<void> {
  const silent = await silentClaimants(scope)
  await release(
    scope,
    await claimsOf(
      scope,
      silent.map(({ id }) => id),
    ),
  )
  await claimants.update(
    scope.tx,
    silent.map((row) => withBase(row, SET_ASIDE)),
  )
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

  const rows = await claimantsOf(set.scope, affected)
  const silent = silentAmong(set.scope, rows)
  for (const row of affected) if (silent.has(row.assignee_id)) Object.assign(row, UNASSIGNED)

  // Claims may last longer here than in the process that set their claimant aside.
  const back = rows.filter(({ id, active_at }) => active_at === SET_ASIDE && !silent.has(id))
  if (back.length > 0)
    await claimants.update(
      set.scope.tx,
      back.map((row) => withBase(row)),
    )
}

/** An attempt has a lease of its own, and may wait for a person for days. */
export function canLapse({ claimed, hold, open_questions, state, attempt_id }: Creative): boolean {
  return claimed && hold === '' && open_questions === 0 && state !== 'closed' && attempt_id === 0
}
