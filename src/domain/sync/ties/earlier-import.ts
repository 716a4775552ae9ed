import { chainOf } from '../../access/index.js'
import { groupBy, type Scope, splitWords, unique } from '../../core/index.js'
import { type FileItem, labelOf } from '../../planning/index.js'
import {
  type Creative,
  creatives,
  descriptions,
  loadArchivers,
  see,
  seeIds,
  titleOf,
} from '../../tree/index.js'
import { compare } from './comparison.js'
import type { Footing } from './footing.js'
import { callOf, loadPasts } from './past.js'

const SAMPLE = 6
const WORDS_PER_SEARCH = 8
const ROWS_PER_SEARCH = 20
const MOST_COMPARED = 10

/** Creatives that an import of this file may have made. */
export interface Resemblance extends Footing {
  readonly tops: readonly Creative[]
  /** One of them that has the title of a top-level item, if any does. */
  readonly top: Creative
  /** They have nearly all of the file's tasks, its top-level items too, and had few others. */
  readonly isClear: boolean
  readonly isArchived: boolean
}

/** A plan has no ids to be known by, so a few of its tasks are looked up, and what is above them compared. */
export async function resemblancesOf(
  scope: Scope,
  items: readonly FileItem[],
): Promise<Resemblance[]> {
  const ids = await likelyTops(scope, items)
  const seen = await seeIds(scope, ids)
  const rows = ids.flatMap((id) => seen.get(id)?.node ?? [])
  const atTop = new Set(topTitles(items))

  const found: Resemblance[] = []
  const compared = new Set<number>()
  let left = MOST_COMPARED
  for (const row of rows) {
    if (compared.has(row.id) || left-- <= 0) continue
    const tops = await topsBeside(scope, row, items)
    if (tops.some(({ id }) => compared.has(id))) continue
    for (const { id } of tops) compared.add(id)

    const home = await creatives.getOne(scope.tx, row.parent_id)
    const { fit } = compare(items, await loadPasts(scope, { home, tops }))
    if (fit === 'none') continue
    const archiverOf = await loadArchivers(scope.tx, tops)
    const top = tops.find(({ title }) => atTop.has(title)) ?? row
    const isArchived = tops.every((one) => archiverOf(one))
    found.push({ home, tops, top, isClear: fit === 'clear', isArchived })
  }
  return found.sort((a, b) => a.top.id - b.top.id)
}

/** The Creative and those of its siblings that one import made with it, if the file has several top-level items. */
export async function topsBeside(
  scope: Scope,
  top: Creative,
  items: readonly FileItem[],
): Promise<Creative[]> {
  const titles = topTitles(items)
  if (titles.length <= 1) return [top]

  const rows = await creatives.find(scope.tx, { index: 'path', equal: [top.path] })
  const siblings = (await see(scope, rows)).map(({ node }) => node)
  const isFromSameCall = (row: Creative) => callOf(row) === callOf(top)
  const run = siblings.filter(isFromSameCall).sort((a, b) => a.id - b.id)

  // A section that another import made is another plan's, whatever its heading.
  const wanted = groupBy(titles, (title) => title)
  const nearestFirst = siblings
    .filter((row) => run.length === 1 || row.children === 0 || isFromSameCall(row))
    .sort(
      (a, b) =>
        +isFromSameCall(b) - +isFromSameCall(a) ||
        Math.abs(a.id - top.id) - Math.abs(b.id - top.id),
    )
  const named = new Set(nearestFirst.filter((row) => wanted.get(row.title)?.pop() !== undefined))

  // An import numbers its items in a row, so those between and beside them have been reworded.
  const isFound = (row: Creative) => row.id === top.id || named.has(row)
  const unnamed = titles.length - named.size
  const from = Math.max(0, run.findIndex(isFound) - unnamed)
  const near = new Set(run.slice(from, run.findLastIndex(isFound) + 1 + unnamed))
  return siblings.filter((row) => named.has(row) || near.has(row))
}

export function topTitles(items: readonly FileItem[]): string[] {
  return items.filter(({ parent }) => parent === undefined).map(titleOfItem)
}

export function titleOfItem({ values }: FileItem): string {
  return titleOf(values.text)
}

/**
 * For each Creative with the first words or the label of a sampled item, the ancestor that is as
 * far above it as the item's top is. Those with the most such Creatives come first.
 */
async function likelyTops({ tx }: Scope, items: readonly FileItem[]): Promise<number[]> {
  const depths: number[] = []
  for (const { parent } of items) depths.push(parent === undefined ? 0 : (depths[parent] ?? 0) + 1)
  const all = items
    .map((item, at) => ({ item, title: titleOfItem(item), depth: depths[at] ?? 0 }))
    .filter(({ title }) => splitWords(title).length > 0)
  const preferred = all.filter(({ item, title }) => !item.values.note && /\S{3}/u.test(title))
  const pool = preferred.length > 0 ? preferred : all
  const stride = Math.max(1, pool.length / SAMPLE)
  const samples = Array.from({ length: SAMPLE }, (_, at) => pool[Math.floor(at * stride)] ?? [])

  const votes = new Map<number, number>()
  for (const { title, depth } of samples.flat()) {
    const label = labelOf(title)
    const words = splitWords(title.replace(/…$/, '').replace(label ?? '', ''))
    const searches = [
      { words: words.slice(0, WORDS_PER_SEARCH), weight: SAMPLE },
      { words: label ? [label] : [], weight: 1 },
    ]
    for (const { words: some, weight } of searches.filter((one) => one.words.length > 0)) {
      const search = { words: some, descending: true, limit: ROWS_PER_SEARCH }
      const found = (await descriptions.search(tx, search)).map(({ id }) => id)
      const chains = (await creatives.get(tx, found)).map(chainOf)
      for (const id of unique(chains.flatMap((chain) => chain[depth] ?? chain.slice(-1))))
        votes.set(id, (votes.get(id) ?? 0) + weight)
    }
  }
  return [...votes].sort(([a, few], [b, many]) => many - few || b - a).map(([id]) => id)
}
