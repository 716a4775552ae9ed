import { ancestorIds, isInbox } from '../../access/index.js'
import { byId, counted, groupBy, type LoggedEvent, present, unique } from '../../core/index.js'
import { type Creative, creatives, loadSightings } from '../../tree/index.js'
import { idsIn, ofTypes, type Teller, type Told, toldOf } from '../deed.js'

/** More siblings than this, added at once, are told as one deed of their parent. */
const MOST_SINGLE = 5

/** What was added at once is told at its top, so that an import is a line and not a flood. */
export const tellAdditions: Teller = async (scope, stretch) => {
  const events = ofTypes(stretch, 'creative.created')
  const rows = byId(await creatives.get(scope.tx, idsIn(events)))
  const aboveIds = unique([...rows.values()].flatMap(ancestorIds))
  const [above, sightingOf] = await Promise.all([
    creatives.get(scope.tx, aboveIds).then(byId),
    loadSightings(scope, aboveIds),
  ])

  const parentOf = (row: Creative): Creative | undefined =>
    row.id !== stretch.under && sightingOf(row.parent_id) ? above.get(row.parent_id) : undefined
  const topOf = (row: Creative): Creative => {
    const parent = parentOf(row)
    const isWith = parent?.created_at === row.created_at && parent.created_by === row.created_by
    return isWith ? topOf(parent) : row
  }

  return events.flatMap((event) => {
    const added = event.ids.flatMap((id) => rows.get(id) ?? []).filter((row) => !isInbox(row))
    const families = [...groupBy(added, (row) => topOf(row).id).values()].map((all) => ({
      top: topOf(present(all[0], 'added row')),
      all,
    }))
    return [...groupBy(families, ({ top }) => parentOf(top)?.id ?? 0)].flatMap(([parentId, own]) =>
      own.length > MOST_SINGLE
        ? addedUnder(event, parentId, own.flatMap(({ all }) => all).length)
        : own.toReversed().map((family) => addedWhole(event, family)),
    )
  })
}

function addedWhole(event: LoggedEvent, { top, all }: { top: Creative; all: Creative[] }): Told {
  // A large import is several events, of which only one names its top.
  if (!all.some(({ id }) => id === top.id)) return addedUnder(event, top.id, all.length)
  const rest = all.length > 1 ? `, with ${counted(all.length - 1, 'item')} under it` : ''
  return toldOf(event, top.id, 'added', `added it${rest}`)
}

function addedUnder(event: LoggedEvent, id: number, count: number): Told {
  return toldOf(event, id, 'added', `added ${counted(count, 'item')}${id === 0 ? '' : ' under it'}`)
}
