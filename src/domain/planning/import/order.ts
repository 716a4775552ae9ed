import { PleachError } from '../../../ports/index.js'
import { firstLine, formatNumber, LIMITS, quoted } from '../../core/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { withoutCodeSpans } from './boxes.js'
import type { Outline } from './outline.js'
import type { SeedWait } from './stated-waits.js'

/** spec-kit writes `[P]`, and some plans for Kiro `(P)`. */
const PARALLEL = /\[P\](?!\()|(?<!\S)\(P\)/

/**
 * Each item waits for the step before it among its siblings, and its children wait with it.
 * A step is one item, or neighbours that are all marked as parallel. No sibling waits for an item
 * that says that it depends on a later one.
 */
export function* waitsInOrder(outline: Outline, stated: readonly SeedWait[]): Generator<SeedWait> {
  const places = new Map(flatten(outline.seeds).map(({ seed }, place) => [seed, place]))
  const placeOf = (seed: Seed) => places.get(seed) ?? 0
  const postponed = new Set(
    stated.flatMap(({ waiter, blocker }) => (placeOf(blocker) > placeOf(waiter) ? waiter : [])),
  )
  const families = [outline.seeds, ...Array.from(places.keys(), (seed) => seed.children)]

  for (const siblings of families) {
    let previous: Seed[] = []
    // A step that was ticked out of order must not let the later ones pass what is still open.
    let lastOpen: Seed[] = []
    for (const step of stepsOf(siblings.filter((seed) => outline.isWork(seed)))) {
      const open = step.filter((seed) => !outline.done.has(seed))
      const blockers = new Set(open.length > 0 ? [...lastOpen, ...previous] : [])
      for (const waiter of open) {
        if (outline.annotations.get(waiter)?.in_order === false) continue
        const line = outline.lineOf(waiter)
        if (blockers.size > LIMITS.blockers.max) throw tooManyBefore(waiter, blockers.size)
        for (const blocker of blockers) yield { waiter, blocker, line }
      }
      previous = step.filter((seed) => !postponed.has(seed))
      const awaited = open.filter((seed) => !postponed.has(seed))
      if (awaited.length > 0) lastOpen = awaited
    }
  }
}

function stepsOf(siblings: readonly Seed[]): Seed[][] {
  const steps: Seed[][] = []
  let sideBySide: Seed[] | undefined
  for (const seed of siblings) {
    const isParallel = PARALLEL.test(withoutCodeSpans(firstLine(seed.description)))
    if (isParallel && sideBySide) {
      sideBySide.push(seed)
    } else {
      const step = [seed]
      steps.push(step)
      sideBySide = isParallel ? step : undefined
    }
  }
  return steps
}

function tooManyBefore({ description }: Seed, count: number): PleachError {
  const { max, of } = LIMITS.blockers
  return new PleachError(
    'too_large',
    `${quoted(firstLine(description))} would wait for ${formatNumber(count)} parallel items, ` +
      `which is over the limit of ${max} ${of}. Put those items under one parent.`,
  )
}
