import { takeFirst, type Scope, unique } from '../../core/index.js'
import {
  type Creative,
  creatives,
  creativesInOrder,
  fewAssigned,
  type Readiness,
  type Seen,
} from '../../tree/index.js'
import type { Standing } from '../browse/rows.js'
import { type ListFilter, passing } from './filter.js'
import { comparer, type Order, type Position } from './order.js'

/** Where in the index each standing may be. */
const STATES: Readonly<Record<Standing, readonly Readiness[]>> = {
  ready: ['workable'],
  active: ['workable'],
  blocked: ['waiting'],
  held: ['waiting'],
  group: ['waiting'],
  done: ['closed'],
  note: ['closed'],
  archived: ['closed', 'waiting'],
}

export interface Wanted {
  readonly filter: ListFilter
  readonly order: Order
  readonly after?: Position
  readonly count: number
}

/** The first `count` Creatives that pass the filter, in order. */
export function findListed(scope: Scope, wanted: Wanted): Promise<Seen[]> {
  const { filter, order, count } = wanted
  const listed = creativesInOrder<keyof Position, Seen>(scope, filter, {
    stretch: (after, limit) => nextRows(scope, { ...wanted, after }, limit),
    compare: comparer(order),
    keep: (rows) => passing(scope, rows, filter),
    after: wanted.after,
    count,
    shortcuts: [(most) => fewTaken(scope, filter, most)],
  })
  return takeFirst(listed, count)
}

/** Merges one range of the index for each state and priority. */
async function nextRows({ tx }: Scope, wanted: Wanted, limit: number): Promise<Creative[]> {
  const { filter, order, after } = wanted
  const rows: Creative[] = []
  for (const priority of filter.priorities.toSorted((a, b) => a - b)) {
    if (order === 'priority' && rows.length >= limit) break
    if (order === 'priority' && after && priority < after.priority) continue

    const goesOn = after && (order === 'updated' || priority === after.priority)
    const end = filter.before === undefined ? undefined : [filter.before]
    for (const state of statesOf(filter)) {
      const range = await creatives.find(tx, {
        index: 'listed',
        equal: [state, priority],
        gte: filter.since === undefined ? undefined : [filter.since],
        lt: goesOn ? [after.updated_at, after.id] : end,
        descending: true,
        limit,
      })
      rows.push(...range)
    }
  }
  return rows.sort(comparer(order)).slice(0, limit)
}

async function fewTaken(
  { tx }: Scope,
  filter: ListFilter,
  most: number,
): Promise<Creative[] | undefined> {
  const { assigneeId, standings, priorities } = filter
  const isAnyones = standings.every((standing) => standing === 'active')
  if (!assigneeId && !isAnyones) return undefined

  return fewAssigned(
    tx,
    { assigneeId: assigneeId || undefined, states: statesOf(filter), priorities },
    most,
  )
}

function statesOf({ standings }: ListFilter): Readiness[] {
  return unique(standings.flatMap((standing) => STATES[standing]))
}
