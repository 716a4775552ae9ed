import { byId, groupBy, present } from '../../core/index.js'
import { awaitedBy, type Creative } from '../../tree/index.js'
import type { Seed } from '../edit/seeds.js'
import type { Findings } from '../import/findings.js'
import { addBlockers, reportImpossible } from '../import/link-waits.js'
import { outsideCircles, type Wait } from '../import/possible-waits.js'
import type { SeedWait } from '../import/stated-waits.js'
import { rowsOf } from '../import/ties.js'

/** The blockers that an import would make, worked out without a store. Ids are indexes plus 1. */
export class Waits {
  private readonly rows: readonly Creative[]
  private readonly rowOf: ReadonlyMap<Seed, Creative>
  /** The seeds that lost a blocker to a cycle. */
  readonly inCircle = new Set<Seed>()

  constructor(
    roots: readonly Seed[],
    private readonly seeds: readonly Seed[],
    private readonly findings: Findings,
  ) {
    this.rows = rowsOf(roots)
    this.rowOf = new Map(this.rows.map((row, at) => [present(seeds[at], 'seed of a row'), row]))
  }

  /** Adds those that can be met, and gives each item's blockers so far, as indexes. */
  add(given: readonly SeedWait[]): number[][] {
    const rowOf = (seed: Seed) => present(this.rowOf.get(seed), 'row of a wait')
    const waits = given.map(({ waiter, blocker, line }) => ({
      waiter: rowOf(waiter),
      blocker: rowOf(blocker),
      line,
    }))
    const apart = waits.filter(
      ({ waiter, blocker }) => !this.isWithin(waiter, blocker) && !this.isWithin(blocker, waiter),
    )
    const possible = new Set(
      apart.length > 0 ? outsideCircles(apart, this.momentsWith(apart), byId(this.rows)) : [],
    )

    for (const wait of waits) if (!possible.has(wait)) reportImpossible(wait, this.findings)
    for (const { waiter } of apart.filter((wait) => !possible.has(wait)))
      this.inCircle.add(present(this.seeds[waiter.id - 1], 'waiting seed'))
    addBlockers(possible)
    return this.rows.map(({ blocked_by }) => blocked_by.map((id) => id - 1))
  }

  private isWithin(row: Creative, ancestor: Creative): boolean {
    let { id } = row
    while (id > ancestor.id) id = this.rows[id - 1]?.parent_id ?? 0
    return id === ancestor.id
  }

  private momentsWith(waits: readonly Wait[]): Map<number, number[]> {
    const children = groupBy(this.rows, (row) => row.parent_id)
    const moments = new Map<number, number[]>()
    for (const row of this.rows) {
      const childIds = children.get(row.id)?.map(({ id }) => id) ?? []
      for (const moment of [row.id, -row.id]) moments.set(moment, awaitedBy(moment, row, childIds))
    }
    for (const { waiter, blocker } of waits) moments.get(-waiter.id)?.push(blocker.id)
    return moments
  }
}
