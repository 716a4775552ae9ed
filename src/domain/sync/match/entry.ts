import { firstLine } from '../../core/index.js'
import { keyOf, labelOf, type Terms, termsOf } from '../../planning/index.js'
import type { KnownItem } from './matching.js'

/** Words further into a text tell little more about which item it is. */
const COMPARED_CHARS = 2000

/** One text of an item. It is read only as far as a comparison asks, and most ask little. */
export class Wording {
  /** `t12` for a text that opens with `T012`. */
  readonly label: string | undefined
  /** The text without its label, unless that is all there is. */
  readonly bare: string
  private titleTerms: Terms | undefined
  private allTerms: Terms | undefined

  constructor(readonly text: string) {
    const name = labelOf(text)
    const at = name === undefined ? -1 : text.indexOf(name)
    const rest = text.slice(at + (name?.length ?? 0)).replace(/^[.:)]?\s*/, '')
    this.label = name && keyOf(name)
    this.bare = at < 0 || !/[\p{L}\p{N}]/u.test(rest) ? text : text.slice(0, at) + rest
  }

  /** The first line of a fenced block names a language, not the block. */
  get title(): string {
    const start = this.bare.slice(0, COMPARED_CHARS)
    return /^(?:```|~~~)/.test(start) ? start : firstLine(start)
  }

  get terms(): Terms {
    return (this.titleTerms ??= termsIn(this.title))
  }

  get wholeTerms(): Terms {
    if (this.title === this.bare) return this.terms
    return (this.allTerms ??= termsIn(this.bare.slice(0, COMPARED_CHARS)))
  }
}

/** `useWaitlist` and `useWaitlistSettings` would have one stem. */
function termsIn(text: string): Terms {
  return termsOf(text.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' '))
}

/** An item of either list, and the item of the other list that it has been found to be. */
export class Entry {
  readonly wordings: readonly Wording[]
  readonly children: Entry[] = []
  /** Its place among its parent's children. */
  rank = 0
  parent: Entry | undefined
  partner: Entry | undefined

  constructor(
    readonly index: number,
    readonly item: KnownItem,
  ) {
    this.wordings = [...new Set(item.texts)].map((text) => new Wording(text))
  }

  placeUnder(parent: Entry): void {
    this.parent = parent
    this.rank = parent.children.push(this) - 1
  }

  get label(): string | undefined {
    return this.wordings[0]?.label
  }
}

/** A list of items, under a top that stands for the document. */
export interface Side {
  readonly top: Entry
  readonly entries: readonly Entry[]
}

export interface Sides {
  readonly file: Side
  readonly known: Side
}

export function sideOf(items: readonly KnownItem[]): Side {
  const top = new Entry(-1, { texts: [], parent: undefined })
  const entries = items.map((item, index) => new Entry(index, item))
  for (const entry of entries) entry.placeUnder(entries[entry.item.parent ?? -1] ?? top)
  return { top, entries }
}

export function pair(line: Entry, known: Entry): void {
  line.partner = known
  known.partner = line
}

export function unpaired(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ partner }) => !partner)
}

/** Lists each entry under each of its keys. */
export function indexBy<K>(
  entries: readonly Entry[],
  keysOf: (entry: Entry) => Iterable<K | undefined>,
): Map<K, Entry[]> {
  const index = new Map<K, Entry[]>()
  for (const entry of entries)
    for (const key of keysOf(entry)) {
      if (key === undefined) continue
      const listed = index.get(key)
      if (!listed) index.set(key, [entry])
      else if (listed.at(-1) !== entry) listed.push(entry)
    }
  return index
}

export function bareTexts({ wordings }: Entry): string[] {
  return wordings.map(({ bare }) => bare)
}
