import { PleachError, type Reader } from '../../ports/index.js'
import { chainOf, isTrashed, pathUnder } from '../access/index.js'
import { groupBy, type Scope, unique } from '../core/index.js'
import { blockings, blocksAnything } from './blockers.js'
import { type Creative, creatives, isLink, linksTo } from './creatives.js'
import { seeIds } from './seen.js'

// Each Creative has two moments: its start, written as -id, and its finish, written as id.
// A dependency can never be met when a moment waits, through others, for itself.

const LONGEST_PATH_SHOWN = 20

/** The moments that have to come before this one. */
export function awaitedBy(
  moment: number,
  creative: Pick<Creative, 'parent_id' | 'origin_id' | 'blocked_by'>,
  childIds: readonly number[],
): number[] {
  const others =
    moment < 0
      ? [-creative.parent_id, ...creative.blocked_by]
      : [-moment, creative.origin_id, ...childIds]
  return others.filter((other) => other !== 0)
}

/** Call it after the change is saved. A new place can close a circle that new blockers cannot. */
export async function refuseDeadlock(
  scope: Scope,
  creative: Creative,
  change: 'blockers' | 'place',
): Promise<void> {
  if (!(await mayBeAwaited(scope.tx, creative))) return

  const circle =
    (await circleThrough(scope.tx, -creative.id)) ??
    (change === 'place' ? await circleThrough(scope.tx, creative.id) : undefined)
  if (!circle) return

  const ids = circle.map(Math.abs).filter((id, at, all) => id !== all[at - 1])
  const seen = await seeIds(scope, ids)
  const path = (ids.length === 1 ? [...ids, ...ids] : ids).map((id) => (seen.has(id) ? id : null))
  const names = path.map((id) => id ?? '(not readable)')
  const shown =
    names.length > LONGEST_PATH_SHOWN
      ? [...names.slice(0, LONGEST_PATH_SHOWN - 2), '…', names.at(-1)]
      : names
  throw new PleachError(
    'conflict',
    `Creative ${creative.id} could never be done: it would wait for itself, in the cycle ${shown.join(' → ')}. ` +
      'A parent waits for its children, and its blockers hold them up too. Take one blocker out.',
    { details: { path: path.slice(0, 1000) } },
  )
}

/** Spares the search for the usual case, such as the newest task at the end of a long chain. */
async function mayBeAwaited(tx: Reader, creative: Creative): Promise<boolean> {
  if (!(await blockings.first(tx, { index: 'id' }))) return false
  if (creative.children > 0 || isLink(creative)) return true

  const chain = chainOf(creative)
  return (await blocksAnything(tx, chain)) || (await linksTo(tx, chain)).length > 0
}

async function circleThrough(tx: Reader, origin: number): Promise<number[] | undefined> {
  const rows = new Map<number, Creative>()
  const cameFrom = new Map<number, number>()

  for (let wave = [origin]; wave.length > 0 && !cameFrom.has(origin);) {
    const missing = unique(wave.map(Math.abs)).filter((id) => !rows.has(id))
    for (const row of await creatives.get(tx, missing)) rows.set(row.id, row)

    const parents = wave
      .flatMap((moment) => rows.get(moment) ?? [])
      .filter((row) => row.children > 0)
    const children = await creatives.find(tx, { index: 'path', equal: [parents.map(pathUnder)] })
    for (const row of children) rows.set(row.id, row)
    const byParent = groupBy(children, (row) => row.parent_id)

    wave = wave.flatMap((moment) => {
      const row = rows.get(Math.abs(moment))
      if (!row || isTrashed(row)) return []
      const childIds = byParent.get(row.id)?.map(({ id }) => id) ?? []
      const fresh = awaitedBy(moment, row, childIds).filter((next) => !cameFrom.has(next))
      for (const next of fresh) cameFrom.set(next, moment)
      return fresh
    })
  }
  if (!cameFrom.has(origin)) return undefined

  const circle = [origin]
  for (let at = cameFrom.get(origin); at !== undefined && at !== origin; at = cameFrom.get(at))
    circle.push(at)
  return [origin, ...circle.reverse()]
}
