import type { Reader, Writer } from '../../ports/index.js'
import { isTrashed } from '../access/index.js'
import { byId, defineTable, integer, unique } from '../core/index.js'
import { type Creative, creatives } from './creatives.js'
import type { WorkingSet } from './working-set.js'

/**
 * By the id of a Creative that a delete took away or shifted: where it stood before the first such
 * delete. Together they give the tree as it would be with nothing deleted, which is why undeletes
 * can come in any order.
 */
export const formerPlaces = defineTable('former_places', {
  columns: { parent_id: integer, position: integer },
  indexes: { parent: ['parent_id'] },
})

export type Spot = Pick<Creative, 'parent_id' | 'position'>

export function isSameSpot(a: Spot, b: Spot): boolean {
  return a.parent_id === b.parent_id && a.position === b.position
}

/** Call it once a delete or an undelete has placed its rows. */
export async function rememberPlaces(set: WorkingSet): Promise<void> {
  const left = set.all().flatMap((row) => {
    const before = set.before(row)
    return before && (isTrashed(row) || !isSameSpot(before, row)) ? before : []
  })
  const ids = left.map(({ id }) => id)
  const known = byId(await formerPlaces.get(set.tx, ids))
  await formerPlaces.insert(
    set.tx,
    left
      .filter(({ id }) => !known.has(id))
      .map(({ id, parent_id, position }) => ({ id, parent_id, position })),
  )
}

/** What someone has moved stays where they put it. A reorder does not cut it off a deleted parent. */
export async function forgetPlace(tx: Writer, moved: Creative, parentId: number): Promise<void> {
  const former = await formerPlaces.getOne(tx, moved.id)
  if (former && (moved.parent_id !== parentId || former.parent_id === parentId))
    await formerPlaces.delete(tx, [former])
}

/** The Creatives in the tree that stood under these trashed ones, or under others in between. */
export async function straysOf(tx: Reader, trashed: readonly Creative[]): Promise<Creative[]> {
  const met = new Set(trashed.map(({ id }) => id))
  const strays: Creative[] = []

  for (let wave = [...met]; wave.length > 0;) {
    const places = await formerPlaces.find(tx, { index: 'parent', equal: [wave] })
    const ids = places.map(({ id }) => id).filter((id) => !met.has(id))
    wave = []
    for (const row of await creatives.get(tx, ids)) {
      met.add(row.id)
      if (isTrashed(row)) wave.push(row.id)
      else strays.push(row)
    }
  }
  return strays
}

/** The ways from some stored Creatives up through their deleted parents to the tree. */
export class Trails {
  private readonly spots = new Map<number, Spot>()
  private readonly parents = new Map<number, Creative>()

  constructor(private readonly tx: Reader) {}

  async load(rows: readonly Creative[]): Promise<this> {
    const isNew = ({ id }: Creative) => !this.spots.has(id)

    for (let wave = rows.filter(isNew); wave.length > 0;) {
      const ids = wave.map(({ id }) => id)
      const former = byId(await formerPlaces.get(this.tx, ids))
      for (const row of wave) this.spots.set(row.id, former.get(row.id) ?? row)

      const parentIds = unique(wave.map((row) => this.spotOf(row).parent_id))
      const missing = parentIds.filter((id) => id !== 0 && !this.parents.has(id))
      const parents = await creatives.get(this.tx, missing)
      for (const parent of parents) this.parents.set(parent.id, parent)
      wave = parents.filter(isTrashed).filter(isNew)
    }
    return this
  }

  spotOf(row: Creative): Spot {
    return this.spots.get(row.id) ?? row
  }

  /**
   * The nearest former ancestor that is in the tree or is coming back, if any. The rank is the
   * positions on the way down from there, by which `compareRanks` orders all that has that home.
   */
  homeOf(
    row: Creative,
    returning: ReadonlySet<number> = new Set(),
  ): { home: Creative | undefined; rank: number[] } {
    const rank: number[] = []
    // Only a damaged store has a trail that meets itself.
    const passed = new Set<number>()

    for (let at = row; !passed.has(at.id);) {
      passed.add(at.id)
      const { parent_id, position } = this.spotOf(at)
      rank.unshift(position)
      const home = this.parents.get(parent_id)
      if (!home || !isTrashed(home) || returning.has(home.id)) return { home, rank }
      at = home
    }
    return { home: undefined, rank }
  }
}

export function compareRanks(a: readonly number[], b: readonly number[]): number {
  for (const [at, position] of a.entries()) {
    const difference = position - (b[at] ?? position)
    if (difference !== 0) return difference
  }
  return a.length - b.length
}
