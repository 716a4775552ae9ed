import { ifFewer, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  creativesInOrder,
  hasAnyTag,
  isLink,
  leastIdWithin,
  PRIORITIES,
  type Readiness,
  type Seen,
  taggedIds,
} from '../../tree/index.js'
import type { Selection } from './cursor.js'

const CHUNK = 200

/** For entries from any depth, which go by id. */
export interface Wanted {
  readonly under: Creative | undefined
  readonly after: number
  /** Checks access and the filters. */
  readonly keep: (rows: readonly Creative[]) => Promise<Seen[]>
}

export function tagged(
  scope: Scope,
  tags: readonly string[],
  wanted: Wanted,
): AsyncGenerator<Seen[]> {
  const { tx } = scope
  return creativesInOrder<'id', Seen>(
    scope,
    { under: wanted.under },
    {
      ...byRisingId(wanted),
      stretch: async (last, limit) =>
        creatives.get(tx, await taggedIds(tx, tags, last?.id ?? 0, limit)),
      keep: (rows) => wanted.keep(rows.filter((row) => hasAnyTag(row, tags))),
      shortcuts: [],
    },
  )
}

/**
 * For the filters of progress and time. A link is left out, since its origin is found. So is a
 * note, by a filter of progress: it has none.
 */
export function anywhere(
  scope: Scope,
  selection: Selection,
  wanted: Wanted,
): AsyncGenerator<Seen[]> {
  const asksProgress = (selection.progress_min ?? selection.progress_max) !== undefined
  const isWanted = (row: Creative) => !isLink(row) && !(asksProgress && row.note)

  return creativesInOrder<'id', Seen>(
    scope,
    { under: wanted.under },
    {
      ...byRisingId(wanted),
      stretch: (last, limit) =>
        creatives.find(scope.tx, { index: 'id', gt: [last?.id ?? 0], limit }),
      keep: (rows) => wanted.keep(rows.filter(isWanted)),
      shortcuts: [(most) => fewByIndex(scope, selection, most)],
    },
  )
}

function byRisingId({ under, after }: Wanted) {
  return {
    compare: (a: Pick<Creative, 'id'>, b: Pick<Creative, 'id'>) => a.id - b.id,
    after: { id: Math.max(after, under ? leastIdWithin(under) - 1 : 0) },
    count: CHUNK,
  }
}

export async function fewByIndex(
  { tx }: Scope,
  selection: Selection,
  most: number,
): Promise<Creative[] | undefined> {
  const { updated_since } = selection
  const rows = await creatives.find(tx, {
    index: 'listed',
    equal: [statesOf(selection), PRIORITIES],
    gte: updated_since === undefined ? undefined : [updated_since],
    limit: most,
  })
  return ifFewer(rows, most)
}

function statesOf({ progress_min, progress_max = 1, include_archived }: Selection): Readiness[] {
  if (progress_min === 1) return ['closed']
  if (progress_max < 1 && !include_archived) return ['waiting', 'workable']
  return ['closed', 'waiting', 'workable']
}
