import { fingerprint, groupBy } from '../../core/index.js'
import type { FileItem, Reading } from '../../planning/index.js'
import { type Base, type BaseItem, factsOf, NO_BASE, TOP } from '../merge/index.js'
import { valuesOf } from '../tree-side.js'
import { compare } from './comparison.js'
import type { Past } from './past.js'

// What an import made is what both sides once said alike, so it is the base of the first sync.

/** An earlier import of a file, beside the file as it is now. */
export interface Imported {
  readonly pasts: readonly Past[]
  /** By Creative, its line and the Creatives that this says it waits for. */
  readonly lines: ReadonlyMap<number, Line>
}

interface Line {
  readonly item: FileItem
  readonly blockers: readonly number[]
  readonly follows: readonly number[]
}

/** None if the tree was made in another way, or from another file. */
export function importAmong(
  pasts: readonly Past[],
  items: readonly FileItem[],
): Imported | undefined {
  if (!pasts.some(({ isImported }) => isImported)) return undefined
  const { partners, fit } = compare(items, pasts)
  if (fit === 'none') return undefined

  const idsOf = (indexes: readonly number[]): number[] =>
    indexes.flatMap((index) => partners[index]?.first.id ?? [])
  const lines = new Map<number, Line>()
  for (const [index, item] of items.entries())
    for (const id of idsOf([index]))
      lines.set(id, { item, blockers: idsOf(item.blockers), follows: idsOf(item.follows) })
  return { pasts: pasts.filter(({ isImported }) => isImported), lines }
}

export function baseFrom(imported: Imported, { inOrder }: Reading): Base {
  const { pasts, lines } = imported
  const ids = new Set(pasts.map(({ first }) => first.id))
  const families = groupBy(pasts, ({ first }) => (ids.has(first.parent_id) ? first.parent_id : TOP))

  const items = [...families].flatMap(([parent, siblings]) =>
    siblings.map((past, at): BaseItem => {
      const { first, texts } = past
      const line = lines.get(first.id)
      const stated = first.blocked_by.filter((id) => line?.blockers.includes(id))
      const follows = inOrder ? unstatedBlockers(imported, past) : []
      const isUnordered = line?.item.isUnordered === true && follows.length === 0
      return {
        id: first.id,
        agreed: factsOf(valuesOf(first, first, texts[0] ?? ''), parent, stated, isUnordered),
        after: siblings[at - 1]?.first.id ?? 0,
        earlier: texts.slice(1, -1).map((text) => fingerprint(text)),
        follows,
        ...(isUnordered && { unordered: true }),
      }
    }),
  )
  return { ...NO_BASE, items }
}

/** Whether the import gave any blocker that the file does not state. */
export function mayBeInOrder(imported: Imported): boolean {
  return imported.pasts.some((past) => unstatedBlockers(imported, past).length > 0)
}

/** Given the file as read in order: most of what waits there was made to wait for an earlier line. */
export function wasInOrder(imported: Imported): boolean {
  const { pasts, lines } = imported
  const votes = pasts.flatMap((past) => {
    const line = lines.get(past.first.id)
    const blockers = unstatedBlockers(imported, past)
    if (!line || line.follows.length + blockers.length === 0) return []
    return blockers.some((id) => (lines.get(id)?.item.line ?? 0) < line.item.line)
  })
  return votes.filter(Boolean).length * 2 > votes.length
}

/** Most of what the file has as notes was made as tasks. */
export function wasAllTasks({ pasts, lines }: Imported): boolean {
  const notes = pasts.filter(({ first }) => lines.get(first.id)?.item.values.note)
  return notes.filter(({ first }) => !first.note).length * 2 > notes.length
}

function unstatedBlockers({ lines }: Imported, { first }: Past): number[] {
  return first.blocked_by.filter((id) => !lines.get(first.id)?.blockers.includes(id))
}
