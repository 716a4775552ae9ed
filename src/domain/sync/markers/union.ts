// Joins two versions of a file, item by item. Their common items have been paired.
import { canonicalJson, present } from '../../core/index.js'
import type { Entry } from '../match/entry.js'
import { type Chunk, gistOf, type Line, textOf, type Version } from './version.js'

/** An item of the joined file, in the version whose lines it takes. */
export interface Pick {
  readonly entry: Entry
  readonly parent: number | undefined
}

export interface Union {
  readonly lines: readonly Line[]
  readonly picks: readonly Pick[]
  /** The common items that differ in more than a tick. */
  readonly clashes: readonly Entry[]
}

export function unite(one: Version, other: Version): Union {
  const versionOf = (entry: Entry): Version => (one.chunks.has(entry) ? one : other)
  const chunkOf = (entry: Entry): Chunk => present(versionOf(entry).chunks.get(entry), 'chunk')
  const picks: Pick[] = []
  const clashes: Entry[] = []

  const choose = (entry: Entry): Entry => {
    const { partner } = entry
    if (!partner) return entry

    const [a, b] = [entry, partner].map((side) => {
      const { done, ...values } = versionOf(side).file.items[side.index]?.values ?? {}
      const gist = chunkOf(side).own.map(({ text }) => gistOf(text))
      return { done, gist: gist.join('\n'), box: canonicalJson({ ...values, note: null }) }
    })
    if (a?.gist !== b?.gist || (a?.done === b?.done && a?.box !== b?.box)) clashes.push(entry)
    return b?.done && !a?.done ? partner : entry
  }

  const addChildren = (parent: Entry, index: number | undefined): void => {
    const children = parent.partner ? weave(parent, parent.partner, clashes) : parent.children
    for (const child of children)
      addChildren(child, picks.push({ entry: choose(child), parent: index }) - 1)
  }

  /** That which a version has between these two, or else between such as they are. */
  const gapBefore = (entry: Entry, above: Entry | undefined): readonly Line[] => {
    const [first, second] = [entry, entry.partner].flatMap((side) => {
      if (!side) return []
      const before = versionOf(side).entries[side.index - 1]
      return before === above || (above && before?.partner === above) ? [chunkOf(side).gap] : []
    })
    if (first) return fuller(first, second ?? first)

    const isNoLongerFirst = entry.rank === 0 && entry.parent?.children[1]
    return chunkOf(isNoLongerFirst || entry).gap
  }

  const head = chunkOf(choose(one.top)).own
  addChildren(one.top, undefined)
  const items = picks.flatMap(({ entry }, at) => [
    ...gapBefore(entry, picks[at - 1]?.entry),
    ...chunkOf(entry).own,
  ])
  return { lines: [...head, ...items, ...fuller(one.tail, other.tail)], picks, clashes }
}

/** The children of both. Where both added some in one place, those that sort first come first. */
function weave(one: Entry, other: Entry, clashes: Entry[]): Entry[] {
  const woven: Entry[][] = []
  let added: Entry[] = []
  let next = 0
  const addRuns = (end: number): void => {
    woven.push(...[added, other.children.slice(next, end)].sort(byFirstText))
    added = []
    next = end + 1
  }

  for (const child of one.children) {
    if (!child.partner) added.push(child)
    else if (child.partner.rank < next) clashes.push(child)
    else {
      addRuns(child.partner.rank)
      woven.push([child])
    }
  }
  addRuns(other.children.length)
  return clashes.length > 0 ? [] : woven.flat()
}

function byFirstText(a: readonly Entry[], b: readonly Entry[]): number {
  return sortKey(a[0]?.item.texts[0] ?? '') <= sortKey(b[0]?.item.texts[0] ?? '') ? -1 : 1
}

/** `T9` sorts before `T10`. */
export function sortKey(text: string): string {
  return text.replace(/\d+/g, (digits) => digits.padStart(10, '0'))
}

function fuller(a: readonly Line[], b: readonly Line[]): readonly Line[] {
  return textOf(b).length > textOf(a).length ? b : a
}
