import { allows, isWithin } from '../../access/index.js'
import type { Level, Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  FEW,
  hasAnyTag,
  PRIORITIES,
  see,
  type Seen,
  silentClaimants,
  smallSubtree,
  taggedIds,
} from '../../tree/index.js'

const LONGEST_CHUNK = 2000

/** One row that fails the filter in the first chunk does not mean that few rows pass it. */
const CHUNKS_BEFORE_FILTER = 2

export interface ReadyFilter {
  readonly under?: Creative
  readonly tags?: readonly string[]
  /** What the caller needs on a task for it to count. */
  readonly level: Level
  /** Only tasks that come after this one. */
  readonly after?: Pick<Creative, 'priority' | 'id'>
}

/** The first `count` tasks that are free to take, by priority and then age. */
export async function readyTasks(
  scope: Scope,
  filter: ReadyFilter,
  count: number,
): Promise<Seen[]> {
  const { under, tags = [], level, after } = filter
  const silent = await silentClaimants(scope)
  const isWanted = (row: Creative) =>
    row.state === 'workable' &&
    (row.assignee_id === 0 || (row.claimed && silent.includes(row.assignee_id))) &&
    (!under || isWithin(row, under)) &&
    (tags.length === 0 || hasAnyTag(row, tags)) &&
    (!after || inQueueOrder(after, row) < 0)
  const keep = async (rows: readonly Creative[]) =>
    (await see(scope, rows.filter(isWanted))).filter((seen) => allows(seen.nodeLevel, level))
  const first = (found: readonly Seen[]) =>
    found.toSorted((a, b) => inQueueOrder(a.node, b.node)).slice(0, count)

  const found = await keep(
    await creatives.find(scope.tx, { index: 'work', equal: [silent, 'workable'] }),
  )
  let taken = 0
  let chunksRead = 0
  for await (const { rows, isFull } of unassigned(scope, after, count)) {
    const kept = await keep(rows)
    found.push(...kept)
    if ((taken += kept.length) >= count) break
    if (!isFull || ++chunksRead !== CHUNKS_BEFORE_FILTER) continue

    const own = await rowsOfFilter(scope, filter)
    if (own) return first(await keep(own))
  }
  return first(found)
}

function inQueueOrder(
  a: Pick<Creative, 'priority' | 'id'>,
  b: Pick<Creative, 'priority' | 'id'>,
): number {
  return a.priority - b.priority || a.id - b.id
}

/** The queue in growing chunks, so that the usual call reads no more rows than it shows. */
async function* unassigned(
  { tx }: Scope,
  start: ReadyFilter['after'],
  count: number,
): AsyncGenerator<{ rows: Creative[]; isFull: boolean }> {
  let after = start
  for (let limit = count; ; limit = Math.min(LONGEST_CHUNK, limit * 8)) {
    const rows = after
      ? await creatives.find(tx, {
          index: 'work',
          equal: [0, 'workable', after.priority],
          gt: [after.id],
          limit,
        })
      : []
    const lower = PRIORITIES.filter((priority) => priority > (after?.priority ?? -1))
    if (rows.length < limit) {
      rows.push(
        ...(await creatives.find(tx, {
          index: 'work',
          equal: [0, 'workable', lower],
          limit: limit - rows.length,
        })),
      )
    }

    yield { rows, isFull: rows.length === limit }
    after = rows[limit - 1]
    if (!after) return
  }
}

/** All the rows that the filter could let through, if they are few. */
async function rowsOfFilter(
  { tx }: Scope,
  { under, tags = [] }: ReadyFilter,
): Promise<Creative[] | undefined> {
  const subtree = await smallSubtree(tx, under)
  if (subtree) return subtree

  const ids = await taggedIds(tx, tags, 0, FEW)
  return tags.length > 0 && ids.length < FEW ? creatives.get(tx, ids) : undefined
}
