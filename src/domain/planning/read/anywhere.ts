import { chunks, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  FEW,
  isLink,
  PRIORITIES,
  type Readiness,
  smallReach,
  smallSubtree,
} from '../../tree/index.js'
import type { Selection } from './cursor.js'

const CHUNK = 200

/**
 * The rows above an id that the filters of progress and time could let through, by id. A link is
 * left out, since its origin is found. So is a note, by a filter of progress: it has none.
 */
export async function* rowsAnywhere(
  scope: Scope,
  selection: Selection,
  top: Creative | undefined,
  after: number,
): AsyncGenerator<Creative[]> {
  const asksProgress = (selection.progress_min ?? selection.progress_max) !== undefined
  const isWanted = (row: Creative) => row.id > after && !isLink(row) && !(asksProgress && row.note)

  const few =
    (await smallReach(scope)) ??
    (await smallSubtree(scope.tx, top)) ??
    (await fewByIndex(scope, selection))
  if (few) {
    const rest = few.filter(isWanted).sort((a, b) => a.id - b.id)
    return yield* chunks(rest, CHUNK)
  }

  for (let above: number | undefined = after; above !== undefined;) {
    const rows: Creative[] = await creatives.find(scope.tx, {
      index: 'id',
      gt: [above],
      limit: CHUNK,
    })
    yield rows.filter(isWanted)
    above = rows[CHUNK - 1]?.id
  }
}

async function fewByIndex({ tx }: Scope, selection: Selection): Promise<Creative[] | undefined> {
  const { updated_since } = selection
  const rows = await creatives.find(tx, {
    index: 'listed',
    equal: [statesOf(selection), PRIORITIES],
    gte: updated_since === undefined ? undefined : [updated_since],
    limit: FEW,
  })
  return rows.length < FEW ? rows : undefined
}

function statesOf({ progress_min, progress_max = 1, include_archived }: Selection): Readiness[] {
  if (progress_min === 1) return ['closed']
  if (progress_max < 1 && !include_archived) return ['waiting', 'workable']
  return ['closed', 'waiting', 'workable']
}
