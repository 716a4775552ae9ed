import type { FileItem } from '../../planning/index.js'
import type { Base, BaseItem, Doubt, Memory } from './base.js'
import { blockerIn, type Facts, parentOf, type Value } from './facts.js'
import { append, chain, type List } from './lists.js'
import type { ConflictReason, HeldReason } from './outcome.js'
import type { Absence, MergeOptions, TreeItem } from './sides.js'

/** Where a fact on which the sides differ goes, or why it goes nowhere. */
export type Verdict = 'to_tree' | 'to_file' | ConflictReason | HeldReason

/** One item of the plan as the three sides have it. The steps of a merge fill in the second half. */
export interface Item {
  /** Negative if it has no Creative. */
  readonly id: number
  readonly row: BaseItem | undefined
  /** The part of the row that holds for this file. */
  readonly memory: Memory | undefined
  readonly line: FileItem | undefined
  /** Of its line among the file's items. */
  readonly index: number | undefined
  readonly creative: TreeItem | undefined
  readonly absence: Absence | undefined
  /** Its line may be one of some Creatives. */
  readonly doubt: Doubt | undefined
  /** A doubtful line may be this Creative. */
  readonly isCandidate: boolean
  readonly file: Facts | undefined
  readonly tree: Facts | undefined
  readonly since: Facts | undefined
  /** The blockers that only the order put in the tree. They are not among its facts. */
  readonly follows: List

  /** What the file is to say; none if it is to have no line. */
  wanted: Facts | undefined
  /** What the tree is to say; none if it is to have no Creative in the plan. */
  planned: Facts | undefined
  /** Why it stays on one side only. */
  standing?: HeldReason | undefined
  verdicts?: Map<string, Verdict>
  /** The values that the file has, or was edited from, only because it is old. */
  oldValues?: Map<string, Value | undefined>
}

/** Lists of siblings by their parent. */
export type Families = ReadonlyMap<number, List>

export interface Plan {
  readonly items: ReadonlyMap<number, Item>
  /** Those with a line, in the file's order. */
  readonly inFile: readonly Item[]
  /** Those with a Creative, in the tree's order. */
  readonly inTree: readonly Item[]
  readonly base: Base
  readonly options: MergeOptions
  readonly version: string
  /** The file is exactly one of its earlier versions. */
  readonly isOld: boolean
  readonly sinceOrder: Families
  /** `since` is news: the last sync did not start from it, so the file may not have seen the base. */
  readonly hasBranched: boolean
}

export function isLink({ line, creative }: Item): boolean {
  return line?.origin !== undefined || creative?.origin !== undefined
}

/** Whether both sides can speak of this fact of an item that both have. */
export function isShared(plan: Plan, item: Item, fact: string): boolean {
  if (isLink(item)) return fact === 'parent' || fact === 'archived'

  const id = blockerIn(fact)
  if (id === undefined) return true
  const blocker = plan.items.get(id)
  return blocker?.wanted !== undefined && blocker.planned !== undefined
}

export function familiesOf(
  items: Iterable<Item>,
  factsOf: (item: Item) => Facts | undefined,
): Families {
  const families = new Map<number, number[]>()
  for (const item of items) {
    const parent = parentOf(factsOf(item))
    if (parent !== undefined) append(families, parent, item.id)
  }
  return families
}

/** The orders that the base remembers. */
export function rememberedOrder(
  memories: Iterable<{ readonly id: number; readonly memory: Memory | undefined }>,
  link: 'after' | 'heldAfter',
): Families {
  const afters = new Map<number, Map<number, number>>()
  for (const { id, memory } of memories) {
    const [parent, after] = [parentOf(memory?.agreed), memory?.[link]]
    if (parent === undefined || after === undefined) continue
    afters.set(parent, (afters.get(parent) ?? new Map<number, number>()).set(id, after))
  }
  return new Map(Array.from(afters, ([parent, siblings]) => [parent, chain(siblings)]))
}

/** From the top down, each parent before its children. */
export function inDocumentOrder(families: Families): number[] {
  const ids: number[] = []
  const waiting = [0]
  for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
    ids.push(id)
    for (const child of (families.get(id) ?? []).toReversed()) waiting.push(child)
  }
  return ids.slice(1)
}
