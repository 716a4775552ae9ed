import { fingerprint, unique } from '../core/index.js'
import type { BaseItem } from './merge/index.js'

type Memory = NonNullable<BaseItem['unsaved']>
type Facts = Memory['agreed']

/**
 * A row of the base without the words that have to go. Checksums take the place of its texts, so a
 * line that still has one is known as old, and does not bring it back. `now` is the tree's text.
 */
export function withoutWords(
  row: BaseItem,
  mustGo: (words: string) => boolean,
  now: string | undefined,
): BaseItem {
  const gone: string[] = []
  const isKept = (fact: string, value: unknown): boolean => {
    if (fact.startsWith('tag:')) return !mustGo(fact.slice('tag:'.length))
    if (typeof value !== 'string' || value === now || !mustGo(value)) return true
    if (fact === 'text') gone.push(fingerprint(value))
    return false
  }
  const kept = <Value>(facts: Readonly<Record<string, Value>>) =>
    Object.fromEntries(Object.entries(facts).filter(([fact, value]) => isKept(fact, value)))
  const agreedOf = (facts: Facts): Facts => {
    const agreed = kept(facts)
    return 'text' in agreed || now === undefined ? agreed : { ...agreed, text: now }
  }
  const clean = <Some extends Memory>(memory: Some): Some => ({
    ...memory,
    agreed: agreedOf(memory.agreed),
    held: memory.held && kept(memory.held),
    said: isKept('text', memory.said) ? memory.said : undefined,
  })

  const cleaned = { ...clean(row), unsaved: row.unsaved && clean(row.unsaved) }
  return gone.length > 0
    ? { ...cleaned, earlier: unique([...(row.earlier ?? []), ...gone]) }
    : cleaned
}
