import { PleachError } from '../../../ports/index.js'
import { firstFew } from '../../core/index.js'
import { type Hunk, hunksIn, linesOf } from '../../planning/index.js'
import { type Entry, pair } from '../match/entry.js'
import type { KnownItem } from '../match/matching.js'
import { pairSiblings } from '../match/same-text.js'
import {
  addedTwice,
  keepsBase,
  notNewSince,
  suspects,
  tickedAndDeleted,
  type Versions,
} from './additions.js'
import { type Union, unite } from './union.js'
import { gistOf, type Reader, readVersion, sidesOf, textOf } from './version.js'

const NAMED_CONFLICTS = 10

export interface Background {
  readonly read: Reader
  /** The items of the last sync. */
  readonly known: () => readonly KnownItem[]
  /** The version from which both sides began, if the caller has it. */
  readonly ancestor?: string | undefined
}

/**
 * The text with git's conflicts resolved, if the sides only ticked or added items. It is the same
 * whichever side is ours. Other conflicts are refused.
 */
export async function resolveMarkers(text: string, background: Background): Promise<string> {
  const texts = linesOf(text)
  const hunks = hunksIn(texts).filter((hunk) => !isExample(texts, hunk, background))
  if (hunks.length === 0) return text

  const { read, known, ancestor } = background
  const [ours, theirs] = sidesOf(texts, hunks)
  const [first, second] = textOf(ours) < textOf(theirs) ? [ours, theirs] : [theirs, ours]
  const versions = [await readVersion(first, read), await readVersion(second, read)] as const
  pairCommon(versions)

  const union = unite(...versions)
  const isBlind = ancestor === undefined && hunks.some(({ base }) => base === undefined)
  const faulty = [
    ...union.clashes,
    ...addedTwice(versions),
    ...(ancestor === undefined ? [] : notNewSince(await read(ancestor), versions)),
    ...(isBlind ? suspects(versions, known()) : []),
  ]
  const blamed = new Set(faulty.map((entry) => hunkOf(entry, versions, hunks)))
  const refused = hunks.filter(
    (hunk) =>
      blamed.has(hunk) ||
      !keepsBase(texts, hunk, versions) ||
      (isBlind && tickedAndDeleted(hunk, versions)),
  )
  if (refused.length > 0) throw refusal(refused, isBlind)

  const resolved = joined(union, text)
  if (!(await saysAll(resolved, union, versions, read))) throw refusal(hunks, false)
  return resolved
}

/** A conflict in a block of code is text, unless the version that git merged from lacked it. */
function isExample(texts: readonly string[], hunk: Hunk, { ancestor }: Background): boolean {
  return hunk.isFenced && (ancestor?.includes((texts[hunk.end] ?? '').trimEnd()) ?? true)
}

function pairCommon([file, known]: Versions): void {
  const textsOf = ({ item }: Entry) => item.texts
  pair(file.top, known.top)
  pairSiblings({ file, known }, { ofLine: textsOf, ofKnown: textsOf })
}

/** The conflict that an item stands in, or else the nearest. */
function hunkOf(entry: Entry, versions: Versions, hunks: readonly Hunk[]): Hunk | undefined {
  const at = versions.flatMap(({ chunks }) => chunks.get(entry)?.own ?? [])[0]?.at ?? 0
  const distance = ({ start, end }: Hunk): number => Math.max(start - at, at - end, 0)
  return hunks.reduce((best, hunk) => (distance(hunk) < distance(best) ? hunk : best))
}

/** A line that was first or last in its version may be so no longer. */
function joined({ lines }: Union, original: string): string {
  const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? '\n'
  const mark = lines.some(({ text }) => text.startsWith('\ufeff')) ? '\ufeff' : ''
  const texts = lines.map(({ text }, at) => {
    const isEnded = /[\r\n]$/.test(text) || at === lines.length - 1
    return text.replace(/^\ufeff/, '') + (isEnded ? '' : lineEnd)
  })
  return mark + texts.join('')
}

/** Whether no line is lost, and each item reads as it did in its version. */
async function saysAll(
  resolved: string,
  { lines, picks }: Union,
  versions: Versions,
  read: Reader,
): Promise<boolean> {
  const kept = new Set(['', ...lines.map(({ text }) => gistOf(text))])
  const { items } = await read(resolved)
  return (
    versions.every((version) => version.lines.every(({ text }) => kept.has(gistOf(text)))) &&
    items.length === picks.length &&
    picks.every(
      ({ entry, parent }, at) =>
        items[at]?.parent === parent && items[at]?.values.text === entry.item.texts[0],
    )
  )
}

function refusal(hunks: readonly Hunk[], isBlind: boolean): PleachError {
  const spans = hunks.map(({ start, end }) => `${start + 1} to ${end + 1}`)
  const did = isBlind ? 'may have done' : 'did'
  const otherWay = isBlind
    ? ' If both only added items, give ancestor, or write the conflict anew with: git checkout --conflict=diff3 FILE'
    : ''
  return new PleachError(
    'invalid',
    `Git left a conflict at lines ${firstFew(spans, NAMED_CONFLICTS)}, where a side ${did} more than tick or add items. Nothing was synced. Resolve it by hand, and sync again.${otherWay}`,
  )
}
