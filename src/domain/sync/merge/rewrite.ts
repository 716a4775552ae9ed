import type { FileItem, PlanFile, WantedItem } from '../../planning/index.js'
import {
  blockerIn,
  blockersOf,
  differingFacts,
  type Facts,
  parentOf,
  TOP,
  UNORDERED,
  valuesOf,
  withFact,
} from './facts.js'
import { factsOfLine } from './gather.js'
import { inDocumentOrder, isShared, type Item, type Plan } from './item.js'
import type { Orders } from './order.js'
import { staleNamesOf } from './stale-names.js'

export interface WrittenLine {
  readonly line: FileItem
  readonly facts: Facts
}

/** What the file says after it was rewritten. */
export interface Written {
  readonly file: PlanFile
  /** For each of its items. */
  readonly ids: readonly (number | undefined)[]
  /** By id, in the file's order. */
  readonly lines: ReadonlyMap<number, WrittenLine>
  /** The file's words on what it could not take, by id. */
  readonly refusals: ReadonlyMap<number, string>
}

export async function rewrite(plan: Plan, orders: Orders, given: PlanFile): Promise<Written> {
  const items = inDocumentOrder(orders.wanted).flatMap((id) => plan.items.get(id) ?? [])
  const isAsGiven = (item: Item, index: number): boolean =>
    item.index === index && differingFacts(item.file ?? {}, item.wanted ?? {}).length === 0

  if (items.length === given.items.length && items.every(isAsGiven)) {
    return writtenOf(
      given,
      items.map(({ id }) => id),
      new Map(),
    )
  }

  const { file, indexes, unwritten } = await given.rewrite(wantedItemsOf(plan, items))
  const ids = file.items.map((): number | undefined => undefined)
  indexes.forEach((index, wanted) => {
    if (index !== undefined) ids[index] = items[wanted]?.id
  })
  const refusals = new Map(unwritten.map(({ item, why }) => [items[item]?.id ?? TOP, why]))
  return writtenOf(file.text === given.text ? given : file, ids, refusals)
}

/**
 * Writing one thing can change another, as a tick ends what `[-]` or `[~]` said. The tree follows,
 * and with `take: file` it also follows where the file could not take its value.
 */
export function followWriting(plan: Plan, written: Written): void {
  for (const item of plan.inFile) {
    const facts = written.lines.get(item.id)?.facts
    if (!facts || !item.wanted) continue

    for (const fact of differingFacts(item.wanted, facts)) {
      if (!item.planned || fact === 'parent' || !isShared(plan, item, fact)) continue
      const wasAgreed =
        item.wanted[fact] === item.file?.[fact] && item.wanted[fact] === item.planned[fact]
      const isLoss = facts[fact] === undefined && (fact === 'done' || blockerIn(fact) !== undefined)

      if ((wasAgreed && !isLoss) || plan.options.take === 'file') {
        item.planned = withFact(item.planned, fact, facts[fact])
      }
    }
  }
}

function wantedItemsOf(plan: Plan, items: readonly Item[]): WantedItem[] {
  const indexes = new Map(items.map(({ id }, index) => [id, index]))

  return items.map((item) => {
    const { index, line, creative, wanted = {} } = item
    const origin = line ? plan.inFile[line.origin ?? -1]?.id : creative?.origin
    return {
      from: index,
      values: valuesOf(wanted),
      parent: indexes.get(parentOf(wanted) ?? TOP),
      origin: indexes.get(origin ?? TOP),
      blockers: blockersOf(wanted).flatMap((id) => indexes.get(id) ?? []),
      isUnordered: wanted[UNORDERED] === true,
      staleNames: staleNamesOf(plan, item),
    }
  })
}

function writtenOf(file: PlanFile, ids: Written['ids'], refusals: Written['refusals']): Written {
  const lines = new Map<number, WrittenLine>()
  file.items.forEach((line, index) => {
    const id = ids[index]
    if (id !== undefined) lines.set(id, { line, facts: factsOfLine(line, ids) })
  })
  return { file, ids, lines, refusals }
}
