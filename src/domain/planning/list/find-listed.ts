import { allActors } from '../../access/index.js'
import { chunks, type Scope, unique } from '../../core/index.js'
import {
  type Creative,
  creatives,
  FEW,
  type Readiness,
  type Seen,
  smallReach,
  smallSubtree,
  taggedIds,
} from '../../tree/index.js'
import type { Standing } from '../browse/rows.js'
import { nextChunkSize } from '../browse/scan.js'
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
export async function findListed(scope: Scope, wanted: Wanted): Promise<Seen[]> {
  const found: Seen[] = []
  for await (const rows of inOrder(scope, wanted)) {
    if (found.push(...(await passing(scope, rows, wanted.filter))) >= wanted.count) break
  }
  return found.slice(0, wanted.count)
}

/** From the index, unless one chunk of it fills no page and the filter leads to few rows. */
async function* inOrder(scope: Scope, wanted: Wanted): AsyncGenerator<Creative[]> {
  const compare = comparer(wanted.order)
  for (let { after, count: limit } = wanted, isFirst = true; ; isFirst = false) {
    const rows = await nextRows(scope, { ...wanted, after }, limit)
    yield rows

    const last = rows[limit - 1]
    if (!last) return

    const few = isFirst ? await rowsOfFilter(scope, wanted.filter) : undefined
    if (few) return yield* chunks(few.filter((row) => compare(last, row) < 0).sort(compare), limit)
    after = last
    limit = nextChunkSize(limit)
  }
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

/** All the rows that the filter could let through, if they are few. */
async function rowsOfFilter(scope: Scope, filter: ListFilter): Promise<Creative[] | undefined> {
  return (
    (await smallReach(scope)) ??
    (await fewAssigned(scope, filter)) ??
    (await fewTagged(scope, filter)) ??
    (await smallSubtree(scope.tx, filter.under))
  )
}

async function fewAssigned({ tx }: Scope, filter: ListFilter): Promise<Creative[] | undefined> {
  const { assigneeId, standings } = filter
  const isAnyones = standings.every((standing) => standing === 'active')
  if (!assigneeId && !isAnyones) return undefined

  const holders = assigneeId || (await allActors(tx)).map(({ id }) => id)
  const equal = [holders, statesOf(filter), filter.priorities]
  const rows = await creatives.find(tx, { index: 'work', equal, limit: FEW })
  return rows.length < FEW ? rows : undefined
}

async function fewTagged({ tx }: Scope, { tags }: ListFilter): Promise<Creative[] | undefined> {
  const ids = await taggedIds(tx, tags, 0, FEW)
  return tags.length > 0 && ids.length < FEW ? creatives.get(tx, ids) : undefined
}

function statesOf({ standings }: ListFilter): Readiness[] {
  return unique(standings.flatMap((standing) => STATES[standing]))
}
