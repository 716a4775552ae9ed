import { checkLimit, groupBy } from '../../core/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { type Statement, statementsIn } from './dependencies.js'
import { atLine, type Findings } from './findings.js'
import { keyOf, labelOf, prefixOf, type Span } from './labels.js'
import { Names } from './names.js'
import type { Outline } from './outline.js'

/** Ranges multiply, so a short document could name billions. */
const STATED_LIMIT = { max: 1_000_000, of: 'dependencies that a document states in words' }

export interface SeedWait {
  readonly waiter: Seed
  readonly blocker: Seed
  /** Where the document says so. */
  readonly line: number | undefined
}

type Reference = Pick<Span, 'first' | 'last'>

export interface Stated {
  readonly waits: SeedWait[]
  /** The seeds with a reference that fits no one task. */
  readonly unsure: Set<Seed>
}

/** The waits that a plan states in words or by name. A reference that fits no one task is reported. */
export function statedWaits(outline: Outline, findings: Findings): Stated {
  const labels = new Labels(outline, findings)
  const parents = new Map<Seed, Seed>()
  const { waits, unsure } = namedWaits(outline, findings)

  /** A remark refers to the task above it, or to none under a heading that holds only notes. */
  const ownerOf = (seed: Seed, isOpening: boolean): Seed | undefined => {
    const parent = parents.get(seed)
    const isRemark = seed.fields.note || (isOpening && !outline.boxes.has(seed))
    if (isRemark && parent && !outline.headings.has(seed)) return ownerOf(parent, false)
    return seed.fields.note ? undefined : seed
  }

  const waitersOf = (seed: Seed, { subjects, isOpening }: Statement, line?: number): Seed[] => {
    // "S3 depends on…" names no task, unless the plan has labels of that kind.
    const named = subjects.filter((span) => labels.hasKindOf(span))
    if (named.length > 0) return labels.find(named, line)
    const owner = subjects.length > 0 && seed.fields.note ? undefined : ownerOf(seed, isOpening)
    return owner ? [owner] : []
  }

  for (const { seed } of flatten(outline.seeds)) {
    for (const child of seed.children) parents.set(child, seed)

    for (const passage of outline.proseOf(seed)) {
      for (const statement of statementsIn(passage.text)) {
        const line = passage.line && passage.line + statement.offset
        const waiters = waitersOf(seed, statement, line).filter(
          (waiter) => !outline.annotations.get(waiter)?.blocked_by,
        )
        if (waiters.length === 0) continue

        const named = statement.blockers.length > 0 ? statement.blockers : listedUnder(seed)
        const blockers = labels.find(named, line)
        if (!labels.knowsAll(named)) for (const waiter of waiters) unsure.add(waiter)
        checkLimit(STATED_LIMIT, 'This document', waits.length + waiters.length * blockers.length)
        for (const waiter of waiters)
          for (const blocker of blockers) waits.push({ waiter, blocker, line })
      }
    }
  }
  return { waits, unsure }
}

/** Those that annotations give by a label or a title. */
function namedWaits(outline: Outline, findings: Findings): Stated {
  const stated: Stated = { waits: [], unsure: new Set() }
  const names = new Names(() =>
    flatten(outline.seeds).map(({ seed }) => ({
      item: seed,
      text: seed.description,
      isWork: outline.isWork(seed),
    })),
  )
  for (const [waiter, { blocked_by = [] }] of outline.annotations) {
    const line = outline.lineOf(waiter)
    for (const name of blocked_by.filter((one) => typeof one === 'string')) {
      const [blocker, other] = names.find(name)
      if (blocker && !other) {
        stated.waits.push({ waiter, blocker, line })
      } else {
        findings.add(other ? 'ambiguous_id' : 'missing_id', atLine(line, name))
        stated.unsure.add(waiter)
      }
    }
  }
  return stated
}

/** The notes that complete a "Depends on:", each opening with a label. */
function listedUnder({ children }: Seed): Reference[] {
  const references: Reference[] = []
  for (const { description, fields } of children) {
    const first = fields.note ? labelOf(description) : undefined
    if (first === undefined) break
    references.push({ first })
  }
  return references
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
  private found = 0

  constructor(
    outline: Outline,
    private readonly findings: Findings,
  ) {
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

  hasKindOf({ first }: Reference): boolean {
    return this.byPrefix.has(prefixOf(keyOf(first)))
  }

  knowsAll(references: readonly Reference[]): boolean {
    return references.every((reference) => typeof this.seedsOf(reference) !== 'string')
  }

  find(references: readonly Reference[], line: number | undefined): Seed[] {
    return references.flatMap((reference) => {
      const seeds = this.seedsOf(reference)
      const written = [reference.first, reference.last].filter(Boolean).join('-')
      if (typeof seeds === 'string') {
        this.findings.add(seeds, atLine(line, written))
        return []
      }
      checkLimit(STATED_LIMIT, 'This document', (this.found += seeds.length))
      return seeds
    })
  }

  private seedsOf({ first, last = first }: Reference): Seed[] | 'missing_id' | 'ambiguous_id' {
    const [from, otherFrom] = this.byKey.get(keyOf(first)) ?? []
    const [to, otherTo] = this.byKey.get(keyOf(last)) ?? []
    if (otherFrom || otherTo) return 'ambiguous_id'
    if (!from || !to || prefixOf(from.key) !== prefixOf(to.key) || to.place < from.place)
      return 'missing_id'

    const alike = this.byPrefix.get(prefixOf(from.key)) ?? []
    return alike.slice(from.place, to.place + 1).map(({ seed }) => seed)
  }
}
