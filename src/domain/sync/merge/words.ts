import { firstLine } from '../../core/index.js'
import { type Field, blockersOf, type Facts, parentOf, TOP, UNORDERED, valuesOf } from './facts.js'
import type { Item } from './item.js'
import type { Subject } from './outcome.js'
import type { Result } from './result.js'

// The items and values of a report, in words.

export function subjectOf(result: Result, item: Item, field: Field): Subject {
  const id = result.idOf(item.id)
  return {
    id: id > 0 && item.absence !== 'hidden' ? id : undefined,
    title: titleOf(result, item.id),
    line: result.written.lines.get(item.id)?.line.line,
    field,
  }
}

export function titleOf({ plan }: Result, id: number): string {
  const item = plan.items.get(id)
  // A link's line has no text of its own.
  const shown = plan.inFile[item?.line?.origin ?? -1] ?? item
  return firstLine(String((shown?.planned ?? shown?.file)?.text ?? ''))
}

export function placeWords(result: Result, after: number | undefined): string {
  return after ? `after ${titleOf(result, after)}` : 'first'
}

export function valueWords(result: Result, facts: Facts | undefined, field: Field): string {
  if (!facts) return ''
  const values = valuesOf(facts)

  switch (field) {
    case 'item':
    case 'order':
      return firstLine(values.text)
    case 'parent':
      return titleOf(result, parentOf(facts) ?? TOP)
    case 'blockers':
      return blockersOf(facts)
        .map((id) => titleOf(result, id))
        .concat(facts[UNORDERED] ? 'none by the order' : '')
        .filter(Boolean)
        .join(', ')
    case 'tags':
      return values.tags.join(', ')
    case 'done':
      return values.done ? 'done' : 'open'
    case 'note':
    case 'archived':
      return values[field] ? 'yes' : 'no'
    case 'text':
    case 'hold':
    case 'priority':
      return String(values[field])
  }
}
