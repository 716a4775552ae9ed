import { chainOf, isTrashed, pathUnder } from '../../access/index.js'
import { byId, groupBy, unique } from '../../core/index.js'
import { awaitedBy, type Creative, creatives, isLink, type WorkingSet } from '../../tree/index.js'
import { componentsOf } from './components.js'

export interface Wait {
  readonly waiter: Creative
  readonly blocker: Creative
}

/** Those of the waits that can all be met together, found in one pass. Call it before the save. */
export async function possibleWaits<W extends Wait>(
  set: WorkingSet,
  waits: readonly W[],
): Promise<W[]> {
  const apart = waits.filter(
    ({ waiter, blocker }) =>
      !chainOf(waiter).includes(blocker.id) && !chainOf(blocker).includes(waiter.id),
  )
  const added = byId(set.all().filter((row) => !set.before(row)))
  return outsideCircles(apart, await momentsFrom(set, added, apart), added)
}

/** Those that close no circle among the moments, which the waits are already part of. */
export function outsideCircles<W extends Wait>(
  waits: readonly W[],
  moments: ReadonlyMap<number, readonly number[]>,
  added: ReadonlyMap<number, Creative>,
): W[] {
  const components = componentsOf(moments)
  const isFree = (row: Creative | undefined) => row?.blocked_by.length === 0 && !isLink(row)
  const withTies = new Set(
    Array.from(components)
      .filter(([moment]) => !isFree(added.get(Math.abs(moment))))
      .map(([, name]) => name),
  )

  // New ids follow the order of the tree, so waits for lower ones alone can close no circle.
  return waits.filter(({ waiter, blocker }) => {
    const component = components.get(blocker.id) ?? 0
    if (component !== components.get(-waiter.id)) return true
    return !withTies.has(component) && blocker.id < waiter.id
  })
}

/**
 * What each moment (a start or a finish) would wait for, as far as the waits lead through new and
 * stored Creatives.
 */
async function momentsFrom(
  { tx }: WorkingSet,
  added: ReadonlyMap<number, Creative>,
  waits: readonly Wait[],
): Promise<Map<number, number[]>> {
  const rows = new Map(added)
  const addedUnder = groupBy(added.values(), (row) => row.parent_id)
  const waitsAt = groupBy(waits, ({ waiter }) => -waiter.id)
  const edges = new Map<number, number[]>()

  for (let wave = [...waitsAt.keys()]; wave.length > 0;) {
    const missing = unique(wave.map(Math.abs)).filter((id) => !rows.has(id))
    for (const row of await creatives.get(tx, missing)) rows.set(row.id, row)
    const parents = wave
      .flatMap((moment) => rows.get(moment) ?? [])
      .filter((row) => row.children > 0)
    const stored = await creatives.find(tx, { index: 'path', equal: [parents.map(pathUnder)] })
    const storedUnder = groupBy(stored, (row) => row.parent_id)

    const reached = wave.flatMap((moment) => {
      const row = rows.get(Math.abs(moment))
      const children = [...(storedUnder.get(moment) ?? []), ...(addedUnder.get(moment) ?? [])]
      const childIds = children.map(({ id }) => id)
      const awaited = [
        ...(row && !isTrashed(row) ? awaitedBy(moment, row, childIds) : []),
        ...(waitsAt.get(moment) ?? []).map(({ blocker }) => blocker.id),
      ]
      edges.set(moment, awaited)
      return awaited
    })
    wave = unique(reached).filter((moment) => !edges.has(moment))
  }
  return edges
}
