import type { Memory } from './base.js'
import {
  differingFacts,
  type Facts,
  fieldOf,
  parentOf,
  storedFacts,
  type Value,
  withFact,
} from './facts.js'
import { familiesOf, isLink, isShared, type Item } from './item.js'
import { aftersIn, type List, weave, within } from './lists.js'
import { archivedIn } from './presence.js'
import type { Result } from './result.js'

/** What one version of the file says of each item, by id and in its order. */
export type Lines = ReadonlyMap<number, Facts>

/** What the next sync is to know of each item, if it finds this version of the file. */
export function remember(result: Result, lines: Lines): Map<number, Memory> {
  const { plan, idOf } = result
  const agreements = new Map<number, Facts>()
  for (const item of plan.items.values()) {
    const agreed = agreementOn(result, item, lines)
    if (agreed) agreements.set(item.id, agreed)
  }

  const places = placesIn(result, lines, agreements)
  const isArchived = archivedIn(plan)
  const memories = new Map<number, Memory>()

  for (const [id, agreed] of agreements) {
    const item = plan.items.get(id)
    if (!item) continue
    const file = lines.get(id)
    const [after, heldAfter] = [places.afters.get(id), places.heldAfters.get(id)]
    const held = file && item.tree ? heldValues(result, item, file) : item.memory?.held
    const text = file ? file.text : item.memory?.said
    const isOut = item.absence === undefined ? isArchived(item) : item.absence !== 'hidden'
    const isRetired = isOut || item.memory?.missing === 'retired'

    memories.set(id, {
      agreed: storedFacts(agreed, idOf),
      ...(after !== undefined && { after: idOf(after) }),
      ...(held && { held }),
      ...(heldAfter !== undefined && { heldAfter: idOf(heldAfter) }),
      ...(typeof text === 'string' && text !== agreed.text && { said: text }),
      ...(!file && !item.isCandidate && { missing: isRetired ? 'retired' : 'gone' }),
      ...(item.isCandidate && item.memory?.missing && { missing: item.memory.missing }),
    })
  }
  return memories
}

/** Where the sides still differ, the old agreement stands, so the next sync sees the same changes. */
function agreementOn(result: Result, item: Item, lines: Lines): Facts | undefined {
  const before = item.memory?.agreed
  const file = lines.get(item.id) ?? item.file
  const tree = result.treeFactsOf(item)

  if (!file) return before
  if (!tree) {
    const isMarked = item.absence === 'trashed' && file.archived === true
    return before && isMarked ? withFact(before, 'archived', true) : before
  }

  const isOpen = (fact: string): boolean => {
    if (!isShared(result.plan, item, fact)) return !isLink(item)
    // A stale name is to be corrected again if this correction is never saved.
    if (fieldOf(fact) === 'blockers' && item.verdicts?.get(fact) === 'to_file') return false
    // What writing made of a value is never an edit of the file.
    return file[fact] !== tree[fact] && item.file !== undefined && file[fact] === item.file[fact]
  }
  return differingFacts(file, before ?? {})
    .filter(isOpen)
    .reduce((agreed, fact) => withFact(agreed, fact, before?.[fact]), file)
}

function heldValues(result: Result, item: Item, file: Facts): Memory['held'] {
  const tree = result.treeFactsOf(item)
  const held = [...(item.oldValues ?? [])]
    .filter(([fact]) => file[fact] !== tree?.[fact] && file[fact] === item.file?.[fact])
    .map(([fact, value]): [string, Value | null] => [fact, value ?? null])
  return held.length > 0 ? Object.fromEntries(held) : undefined
}

interface Places {
  readonly afters: Map<number, number>
  readonly heldAfters: Map<number, number>
}

/** Once the tree has the file's moves, the file's order is the one to look for changes from. */
function placesIn(result: Result, lines: Lines, agreements: ReadonlyMap<number, Facts>): Places {
  const { plan, orders } = result
  const onBothSides = [...lines.keys()]
    .flatMap((id) => plan.items.get(id) ?? [])
    .filter((item) => result.treeFactsOf(item))
  const inFile = familiesOf(onBothSides, ({ id }) => lines.get(id))
  const places: Places = { afters: new Map(), heldAfters: new Map() }

  for (const parent of new Set([...inFile.keys(), ...orders.base.keys()])) {
    const members = (list: List = []): List =>
      list.filter((id) => parentOf(agreements.get(id)) === parent)
    const [before, file] = [members(orders.base.get(parent)), members(inFile.get(parent))]
    const disorder = orders.disorders.get(parent)
    const isSettled = !disorder && !result.unplaced.has(parent)
    if (!isSettled && within(before, file).length === 0) continue

    // Where only the file is behind, a new item's place in it must not look like a move in the tree.
    const newer = disorder?.reason === 'behind' ? members(orders.planned.get(parent)) : file
    const order = isSettled ? weave(file, before) : weave(before, newer)
    for (const [id, after] of aftersIn(order)) places.afters.set(id, after)
    for (const [id, after] of aftersIn(members(disorder?.old))) places.heldAfters.set(id, after)
  }
  return places
}
