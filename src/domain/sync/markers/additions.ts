// An item that one side alone has may be new. It may also be one that the other side deleted,
// reworded or moved, and a union would then bring it back or double it.
import { fingerprint } from '../../core/index.js'
import type { Hunk, PlanFile } from '../../planning/index.js'
import { bareTexts, type Entry, indexBy, sideOf, unpaired } from '../match/entry.js'
import { likenessAmong } from '../match/likeness.js'
import { asKnown, matchItems, readItem } from '../match/match.js'
import type { KnownItem } from '../match/matching.js'
import { sortKey } from './union.js'
import { gistOf, type Version } from './version.js'

/** The least likeness of two lines that are taken for one task, when nothing else tells. */
const REWORDED = 0.5
/** Past so many pairs of lines, nothing is guessed. */
const MOST_PAIRS = 10_000

export type Versions = readonly [Version, Version]

/** Whether both sides still have, in order, each line that a `diff3` conflict began from. */
export function keepsBase(texts: readonly string[], hunk: Hunk, versions: Versions): boolean {
  const base = texts.slice((hunk.base ?? hunk.middle) + 1, hunk.middle)
  const wanted = base.map(gistOf).filter((gist) => gist !== '')

  // `zdiff3` moves the lines that both sides share out of the conflict, but not out of its base.
  const [from, to] = [hunk.start - base.length, hunk.end + base.length]
  return versions.every(({ lines }) => {
    let found = 0
    for (const { text, at } of lines)
      if (at >= from && at <= to && gistOf(text) === wanted[found]) found++
    return found === wanted.length
  })
}

/** The items of one side alone that the version from which both began has too, in some form. */
export function notNewSince(ancestor: PlanFile, versions: Versions): Entry[] {
  const known = ancestor.items.map(readItem).map(asKnown)
  return versions.flatMap((version) =>
    [...knownAmong(version, known).keys()].filter(({ partner }) => !partner),
  )
}

/** The additions that the other side made too, somewhere else. */
export function addedTwice([one, other]: Versions): Entry[] {
  const others = indexBy(addedIn(other), ({ item }) => item.texts)
  return addedIn(one).filter(({ item, parent }) =>
    others.get(item.texts[0] ?? '')?.some((twin) => twin.parent === parent?.partner),
  )
}

/**
 * The items of one side alone that look like no additions, when nothing says where both began.
 * The known items cannot say it, since they hold what this clone added too.
 */
export function suspects(versions: Versions, known: readonly KnownItem[]): Entry[] {
  const [one, other] = versions
  const [ours, theirs] = [addedIn(one), addedIn(other)]
  if (ours.length * theirs.length > MOST_PAIRS) return ours

  const likenessOf = likenessAmong(one.entries)
  const asKnownItem = new Map(versions.flatMap((version) => [...knownAmong(version, known)]))
  const isText = (entry: Entry, { texts, earlier = [] }: KnownItem): boolean =>
    entry.item.texts.some((text) => texts.includes(text) || earlier.includes(fingerprint(text)))

  const areOneItem = (a: Entry, b: Entry): boolean => {
    const [knownA, knownB] = [asKnownItem.get(a), asKnownItem.get(b)]
    if (known.length > 0 && !knownA && !knownB) return false
    if (knownA && knownA === knownB && isText(a, knownA) === isText(b, knownA)) return true

    const areSiblings = a.parent?.partner === b.parent
    const hasOneLabel = areSiblings && a.label !== undefined && a.label === b.label
    const wasReworded = [knownA, knownB].some((item) => item?.earlier?.length)
    if (hasOneLabel && (wasReworded || a.item.done !== b.item.done || hasLaterLabel(a))) return true
    return (
      (areSiblings || (knownA !== undefined && knownA === knownB)) && likenessOf(a, b) >= REWORDED
    )
  }

  return [...ours.filter((a) => theirs.some((b) => areOneItem(a, b))), ...doubled(versions, known)]
}

/** One side ticked them, and the other has nothing at all in their conflict. */
export function tickedAndDeleted(hunk: Hunk, versions: Versions): boolean {
  if (hunk.middle > hunk.start + 1 && hunk.end > hunk.middle + 1) return false
  return versions.some((version) =>
    addedIn(version).some((entry) => {
      const at = version.chunks.get(entry)?.own[0]?.at ?? -1
      return entry.item.done && at > hunk.start && at < hunk.end
    }),
  )
}

/** Where git merged one half of a move cleanly, the union has a task more often than the plan. */
function doubled(versions: Versions, known: readonly KnownItem[]): Entry[] {
  const [one, other] = versions
  const inUnion = indexBy([...one.entries, ...unpaired(other.entries)], bareTexts)
  const inPlan = indexBy(sideOf(known).entries, bareTexts)

  return versions.flatMap(addedIn).filter((entry) => {
    const [text = ''] = bareTexts(entry)
    const most = Math.max(1, inPlan.get(text)?.length ?? 0)
    return !entry.item.note && (inUnion.get(text)?.length ?? 0) > most
  })
}

/** Nobody adds a `T4` before a `T5` that was there, so there was a `T4`. */
function hasLaterLabel({ parent, rank, label = '' }: Entry): boolean {
  const next = parent?.children.slice(rank).find(({ partner }) => partner)?.label
  return next !== undefined && sortKey(next) > sortKey(label)
}

/** Without what lies under them. */
function addedIn({ entries }: Version): Entry[] {
  return unpaired(entries).filter(({ parent }) => parent?.partner)
}

/** The known item that each entry is, or may be. */
function knownAmong(
  { file, entries }: Version,
  known: readonly KnownItem[],
): Map<Entry, KnownItem> {
  const matching = matchItems(file.items.map(readItem), known, { hashOf: fingerprint })
  const likeliest = new Map(matching.doubts.map(({ item, candidates }) => [item, candidates[0]]))
  return new Map(
    entries.flatMap((entry) => {
      const found = known[matching.known[entry.index] ?? likeliest.get(entry.index) ?? -1]
      return found ? [[entry, found] as const] : []
    }),
  )
}
