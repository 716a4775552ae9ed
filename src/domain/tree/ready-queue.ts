import { allows, isWithin, type loadOwnAccess } from '../access/index.js'
import { takeFirst, type Level, type Scope } from '../core/index.js'
import { canLapse, silentClaimants } from './claims.js'
import { type Creative, creatives, PRIORITIES } from './creatives.js'
import { leastIdWithin } from './least-ids.js'
import { leastWorkableInReach } from './reach.js'
import { see, type Seen } from './seen.js'
import { creativesInOrder } from './shortcuts.js'
import { hasAnyTag } from './tags.js'

type Position = Pick<Creative, 'priority' | 'id'>

export interface ReadyFilter {
  readonly under?: Creative
  readonly tags?: readonly string[]
  /** What the caller needs on a task for it to count. */
  readonly level: Level
  /** Only tasks that come after this one. */
  readonly after?: Position
  /** Is told of a task that may come first, before its access is looked up. */
  readonly onLikely?: (task: Creative) => void
  /** How access is looked up, if not by place. */
  readonly load?: typeof loadOwnAccess
}

/** The first `count` tasks that are free to take, by priority and then age. */
export async function readyTasks(
  scope: Scope,
  filter: ReadyFilter,
  count: number,
): Promise<Seen[]> {
  const { under, tags = [], level, after, onLikely, load } = filter
  const isWanted = (row: Creative) =>
    row.state === 'workable' &&
    (!under || isWithin(row, under)) &&
    (tags.length === 0 || hasAnyTag(row, tags)) &&
    (!after || inQueueOrder(after, row) < 0)
  const keep = async (rows: readonly Creative[]) => {
    const wanted = rows.filter(isWanted)
    if (wanted[0]) onLikely?.(wanted[0])
    return (await see(scope, wanted, load)).filter((seen) => allows(seen.nodeLevel, level))
  }

  let leastId = under && leastIdWithin(under)
  const nobodys = creativesInOrder<keyof Position, Seen>(scope, filter, {
    async stretch(last, limit) {
      leastId ??= await leastWorkableInReach(scope, level)
      return leastId === Infinity ? [] : unassigned(scope, { after: last, leastId, limit })
    },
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
  const equal = [(await silentClaimants(scope)).map(({ id }) => id), 'workable']
  return (await creatives.find(scope.tx, { index: 'work', equal })).filter(canLapse)
}

/** The next stretch of the queue, without the tasks below `leastId`. */
async function unassigned(
  { tx }: Scope,
  { after, leastId, limit }: { after?: Position; leastId: number; limit: number },
): Promise<Creative[]> {
  // Unless older work is in the way, the start of the queue is one look-up.
  if (!after) {
    const head = await creatives.find(tx, { index: 'work', equal: [0, 'workable'], limit })
    if (head.every(({ id }) => id >= leastId)) return head
  }

  const rows: Creative[] = []
  for (const priority of PRIORITIES.filter((one) => one >= (after?.priority ?? 0))) {
    const from = Math.max(leastId, priority === after?.priority ? after.id + 1 : 0)
    const range = { index: 'work', equal: [0, 'workable', priority], gte: [from] } as const
    rows.push(...(await creatives.find(tx, { ...range, limit: limit - rows.length })))
    if (rows.length === limit) break
  }
  return rows
}
