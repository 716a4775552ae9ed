import { PleachError, type Reader } from '../../ports/index.js'
import { chainOf, isTrashed, pathUnder } from '../access/index.js'
import { groupBy, type Scope, unique } from '../core/index.js'
import { blockings } from './blockers.js'
import { type Creative, creatives, isLink, linksTo } from './creatives.js'
import { seeIds } from './seen.js'

// Each Creative has two moments: its start, written as -id, and its finish, written as id.
// A dependency can never be met when a moment waits, through others, for itself.

const LONGEST_PATH_SHOWN = 20

/** In rows. Little waits for most tasks, and then the walk to what they wait for never starts. */
const HEAD_START = 4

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
  const { tx } = scope
  if (!(await blockings.first(tx, { index: 'id' }))) return

  // A plain task's finish waits only for its start.
  const checksFinish = change === 'place' && (creative.children > 0 || isLink(creative))
  const circle =
    (await circleThrough(tx, creative, -creative.id)) ??
    (checksFinish ? await circleThrough(tx, creative, creative.id) : undefined)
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

/** Before each step it yields roughly how many rows that step reads. */
type Walk<Result> = AsyncGenerator<number, Result>

/**
 * A circle can be found in either direction, so the two walks take turns and the shorter one
 * decides. At either end of a long chain, one of them is over at once.
 */
async function circleThrough(
  tx: Reader,
  creative: Creative,
  origin: number,
): Promise<number[] | undefined> {
  const later = walkLater(tx, creative, origin)
  const earlier = walkEarlier(tx, origin)

  for (let lead = 0; ;) {
    if (lead <= HEAD_START) {
      const step = await later.next()
      if (step.done && !step.value) return undefined
      // Only the other walk can name the circle.
      lead += step.done ? Infinity : step.value
    } else {
      const step = await earlier.next()
      if (step.done) return step.value
      lead -= step.value
    }
  }
}

/** Goes through all that waits for the origin, and gives whether the origin is among it. */
async function* walkLater(tx: Reader, creative: Creative, origin: number): Walk<boolean> {
  const reached = new Set<number>()
  const reach = (moment: number): boolean => !reached.has(moment) && Boolean(reached.add(moment))

  let starting = origin < 0 ? [creative] : []
  let finishing = [creative]
  while (finishing.length > 0) {
    const finishes = finishing.flatMap(chainOf).filter(reach)
    yield finishing.length + childCount(starting)

    const edges = await blockings.find(tx, { index: 'blocker', equal: [finishes] })
    const links = (await linksTo(tx, finishes)).filter((link) => !isTrashed(link))
    const children = await childrenOf(tx, starting)
    yield edges.length

    const blocked = await creatives.get(tx, unique(edges.map((edge) => edge.creative_id)))
    starting = [...blocked, ...children].filter((row) => !isTrashed(row) && reach(-row.id))
    finishing = [...starting, ...links]
    const isBack =
      origin < 0 ? reached.has(origin) : finishing.some((row) => chainOf(row).includes(origin))
    if (isBack) return true
  }
  return false
}

/** Goes through all that the origin waits for, and gives the shortest circle back to it. */
async function* walkEarlier(tx: Reader, origin: number): Walk<number[] | undefined> {
  const rows = new Map<number, Creative>()
  const cameFrom = new Map<number, number>()

  for (let wave = [origin]; wave.length > 0 && !cameFrom.has(origin);) {
    const missing = unique(wave.map(Math.abs)).filter((id) => !rows.has(id))
    for (const row of await creatives.get(tx, missing)) rows.set(row.id, row)

    const finishing = wave.flatMap((moment) => rows.get(moment) ?? [])
    yield wave.length + childCount(finishing)

    const children = await childrenOf(tx, finishing)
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

function childCount(rows: readonly Creative[]): number {
  return rows.reduce((sum, row) => sum + row.children, 0)
}

function childrenOf(tx: Reader, rows: readonly Creative[]): Promise<Creative[]> {
  const paths = rows.filter((row) => row.children > 0).map(pathUnder)
  return creatives.find(tx, { index: 'path', equal: [paths] })
}
