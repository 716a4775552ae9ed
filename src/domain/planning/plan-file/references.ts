import { groupBy } from '../../core/index.js'
import type { Annotation } from '../import/annotation.js'
import { Names } from '../import/names.js'
import { isSameSet } from './changes.js'
import type { SourceFile } from './source-file.js'
import type { Entry } from './target.js'

type Reference = string | number

/** The keys of annotations that say how items are tied to each other, for those items that have any. */
export function referencesOf(file: SourceFile, entries: readonly Entry[]): Map<Entry, Annotation> {
  const references = new References(file, entries)
  for (const entry of entries) references.add(entry)
  return references.keys
}

class References {
  readonly keys = new Map<Entry, Annotation>()
  private readonly names: Names<Entry>
  private readonly oldNames: Names<number>
  private readonly byId: ReadonlyMap<number | undefined, readonly Entry[]>
  private lastId: number

  constructor(file: SourceFile, entries: readonly Entry[]) {
    this.names = new Names(() => entries.map((entry) => named(entry, entry)))
    this.oldNames = new Names(() => file.items.map((item, index) => named(index, item)))
    this.byId = groupBy(entries, ({ old }) => old?.item.key)
    this.lastId = file.items.reduce((most, { key = 0 }) => Math.max(most, key), 0)
  }

  add(entry: Entry): void {
    const { link, blocked_by } = entry.old?.place.annotation ?? {}
    if (entry.origin || link) this.set(entry, { link: entry.origin && this.idOf(entry.origin) })
    if (entry.isUnordered !== (entry.old?.item.isUnordered ?? false))
      this.set(entry, { in_order: entry.isUnordered ? false : undefined })
    if (!blocked_by && !entry.saysBlockers) return

    const list = this.listOf(entry, blocked_by ?? [])
    const isEmptied = list.length === 0 && !isSameSet(list, blocked_by ?? [])
    this.set(entry, { blocked_by: isEmptied && !entry.saysBlockers ? undefined : list })
  }

  /** Keeps the references that still hold, and those that led nowhere before and still do. */
  private listOf({ blockers, old, staleNames }: Entry, before: readonly Reference[]): Reference[] {
    const kept = before.filter((reference) => {
      const found = this.find(reference)
      if (found && blockers.includes(found)) return true
      if (typeof reference === 'number' || staleNames.includes(reference)) return false

      const [was, other] = this.oldNames.find(reference)
      if (was === undefined || other !== undefined) return !found
      // It names the same item as before, which an import cannot make a blocker.
      return found?.old?.index === was && !old?.item.blockers.includes(was)
    })
    const covered = new Set(kept.map((reference) => this.find(reference)))
    const added = blockers
      .filter((blocker) => !covered.has(blocker))
      .map((blocker) => this.names.nameOf(blocker, blocker.values.text) ?? this.idOf(blocker))
    return [...kept, ...added]
  }

  private find(reference: Reference): Entry | undefined {
    const [found, other] =
      typeof reference === 'number' ? (this.byId.get(reference) ?? []) : this.names.find(reference)
    return other ? undefined : found
  }

  private idOf(entry: Entry): number {
    const known = entry.old?.item.key ?? this.keys.get(entry)?.id
    if (known === undefined) this.set(entry, { id: ++this.lastId })
    return known ?? this.lastId
  }

  private set(entry: Entry, keys: Annotation): void {
    this.keys.set(entry, { ...this.keys.get(entry), ...keys })
  }
}

function named<Item>(item: Item, { values, origin }: Pick<Entry, 'values'> & { origin: unknown }) {
  const isLink = origin !== undefined
  return {
    item,
    text: isLink ? '' : values.text,
    isWork: !isLink && !values.note && !values.archived,
  }
}
