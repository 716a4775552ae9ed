import { fingerprint } from '../../core/index.js'
import type { OldLine } from './base.js'
import { TOP } from './facts.js'
import type { Item, Plan } from './item.js'
import type { Result } from './result.js'

// Lines that the file has only because it is old have no row, so they are known by text and place.

export function lineMarkOf({ file }: Item): string {
  return fingerprint(String(file?.text))
}

/** Those that the last sync held. One with other words in the place of such a line is an edit of it. */
export function stillOldLines({ base, inFile }: Plan): Set<Item> {
  const { oldLines = [] } = base.file
  if (oldLines.length === 0) return new Set()

  const lines = placed(inFile, (id) => id)
  const [before, now] = [oldLines, lines].map((list) => new Set(list.map(({ mark }) => mark)))
  const vacant = oldLines.filter(({ mark }) => !now?.has(mark)).map(({ below }) => below)

  const found = new Set<Item>()
  for (const { item, mark, below } of lines) {
    const place = vacant.indexOf(below)
    if (before?.has(mark)) found.add(item)
    else if (place >= 0) {
      vacant.splice(place, 1)
      found.add(item)
    }
  }
  return found
}

export function nextOldLines({ plan, written, idOf }: Result): OldLine[] {
  const items = [...written.lines.keys()].flatMap((id) => plan.items.get(id) ?? [])
  // Those that were removed count too, since that text may never be saved.
  const removed = placed(plan.inFile, idOf).filter(({ item }) => !item.wanted)
  return [...placed(items, idOf).filter(({ item }) => item.standing === 'behind'), ...removed].map(
    ({ mark, below }) => ({ mark, below }),
  )
}

/** The lines that have no Creative. */
function placed(items: readonly Item[], idOf: Result['idOf']): (OldLine & { item: Item })[] {
  let below = TOP
  return items.flatMap((item) => {
    if (idOf(item.id) < 0) return { item, mark: lineMarkOf(item), below }
    below = idOf(item.id)
    return []
  })
}
