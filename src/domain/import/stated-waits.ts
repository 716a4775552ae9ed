import { checkLimit } from '../commands/limits.js'
import { flatten, type Seed } from '../creatives/plant.js'
import { groupBy } from '../storage/collections.js'
import { keyOf, labelOf, prefixOf, type Span, statementsIn } from './dependencies.js'
import { atLine, type Findings } from './findings.js'
import type { Outline } from './outline.js'

/** Ranges multiply, so a short document could name billions. */
const STATED_LIMIT = { max: 1_000_000, of: 'dependencies that a document states in words' }

export interface SeedWait {
  readonly waiter: Seed
  readonly blocker: Seed
  /** Where the document says so. */
  readonly line: number | undefined
}

/** The waits that a plan states in words. A reference that fits no one task is reported. */
export function statedWaits(outline: Outline, findings: Findings): SeedWait[] {
  const labels = new Labels(outline)
  const parents = new Map<Seed, Seed>()
  const waits: SeedWait[] = []

  /** A remark speaks of the task that it stands under. Under a heading of mere notes, of none. */
  const ownerOf = (seed: Seed, isOpening: boolean): Seed | undefined => {
    const parent = parents.get(seed)
    const isRemark = seed.fields.note || (isOpening && !outline.boxes.has(seed))
    if (isRemark && parent && !outline.headings.has(seed)) return ownerOf(parent, false)
    return seed.fields.note ? undefined : seed
  }

  for (const { seed } of flatten(outline.seeds)) {
    for (const child of seed.children) parents.set(child, seed)

    for (const { text, line: start } of outline.proseOf(seed)) {
      for (const { subjects, blockers, isOpening, offset } of statementsIn(text)) {
        const line = start && start + offset
        const named = subjects.flatMap((span) => labels.find(span).seeds)
        const owner = subjects.length > 0 && seed.fields.note ? undefined : ownerOf(seed, isOpening)
        const waiters = named.length > 0 || !owner ? named : [owner]
        if (waiters.length === 0) continue

        for (const span of blockers) {
          const { seeds, fault } = labels.find(span)
          if (fault) findings.add(fault, atLine(line, span.filter(Boolean).join('-')))
          checkLimit(STATED_LIMIT, 'This document', waits.length + waiters.length * seeds.length)
          for (const waiter of waiters)
            for (const blocker of seeds) waits.push({ waiter, blocker, line })
        }
      }
    }
  }
  return waits
}

interface Labelled {
  readonly seed: Seed
  readonly key: string
  /** Among the labels with the same prefix, in the order of the document. */
  readonly place: number
}

class Labels {
  private readonly byPrefix = new Map<string, Labelled[]>()
  private readonly byKey: ReadonlyMap<string, Labelled[]>

  constructor(outline: Outline) {
    for (const { seed } of flatten(outline.seeds)) {
      const label = outline.isWork(seed) ? labelOf(seed.description) : undefined
      if (label === undefined) continue

      const key = keyOf(label)
      const alike = this.byPrefix.get(prefixOf(key)) ?? []
      this.byPrefix.set(prefixOf(key), alike)
      alike.push({ seed, key, place: alike.length })
    }
    this.byKey = groupBy([...this.byPrefix.values()].flat(), ({ key }) => key)
  }

  find([first, last = first]: Span): { seeds: Seed[]; fault?: 'missing_id' | 'ambiguous_id' } {
    const [from, otherFrom] = this.byKey.get(keyOf(first)) ?? []
    const [to, otherTo] = this.byKey.get(keyOf(last)) ?? []
    if (otherFrom || otherTo) return { seeds: [], fault: 'ambiguous_id' }
    if (!from || !to || prefixOf(from.key) !== prefixOf(to.key) || to.place < from.place)
      return { seeds: [], fault: 'missing_id' }

    const alike = this.byPrefix.get(prefixOf(from.key)) ?? []
    return { seeds: alike.slice(from.place, to.place + 1).map(({ seed }) => seed) }
  }
}
