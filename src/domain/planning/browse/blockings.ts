import type { Reader } from '../../../ports/index.js'
import { isWithin } from '../../access/index.js'
import {
  byId,
  chunks,
  defineCommand,
  field,
  nextChunkSize,
  type Scope,
  unique,
} from '../../core/index.js'
import {
  blockings,
  type Creative,
  creatives,
  FEW,
  isFinished,
  requireCreative,
  type Seen,
  smallSubtree,
} from '../../tree/index.js'
import { rowsOf } from './rows.js'
import { seeInUse } from './scan.js'

/** A graph with more nodes than this is unreadable. */
const MOST = 120

export const listBlockings = defineCommand({
  name: 'creative_blockings',
  description: `List the open Creatives that block or are blocked, chain by chain, up to ${MOST}. Each has its blockers in blocked_by.`,
  reach: 'direct',
  input: () => ({ under: field.id('Only the chains that touch this subtree').optional() }),
  kind: 'read',
  async run({ under: underId }, scope) {
    const under = underId === undefined ? undefined : await requireCreative(scope, underId, 'read')
    const found = new Map<number, Seen>()
    for await (const seen of chainStarts(scope, under)) {
      if (!found.has(seen.node.id)) await addChain(scope, seen, found)
      if (found.size > MOST) break
    }
    return {
      creatives: await rowsOf(scope, [...found.values()].slice(0, MOST)),
      truncated: found.size > MOST,
    }
  },
})

/** Those that wait for something that the caller may read, where either lies in the subtree. */
async function* chainStarts(scope: Scope, under: Creative | undefined): AsyncGenerator<Seen> {
  const isInside = (row: Creative) => !under || isWithin(row, under)
  for await (const rows of mayBeBlocked(scope.tx, under)) {
    const blocked = await seeInUse(scope, rows.filter(isBlocked))
    const seen = await seeOpen(scope, unique(blocked.flatMap(({ node }) => node.blocked_by)))
    const blockers = byId(seen.map(({ node }) => node))
    yield* blocked.filter(({ node }) =>
      node.blocked_by
        .flatMap((id) => blockers.get(id) ?? [])
        .some((blocker) => isInside(blocker) || isInside(node)),
    )
  }
}

/**
 * Starts from whichever is small: all blocker rows, or the subtree. Otherwise from all that waits.
 */
async function* mayBeBlocked(tx: Reader, under: Creative | undefined): AsyncGenerator<Creative[]> {
  const waitingAt = (edges: readonly { creative_id: number }[]) =>
    creatives.get(tx, unique(edges.map((edge) => edge.creative_id)))

  const edges = await blockings.find(tx, { index: 'id', descending: true, limit: FEW })
  if (edges.length < FEW) {
    // The newest first, since those are what the team is working on.
    for (const chunk of chunks(edges, MOST)) yield (await waitingAt(chunk)).reverse()
    return
  }

  const open = (await smallSubtree(tx, under))?.filter((row) => !isFinished(row))
  if (open) {
    yield open
    const ids = open.map(({ id }) => id)
    return yield await waitingAt(await blockings.find(tx, { index: 'blocker', equal: [ids] }))
  }

  let gt: number[] | undefined
  for (let limit = MOST; ; limit = nextChunkSize(limit)) {
    const rows = await creatives.find(tx, { index: 'recent', equal: ['waiting'], gt, limit })
    yield rows
    const last = rows[limit - 1]
    if (!last) return
    gt = [last.counted_children, last.updated_at, last.id]
  }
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
