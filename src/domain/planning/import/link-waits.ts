import { checkLimit, groupBy, LIMITS, present, quoted, unique } from '../../core/index.js'
import type { Creative, WorkingSet } from '../../tree/index.js'
import type { Seed } from '../edit/seeds.js'
import { atLine, type Findings } from './findings.js'
import { possibleWaits, type Wait } from './possible-waits.js'
import type { SeedWait } from './stated-waits.js'

const TITLE_SHOWN = 40

/** Makes blockers of the waits that can be met, and reports the others. Call it before the save. */
export async function linkWaits(
  set: WorkingSet,
  inserted: ReadonlyMap<Seed, Creative>,
  seedWaits: readonly SeedWait[],
  findings: Findings,
): Promise<void> {
  const rowOf = (seed: Seed) => present(inserted.get(seed), 'Creative of a wait')
  const waits = seedWaits.map(({ waiter, blocker, line }) => ({
    waiter: rowOf(waiter),
    blocker: rowOf(blocker),
    line,
  }))

  const possible = new Set(await possibleWaits(set, waits))
  for (const wait of waits) if (!possible.has(wait)) reportImpossible(wait, findings)
  addBlockers(possible)
}

export function addBlockers(waits: Iterable<Wait>): void {
  for (const [waiter, own] of groupBy(waits, (wait) => wait.waiter)) {
    waiter.blocked_by = unique([...waiter.blocked_by, ...own.map(({ blocker }) => blocker.id)])
    checkLimit(LIMITS.blockers, `The item ${quoted(waiter.title)}`, waiter.blocked_by.length)
  }
}

export function reportImpossible(
  { waiter, blocker, line }: Wait & Pick<SeedWait, 'line'>,
  findings: Findings,
): void {
  const titles = [waiter, blocker].map(({ title }) => quoted(title, TITLE_SHOWN))
  findings.add('impossible_blocker', atLine(line, titles.join(' → ')))
}
