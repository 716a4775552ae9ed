import { allows, isWithin } from '../../access/index.js'
import { takeFirst, type Level, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  creativesInOrder,
  hasAnyTag,
  PRIORITIES,
  see,
  type Seen,
  silentClaimants,
} from '../../tree/index.js'

type Position = Pick<Creative, 'priority' | 'id'>

export interface ReadyFilter {
  readonly under?: Creative
  readonly tags?: readonly string[]
  /** What the caller needs on a task for it to count. */
  readonly level: Level
  /** Only tasks that come after this one. */
  readonly after?: Position
}

/** The first `count` tasks that are free to take, by priority and then age. */
export async function readyTasks(
  scope: Scope,
  filter: ReadyFilter,
  count: number,
): Promise<Seen[]> {
  const { under, tags = [], level, after } = filter
  const isWanted = (row: Creative) =>
    row.state === 'workable' &&
    (!under || isWithin(row, under)) &&
    (tags.length === 0 || hasAnyTag(row, tags)) &&
    (!after || inQueueOrder(after, row) < 0)
  const keep = async (rows: readonly Creative[]) =>
    (await see(scope, rows.filter(isWanted))).filter((seen) => allows(seen.nodeLevel, level))

  const nobodys = creativesInOrder<keyof Position, Seen>(scope, filter, {
    stretch: (last, limit) => unassigned(scope, last, limit),
    compare: inQueueOrder,
    keep: (rows) => keep(rows.filter((row) => row.assignee_id === 0)),
    after,
    count,
    shortcuts: [],
  })
  const found = await Promise.all([takeFirst(nobodys, count), lapsed(scope).then(keep)])
  return found
    .flat()
    .sort((a, b) => inQueueOrder(a.node, b.node))
    .slice(0, count)
}

function inQueueOrder(a: Position, b: Position): number {
  return a.priority - b.priority || a.id - b.id
}

async function lapsed(scope: Scope): Promise<Creative[]> {
  const equal = [await silentClaimants(scope), 'workable']
  return (await creatives.find(scope.tx, { index: 'work', equal })).filter((row) => row.claimed)
}

async function unassigned(
  { tx }: Scope,
  after: Position | undefined,
  limit: number,
): Promise<Creative[]> {
  const rows = after
    ? await creatives.find(tx, {
        index: 'work',
        equal: [0, 'workable', after.priority],
        gt: [after.id],
        limit,
      })
    : []
  if (rows.length === limit) return rows

  const lower = PRIORITIES.filter((priority) => priority > (after?.priority ?? -1))
  const equal = [0, 'workable', lower]
  return [
    ...rows,
    ...(await creatives.find(tx, { index: 'work', equal, limit: limit - rows.length })),
  ]
}
