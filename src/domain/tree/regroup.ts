import { allows, pathUnder } from '../access/index.js'
import { groupBy } from '../core/index.js'
import { type Creative, creatives } from './creatives.js'
import {
  compareRanks,
  formerPlaces,
  isSameSpot,
  rememberPlaces,
  straysOf,
  Trails,
} from './former-places.js'
import { makeRoom } from './positions.js'
import { see } from './seen.js'
import type { WorkingSet } from './working-set.js'

/**
 * Puts a trashed Creative under its home, with the trashed rows that come along, and gathers under
 * them what stood there before. Returns the working copies of all that then lies below it.
 */
export async function regroup(
  set: WorkingSet,
  top: Creative,
  along: readonly Creative[],
  home: Creative | undefined,
): Promise<Creative[]> {
  const returning = [top, ...along]
  const strays = await straysOf(set.tx, returning)
  const gathered = (await see(set.scope, strays))
    .filter(
      ({ node, nodeLevel }) => node.parent_id === (home?.id ?? 0) && allows(nodeLevel, 'write'),
    )
    .map(({ node }) => node)

  const below = [...along, ...gathered].map((row) => set.edit(row))
  for (const stray of gathered) for (const row of await set.loadDescendants(stray)) below.push(row)

  const stored = [top, ...strays, ...below.map((row) => set.before(row) ?? row)]
  const trails = await new Trails(set.tx).load(stored)
  const position = await positionAt(set, home, top, trails, gathered)
  const restored = Object.assign(set.revise(top), {
    parent_id: home?.id ?? 0,
    path: pathUnder(home),
    owner_id: home?.owner_id ?? top.owner_id,
    position,
  })
  for (const row of along) set.revise(row)

  const back = new Set(returning.map(({ id }) => id))
  const homeOf = (row: Creative) => trails.homeOf(row, back)
  arrange(set, restored, below, homeOf)
  await rememberPlaces(set)

  // A former place is spent once its row is back in it, or has been left behind.
  const isSpent = (row: Creative) =>
    isSameSpot(trails.spotOf(row), row) || (homeOf(row).home?.id ?? 0) !== row.parent_id
  const placed = new Set([restored, ...below, ...strays.map((row) => set.edit(row))])
  await formerPlaces.delete(set.tx, [...placed].filter(isSpent))
  return below
}

/** Gives each row its former parent if that is among them, and the path that follows. */
function arrange(
  set: WorkingSet,
  top: Creative,
  below: readonly Creative[],
  homeOf: Trails['homeOf'],
): void {
  const inside = new Set([top, ...below].map(({ id }) => id))
  const grown = new Set<number>()
  for (const row of below) {
    const parentId = homeOf(row).home?.id ?? 0
    if (parentId === row.parent_id || !inside.has(parentId)) continue
    set.revise(row).parent_id = parentId
    grown.add(parentId)
  }

  // A loop over a growing list: each parent comes before its children.
  const childrenOf = groupBy(below, (row) => row.parent_id)
  const topDown = [top]
  for (const parent of topDown) {
    const children = childrenOf.get(parent.id) ?? []
    if (grown.has(parent.id)) lineUp(children.map((row) => ({ row, rank: homeOf(row).rank })))
    for (const child of children)
      topDown.push(Object.assign(child, { path: pathUnder(parent), owner_id: parent.owner_id }))
  }
}

function lineUp(siblings: { row: Creative; rank: number[] }[]): void {
  let last = -Infinity
  for (const { row, rank } of siblings.sort((a, b) => compareRanks(a.rank, b.rank))) {
    last = Math.max(rank[0] ?? 0, last + 1)
    row.position = last
  }
}

/** A position between the siblings that stood before it and those that stood after. */
async function positionAt(
  set: WorkingSet,
  home: Creative | undefined,
  row: Creative,
  trails: Trails,
  leaving: readonly Creative[],
): Promise<number> {
  const { rank } = trails.homeOf(row)
  const [former = 0] = rank
  const path = pathUnder(home)
  const gone = new Set(leaving.map(({ id }) => id))

  // They are nearly always next to its former position, so the search widens from there.
  for (let limit = 8; ; limit *= 8) {
    const near = { index: 'path', equal: [path], limit } as const
    const earlier = await creatives.find(set.tx, { ...near, lt: [former], descending: true })
    const later = await creatives.find(set.tx, { ...near, gte: [former] })
    const siblings = [...earlier.toReversed(), ...later].filter(({ id }) => !gone.has(id))
    await trails.load(siblings)

    const next = siblings.findIndex((one) => compareRanks(trails.homeOf(one).rank, rank) >= 0)
    const before = siblings[next]
    const after = before ? siblings[next - 1] : siblings.at(-1)
    if ((!after && earlier.length === limit) || (!before && later.length === limit)) continue

    const fits = (after?.position ?? -Infinity) < former && former < (before?.position ?? Infinity)
    const [position = former] = fits ? [] : await makeRoom(set, path, { before }, 1)
    return position
  }
}
