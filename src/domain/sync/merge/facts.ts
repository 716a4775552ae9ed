import type { ItemValues } from '../../planning/index.js'
import { USUAL_PRIORITY } from '../../tree/index.js'

/** `item` is the item as a whole: it is added, removed, or on one side only. */
export type Field = keyof ItemValues | 'parent' | 'order' | 'blockers' | 'item'

export type Value = string | number | boolean

/**
 * An item as separate facts, each of which is merged alone: `text`, `parent`, `done`, `priority`
 * and so on, and one for each tag and each blocker. A fact with its usual value is left out.
 */
export type Facts = Readonly<Record<string, Value>>

/** The `parent` of an item at the top of the plan. */
export const TOP = 0

export const VALUE_FIELDS: readonly (keyof ItemValues)[] = [
  'text',
  'note',
  'priority',
  'tags',
  'hold',
  'done',
  'archived',
]

/** The fact of an item that waits for nothing by the order. The base keeps it for the tree. */
export const UNORDERED = 'unordered'

const TAG = 'tag:'
const BLOCKER = 'blocker:'

export function factsOf(
  values: ItemValues,
  parent: number,
  blockers: readonly number[],
  isUnordered: boolean,
): Facts {
  const facts: Record<string, Value> = { text: values.text, parent }
  if (values.done) facts.done = true
  if (values.note) facts.note = true
  if (values.priority !== USUAL_PRIORITY) facts.priority = values.priority
  if (values.hold !== '') facts.hold = values.hold
  if (values.archived) facts.archived = true
  if (isUnordered) facts[UNORDERED] = true
  for (const tag of values.tags) facts[TAG + tag] = true
  for (const blocker of blockers) facts[blockerFact(blocker)] = true
  return facts
}

export function valuesOf(facts: Facts): ItemValues {
  const tags = Object.keys(facts).filter((fact) => fact.startsWith(TAG))
  return {
    text: String(facts.text ?? ''),
    done: facts.done === true,
    note: facts.note === true,
    priority: Number(facts.priority ?? USUAL_PRIORITY),
    tags: tags.map((fact) => fact.slice(TAG.length)).sort(),
    hold: String(facts.hold ?? ''),
    archived: facts.archived === true,
  }
}

export function parentOf(facts: Facts | undefined): number | undefined {
  return typeof facts?.parent === 'number' ? facts.parent : undefined
}

export function blockerFact(id: number): string {
  return `${BLOCKER}${id}`
}

/** The blocker that a fact is about, if it is about one. */
export function blockerIn(fact: string): number | undefined {
  return fact.startsWith(BLOCKER) ? Number(fact.slice(BLOCKER.length)) : undefined
}

export function blockersOf(facts: Facts): number[] {
  return Object.keys(facts).flatMap((fact) => blockerIn(fact) ?? [])
}

export function fieldOf(fact: string): Field {
  if (fact.startsWith(TAG)) return 'tags'
  if (fact.startsWith(BLOCKER) || fact === UNORDERED) return 'blockers'
  return VALUE_FIELDS.find((field) => field === fact) ?? 'parent'
}

export function withFact(facts: Facts, fact: string, value: Value | undefined): Facts {
  const { [fact]: _, ...others } = facts
  return value === undefined ? others : { ...others, [fact]: value }
}

export function differingFacts(one: Facts, other: Facts): string[] {
  if (one === other) return []
  return [
    ...Object.keys(one).filter((fact) => one[fact] !== other[fact]),
    ...Object.keys(other).filter((fact) => one[fact] === undefined),
  ]
}

/** With the ids that new items got, and in one order, so that equal facts give equal JSON. */
export function storedFacts(facts: Facts, idOf: (id: number) => number): Facts {
  const entries = Object.entries(facts).map(([fact, value]): [string, Value] => {
    const blocker = blockerIn(fact)
    if (blocker !== undefined) return [blockerFact(idOf(blocker)), value]
    return [fact, fact === 'parent' ? idOf(Number(value)) : value]
  })
  return Object.fromEntries(entries.sort(([one], [other]) => (one < other ? -1 : 1)))
}
