import { groupBy, present } from '../../core/index.js'
import { type Change, FIELDS } from './changes.js'
import type { Place } from './places.js'
import type { FileItem, ItemValues, WantedItem } from './plan-file.js'
import type { SourceFile } from './source-file.js'

/** An item of the file that is being written. */
export interface Entry {
  readonly old:
    { readonly index: number; readonly item: FileItem; readonly place: Place } | undefined
  /** Its index among the wanted items. */
  wanted: number | undefined
  values: ItemValues
  parent: Entry | undefined
  children: Entry[]
  origin: Entry | undefined
  blockers: readonly Entry[]
  isUnordered: boolean
  staleNames: readonly string[]
  /** It is new or moved, so it has no place of its own to keep. */
  isPlaced: boolean
  isChanged: boolean
  /** Raised when it was read back wrong. At 1 it is a proper item or heading, at 2 its text is quoted. */
  care: number
  /** Its annotation has to say this, since the rest of the file says something else. */
  saysNote: boolean
  saysBlockers: boolean
}

export const MOST_CARE = 2

export function isGroup({ children }: Entry): boolean {
  return children.some((child) => !child.values.note || isGroup(child))
}

export interface Target {
  readonly roots: readonly Entry[]
  /** In the order of the document. */
  readonly entries: readonly Entry[]
}

/** The file's items with just these changes; nothing if one needs a change that is not among them. */
export function targetOf(
  file: SourceFile,
  wanted: readonly WantedItem[],
  changes: readonly Change[],
): Target | undefined {
  const olds = file.items.map((item, index) =>
    newEntry(item.values, { index, item, place: present(file.places[index], 'place of an item') }),
  )
  for (const [index, entry] of olds.entries()) tie(entry, file.items[index], olds)

  const wanteds = wanted.map((item, index) => {
    const entry = (item.from === undefined ? undefined : olds[item.from]) ?? newEntry(item.values)
    entry.wanted = index
    return entry
  })
  const members = new Set(olds)
  for (const { kind, item, isQuoted } of changes) {
    const entry = present((kind === 'remove' ? olds : wanteds)[item], 'changed item')
    if (isQuoted) entry.care = MOST_CARE
    if (kind === 'add') members.add(entry)
    if (kind === 'remove') members.delete(entry)
    else apply(entry, kind, present(wanted[item], 'wanted item'), wanteds)
  }

  const target = arrange(members, olds, wanteds)
  const isWhole = target.entries.length === members.size
  for (const entry of members) entry.blockers = entry.blockers.filter((one) => members.has(one))
  return isWhole && target.entries.every(({ origin }) => !origin || members.has(origin))
    ? target
    : undefined
}

function newEntry(values: ItemValues, old?: Entry['old']): Entry {
  return {
    old,
    wanted: undefined,
    values,
    parent: undefined,
    children: [],
    origin: undefined,
    blockers: [],
    isUnordered: old?.item.isUnordered ?? false,
    staleNames: [],
    isPlaced: false,
    isChanged: false,
    care: 0,
    saysNote: false,
    saysBlockers: false,
  }
}

function tie(entry: Entry, item: FileItem | undefined, olds: readonly Entry[]): void {
  entry.parent = entryAt(olds, item?.parent)
  entry.origin = entryAt(olds, item?.origin)
  entry.blockers = item?.blockers.flatMap((index) => olds[index] ?? []) ?? []
}

function entryAt(entries: readonly Entry[], index: number | undefined): Entry | undefined {
  return index === undefined ? undefined : entries[index]
}

function apply(entry: Entry, kind: Change['kind'], item: WantedItem, all: readonly Entry[]): void {
  entry.isChanged = true
  if (kind === 'add' || kind === 'move') {
    entry.parent = entryAt(all, item.parent)
    entry.isPlaced = true
  }
  if (kind === 'add' || kind === 'origin') entry.origin = entryAt(all, item.origin)
  if (kind === 'blockers') {
    entry.blockers = item.blockers.flatMap((index) => all[index] ?? [])
    entry.staleNames = item.staleNames ?? []
  }
  if (kind === 'in_order') entry.isUnordered = item.isUnordered ?? false

  const field = FIELDS.find((name) => name === kind)
  if (field) entry.values = { ...entry.values, [field]: item.values[field] }
}

/** What stays keeps its order, and each placed entry follows the sibling that it is wanted after. */
function arrange(
  members: ReadonlySet<Entry>,
  olds: readonly Entry[],
  wanteds: readonly Entry[],
): Target {
  const isIn = (entry: Entry) => members.has(entry)
  const staying = groupBy(
    olds.filter((entry) => isIn(entry) && !entry.isPlaced),
    ({ parent }) => parent,
  )
  const inWantedOrder = groupBy(wanteds.filter(isIn), ({ parent }) => parent)

  const entries: Entry[] = []
  const childrenOf = (parent: Entry | undefined): Entry[] => {
    let anchor: Entry | undefined
    const runs = groupBy(inWantedOrder.get(parent) ?? [], (entry) =>
      entry.isPlaced ? anchor : (anchor = entry),
    )
    const children = [
      ...(runs.get(undefined) ?? []),
      ...(staying.get(parent) ?? []).flatMap((entry) => runs.get(entry) ?? entry),
    ]
    for (const child of children) {
      entries.push(child)
      child.children = childrenOf(child)
    }
    return children
  }
  return { roots: childrenOf(undefined), entries }
}
