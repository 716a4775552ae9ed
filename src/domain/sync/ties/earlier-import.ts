import { chainOf } from '../../access/index.js'
import { groupBy, type Scope, splitWords, unique } from '../../core/index.js'
import type { FileItem } from '../../planning/index.js'
import {
  type Creative,
  creatives,
  descriptions,
  loadArchivers,
  see,
  seeIds,
  titleOf,
} from '../../tree/index.js'
import { loadPlanRows } from '../tree-side.js'
import type { Footing } from './footing.js'

const SAMPLE = 6
const ROWS_PER_SEARCH = 20
const MOST_COMPARED = 10

/** The share of each side's titles that the other has too. */
const CLEAR_SHARE = 0.75

/** Creatives that an import of this file may have made. */
export interface Resemblance extends Footing {
  readonly tops: readonly Creative[]
  /** One of them that has the title of a top-level item, if any does. */
  readonly top: Creative
  /** They have nearly all of the file's titles, those at the top too, and few others. */
  readonly isClear: boolean
}

/** A plan has no ids to be known by, so a few of its tasks are looked up, and what is above them compared. */
export async function resemblancesOf(
  scope: Scope,
  items: readonly FileItem[],
): Promise<Resemblance[]> {
  const tops = await seeIds(scope, await likelyTops(scope, items))
  const rows = Array.from(tops.values(), ({ node }) => node)
  const archiverOf = await loadArchivers(scope.tx, rows)

  const found: Resemblance[] = []
  const compared = new Set<number>()
  let left = MOST_COMPARED
  for (const top of rows.filter((row) => !archiverOf(row)).reverse()) {
    if (compared.has(top.id) || left-- <= 0) continue
    const beside = await topsBeside(scope, top, items)
    for (const { id } of beside) compared.add(id)
    const one = await compare(scope, top, beside, items)
    if (one) found.push(one)
  }
  return found
}

/** The Creative and those of its siblings that one import made with it, if the file has several top-level items. */
export async function topsBeside(
  scope: Scope,
  top: Creative,
  items: readonly FileItem[],
): Promise<Creative[]> {
  const wanted = groupBy(topTitles(items), (title) => title)
  if (topTitles(items).length <= 1) return [top]

  const rows = await creatives.find(scope.tx, { index: 'path', equal: [top.path] })
  const siblings = (await see(scope, rows)).map(({ node }) => node)
  const isFromSameCall = (row: Creative) => row.created_at === top.created_at
  const nearestFirst = siblings.toSorted(
    (a, b) =>
      +isFromSameCall(b) - +isFromSameCall(a) || Math.abs(a.id - top.id) - Math.abs(b.id - top.id),
  )
  const named = new Set(nearestFirst.filter((row) => wanted.get(row.title)?.pop() !== undefined))

  // An import numbers its items in a row, so one in between is an item that has been reworded.
  const ids = [top, ...named].filter(isFromSameCall).map(({ id }) => id)
  const [least, most] = [ids.reduce((a, b) => Math.min(a, b)), ids.reduce((a, b) => Math.max(a, b))]
  return siblings.filter(
    (row) => named.has(row) || (isFromSameCall(row) && row.id >= least && row.id <= most),
  )
}

export function topTitles(items: readonly FileItem[]): string[] {
  return items.filter(({ parent }) => parent === undefined).map(titleOfItem)
}

export function titleOfItem({ values }: FileItem): string {
  return titleOf(values.text)
}

/** For each Creative with a sampled title, the ancestor that is as far above it as the item's top is. */
async function likelyTops({ tx }: Scope, items: readonly FileItem[]): Promise<number[]> {
  const depths: number[] = []
  for (const { parent } of items) depths.push(parent === undefined ? 0 : (depths[parent] ?? 0) + 1)
  const tasks = items
    .map((item, at) => ({ item, title: titleOfItem(item), depth: depths[at] ?? 0 }))
    .filter(({ title }) => splitWords(title).length > 0)
  const preferred = tasks.filter(({ item, title }) => !item.values.note && /\S{3}/u.test(title))
  const pool = preferred.length > 0 ? preferred : tasks
  const stride = Math.max(1, pool.length / SAMPLE)

  const ids: number[] = []
  for (let at = 0; at < SAMPLE; at++) {
    const sample = pool[Math.floor(at * stride)]
    if (!sample) break
    const words = splitWords(sample.title.replace(/…$/, ''))
    const found = await descriptions.search(tx, { words, descending: true, limit: ROWS_PER_SEARCH })
    const same = found.filter(({ text }) => titleOf(text) === sample.title).map(({ id }) => id)
    for (const row of await creatives.get(tx, same)) ids.push(chainOf(row)[sample.depth] ?? 0)
  }
  return unique(ids).filter((id) => id !== 0)
}

/** None unless it has more than half of the file's titles. */
async function compare(
  scope: Scope,
  top: Creative,
  tops: readonly Creative[],
  items: readonly FileItem[],
): Promise<Resemblance | undefined> {
  const home = await creatives.getOne(scope.tx, top.parent_id)
  const rows = await see(scope, await loadPlanRows(scope, { home, tops }))
  const inTree = new Set(rows.map(({ content }) => content.title))
  const inFile = new Set(items.map(titleOfItem))
  const shared = [...inFile].filter((title) => inTree.has(title)).length
  if (shared * 2 <= inFile.size) return undefined

  const atTop = new Set(topTitles(items))
  const named = tops.filter(({ title }) => atTop.has(title))
  const isClear =
    shared >= CLEAR_SHARE * Math.max(inFile.size, inTree.size) &&
    named.length >= CLEAR_SHARE * atTop.size
  return { home, tops, top: named[0] ?? top, isClear }
}
