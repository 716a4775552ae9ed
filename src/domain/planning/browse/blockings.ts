import type { Reader } from '../../../ports/index.js'
import { allows, isWithin } from '../../access/index.js'
import {
  byId,
  chunks,
  defineCommand,
  field,
  inOrder,
  type RowOf,
  type Scope,
  unique,
} from '../../core/index.js'
import {
  blockings,
  type Creative,
  creatives,
  FEW,
  isFinished,
  leastIdWithin,
  requireCreative,
  type Seen,
  smallReach,
  smallSubtree,
} from '../../tree/index.js'
import { rowsOf } from './rows.js'
import { seeInUse } from './scan.js'

/** A graph with more nodes than this is unreadable. */
const MOST = 120

/** How many blockers are tried before a walk through all that waits. */
const LIKELY = 4 * MOST

type Edge = RowOf<typeof blockings>

export const listBlockings = defineCommand({
  name: 'creative_blockings',
  description: `List the open Creatives that block or are blocked, chain by chain, up to ${MOST}. Each has its blockers in blocked_by.`,
  reach: 'direct',
  grows: [
    {
      with: 'workspace',
      in: ['blockings', 'creatives.id'],
      why: 'It reads the newest 2,000 blockers, and all that waits for a Creative that it shows.',
    },
    {
      with: 'target',
      forGuests: true,
      in: ['shares'],
      why: 'It checks the access to all that waits for a Creative that it shows.',
    },
  ],
  input: () => ({ under: field.id('Only the chains that touch this subtree').optional() }),
  kind: 'read',
  async run({ under: underId }, scope) {
    const under = underId === undefined ? undefined : await requireCreative(scope, underId, 'read')
    const found = new Map<number, Seen>()
    for await (const starts of chainStarts(scope, under)) {
      for (const seen of starts) {
        if (found.size <= MOST && !found.has(seen.node.id)) await addChain(scope, seen, found)
      }
      if (found.size > MOST) break
    }
    return {
      creatives: await rowsOf(scope, [...found.values()].slice(0, MOST)),
      truncated: found.size > MOST,
    }
  },
})

/** Starts from whichever is small: all blocker rows, or the subtree. Otherwise from all that waits. */
async function* chainStarts(scope: Scope, under: Creative | undefined): AsyncGenerator<Seen[]> {
  const { tx } = scope
  const keep = (rows: readonly Creative[]) => startsAmong(scope, rows, under)

  const edges = await blockings.find(tx, { index: 'id', descending: true, limit: FEW })
  if (edges.length < FEW) {
    const isNear = edges.length > MOST ? await loadIsNear(scope, edges, under) : () => true
    // The newest first, since those are what the team is working on.
    for (const chunk of chunks(edges, MOST))
      yield await keep((await waitingAt(tx, chunk.filter(isNear))).reverse())
    return
  }

  const few = await touching(tx, under, FEW)
  if (few) return yield await keep(few)

  // A large subtree's own blockers often fill the answer, and none lies below its least id.
  if (under) {
    const gte = [leastIdWithin(under)]
    const likely = await blockings.find(tx, { index: 'blocker', gte, limit: LIKELY })
    for (const chunk of chunks(likely, MOST)) yield await keep(await waitingAt(tx, chunk))
  }

  const waiting = { index: 'recent', equal: ['waiting'] } as const
  yield* inOrder<Creative, Creative, Seen>({
    stretch: (last, limit) => {
      const gt = last && [last.counted_children, last.updated_at, last.id]
      return creatives.find(tx, { ...waiting, gt, limit })
    },
    compare: (a, b) =>
      a.counted_children - b.counted_children || a.updated_at - b.updated_at || a.id - b.id,
    keep,
    count: MOST,
    isNarrow: !allows(scope.actor.access, 'read'),
    shortcuts: [(most) => smallReach(scope, most), (most) => touching(tx, under, most)],
  })
}

/** Those that wait for something that the caller may read, where either lies in the subtree. */
async function startsAmong(
  scope: Scope,
  rows: readonly Creative[],
  under: Creative | undefined,
): Promise<Seen[]> {
  const isInside = (row: Creative) => !under || isWithin(row, under)
  const blocked = await seeInUse(scope, rows.filter(isBlocked))
  const seen = await seeOpen(scope, unique(blocked.flatMap(({ node }) => node.blocked_by)))
  const blockers = byId(seen.map(({ node }) => node))
  return blocked.filter(({ node }) =>
    node.blocked_by
      .flatMap((id) => blockers.get(id) ?? [])
      .some((blocker) => isInside(blocker) || isInside(node)),
  )
}

/** Gives whether what waits at an edge could have to do with a small subtree, or with a guest. */
async function loadIsNear(
  scope: Scope,
  edges: readonly Edge[],
  under: Creative | undefined,
): Promise<(edge: Edge) => boolean> {
  const most = edges.length
  const few = (await smallSubtree(scope.tx, under, most)) ?? (await smallReach(scope, most))
  if (!few) return () => true

  const inside = byId(few)
  const near = edges.filter((edge) => inside.has(edge.creative_id) || inside.has(edge.blocker_id))
  const ids = new Set(near.map((edge) => edge.creative_id))
  return (edge) => ids.has(edge.creative_id)
}

/** What is open in a small subtree, and then what waits for that. */
async function touching(
  tx: Reader,
  under: Creative | undefined,
  most: number,
): Promise<Creative[] | undefined> {
  const open = (await smallSubtree(tx, under, most))?.filter((row) => !isFinished(row))
  if (!open) return undefined

  const edges = await blockings.find(tx, { index: 'blocker', equal: [open.map(({ id }) => id)] })
  return [...open, ...(await waitingAt(tx, edges))]
}

function waitingAt(tx: Reader, edges: readonly Edge[]): Promise<Creative[]> {
  return creatives.get(tx, unique(edges.map((edge) => edge.creative_id)))
}

function isBlocked(row: Creative): boolean {
  return row.open_blockers > 0 && !isFinished(row)
}

/** Follows blockers both ways. It goes through nothing that the caller may not read. */
async function addChain(scope: Scope, start: Seen, found: Map<number, Seen>): Promise<void> {
  for (let reached = [start]; reached.length > 0;) {
    for (const seen of reached) found.set(seen.node.id, seen)
    if (found.size > MOST) return

    const ids = reached.map(({ node }) => node.id)
    const edges = await blockings.find(scope.tx, { index: 'blocker', equal: [ids] })
    const neighbours = unique([
      ...reached.flatMap(({ node }) => node.blocked_by),
      ...edges.map((edge) => edge.creative_id),
    ]).filter((id) => !found.has(id))
    reached = await seeOpen(scope, neighbours)
  }
}

async function seeOpen(scope: Scope, ids: readonly number[]): Promise<Seen[]> {
  const rows = await creatives.get(scope.tx, ids)
  return seeInUse(
    scope,
    rows.filter((row) => !isFinished(row)),
  )
}
