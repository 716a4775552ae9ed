import { chunks, counted, groupBy, quoted, type Scope } from '../../core/index.js'
import { seeIds } from '../../tree/index.js'
import type { Tracker } from './item.js'
import { type Known, trackerItems } from './known.js'

const CHUNK = 2000

/**
 * Warns of items that are new at this place, but came in at another. Ids such as `1` recur in
 * every project, so the title has to be the same too.
 */
export async function trackerRepeats(
  scope: Scope,
  { format, items }: Tracker,
  known: ReadonlyMap<string, Known>,
): Promise<string[]> {
  const titles = new Map(
    items.filter(({ key }) => !known.has(key)).map(({ key, title }) => [key, title]),
  )

  const earlier = []
  for (const keys of chunks([...titles.keys()], CHUNK)) {
    const rows = await trackerItems.find(scope.tx, { index: 'key', equal: [format, keys] })
    const same = rows.filter(({ key, title }) => titles.get(key) === title)
    const readable = await seeIds(
      scope,
      same.map(({ id }) => id),
    )
    earlier.push(...same.filter(({ id }) => readable.has(id)))
  }

  const places = groupBy(earlier, ({ parent_id }) => parent_id)
  const [most] = [...places.values()].sort((a, b) => b.length - a.length)
  const [first] = most ?? []
  if (!most || !first) return []

  const place = await placeName(scope, first.parent_id)
  const repeated = `${counted(most.length, 'item')} of this tracker came in before`
  return [
    place === undefined
      ? `${repeated}, such as [${first.id}], and this import repeats them.`
      : `${repeated}, ${place}, and this import repeats them. An import there adds only what is new.`,
  ]
}

/** None for a parent that is gone, or that the caller may not read. */
async function placeName(scope: Scope, parentId: number): Promise<string | undefined> {
  if (parentId === 0) return 'at the top level'
  const parent = (await seeIds(scope, [parentId])).get(parentId)
  return parent && `under [${parentId}] ${quoted(parent.content.title)}`
}
