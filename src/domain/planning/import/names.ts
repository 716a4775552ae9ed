import { groupBy } from '../../core/index.js'
import { titleOf } from '../../tree/index.js'
import { keyOf, labelOf } from './labels.js'

export interface Named<Item> {
  readonly item: Item
  readonly text: string
  readonly isWork: boolean
}

/** Whether an item with this text answers to the name. */
export function bearsName(text: string, name: string): boolean {
  const label = labelOf(name) === name ? labelOf(text) : undefined
  return label === undefined ? titleOf(text) === name : keyOf(label) === keyOf(name)
}

/** What an annotation may call the items of a document: by their label, or else by their title. */
export class Names<Item> {
  private index?: Record<'byLabel' | 'byTitle', ReadonlyMap<string, readonly Named<Item>[]>>

  /** Most documents use no name, so the items are only listed when one is looked up. */
  constructor(private readonly list: () => readonly Named<Item>[]) {}

  /** The items that answer to the name. A note or an archived item does only if no task does. */
  find(name: string): readonly Item[] {
    const { byLabel, byTitle } = (this.index ??= this.build())
    const labelled = labelOf(name) === name ? byLabel.get(keyOf(name)) : undefined
    return (labelled ?? byTitle.get(name) ?? []).map(({ item }) => item)
  }

  /** A name to which this item alone answers. */
  nameOf(item: Item, text: string): string | undefined {
    return [labelOf(text), titleOf(text)].find((name) => {
      const [found, other] = name ? this.find(name) : []
      return found === item && other === undefined
    })
  }

  private build(): NonNullable<typeof this.index> {
    const all = this.list()
    return {
      byLabel: firstTwoBy(all, (text) => keyOf(labelOf(text) ?? '')),
      byTitle: firstTwoBy(all, titleOf),
    }
  }
}

/** Two are enough to know that a name is ambiguous. */
function firstTwoBy<Item>(
  all: readonly Named<Item>[],
  nameOf: (text: string) => string,
): Map<string, Named<Item>[]> {
  const groups = groupBy(all, ({ text }) => nameOf(text))
  for (const [name, group] of groups) {
    const work = group.filter(({ isWork }) => isWork)
    groups.set(name, (work.length > 0 ? work : group).slice(0, 2))
  }
  return groups
}
