import type { FileItem } from '../../planning/index.js'
import { type Entry, sideOf } from '../match/entry.js'
import { likenessAmong } from '../match/likeness.js'
import { asKnown, matchItems, readItem } from '../match/match.js'
import type { KnownItem } from '../match/matching.js'
import type { Past } from './past.js'

/** From this likeness on, a line that was matched is its task in other words. */
const ALIKE = 0.5

/** The share of each side's tasks that the other has too. */
const CLEAR_SHARE = 0.75

/** A file beside a plan that has no tie. */
export interface Comparison {
  /** For each item of the file, the Creative that it is. */
  readonly partners: readonly (Past | undefined)[]
  /** `clear`: nearly all tasks are alike, and most tasks and top-level items have the same words. */
  readonly fit: 'clear' | 'doubtful' | 'none'
}

/** Only tasks count, and by their words: headings, notes and labels are the same in all files of one template. */
export function compare(items: readonly FileItem[], pasts: readonly Past[]): Comparison {
  const read = items.map(readItem)
  const known = knownOf(pasts)
  const places = matchItems(read, known).known
  const [lines, entries] = [sideOf(read.map(asKnown)), sideOf(known)]
  const likenessOf = likenessAmong(entries.entries)

  const partnerOf = ({ index }: Entry): Entry | undefined => entries.entries[places[index] ?? -1]
  const isSame = (line: Entry): boolean =>
    partnerOf(line)?.wordings.some(({ bare }) => plain(bare) === plain(line.wordings[0]?.bare)) ===
    true
  const isAlike = (line: Entry): boolean => {
    const partner = partnerOf(line)
    return partner !== undefined && (isSame(line) || likenessOf(line, partner) >= ALIKE)
  }
  const hasTitle = (line: Entry): boolean =>
    partnerOf(line)?.wordings.some(({ title }) => title === line.wordings[0]?.title) === true

  const tasks = tasksAmong(lines.entries)
  const imported = tasksAmong(entries.entries).filter(({ index }) => pasts[index]?.isImported)
  const [same, alike] = [tasks.filter(isSame).length, tasks.filter(isAlike).length]
  const tops = lines.top.children
  const isClear =
    alike >= CLEAR_SHARE * Math.max(tasks.length, imported.length) &&
    same * 2 >= tasks.length &&
    tops.filter((top) => isSame(top) || hasTitle(top)).length * 2 > tops.length
  const hasGrown = same > 1 && same >= CLEAR_SHARE * imported.length && imported.length > 0
  const isPossible = (same > 0 ? alike * 2 >= tasks.length : alike === tasks.length) || hasGrown

  return {
    partners: places.map((place) => pasts[place ?? -1]),
    fit: isClear ? 'clear' : isPossible ? 'doubtful' : 'none',
  }
}

function knownOf(pasts: readonly Past[]): KnownItem[] {
  const places = new Map(pasts.map(({ first }, at) => [first.id, at]))
  return pasts.map(({ first, texts }, at) => {
    const parent = places.get(first.parent_id)
    return {
      texts,
      parent: parent !== undefined && parent < at ? parent : undefined,
      note: first.note,
    }
  })
}

function tasksAmong(entries: readonly Entry[]): readonly Entry[] {
  const tasks = entries.filter(
    ({ item, children }) => !item.note && children.every((child) => child.item.note),
  )
  return tasks.length > 0 ? tasks : entries
}

/** However it is wrapped. */
function plain(text = ''): string {
  return text.replace(/\s+/g, '')
}
