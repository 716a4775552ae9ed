import { isWithin } from '../access/place.js'
import { defineCommand } from '../commands/command.js'
import * as field from '../commands/fields.js'
import type { Scope } from '../commands/scope.js'
import { unique } from '../storage/collections.js'
import { blockings, isFinished } from '../tree/blockers.js'
import { type Creative, creatives } from '../tree/creatives.js'
import { requireCreative, type Seen } from '../tree/seen.js'
import { rowsOf } from './rows.js'
import { nextChunkSize, seeInUse, smallSubtree } from './scan.js'

/** More than this is no picture that anyone can read. */
const MOST = 120

export const listBlockings = defineCommand({
  name: 'creative_blockings',
  description: `List the open Creatives that block or are blocked, chain by chain, up to ${MOST}. Each has its blockers in blocked_by.`,
  reach: 'direct',
  input: { under: field.id('Only the chains that touch this subtree').optional() },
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

async function* chainStarts(scope: Scope, under: Creative | undefined): AsyncGenerator<Seen> {
  const { tx } = scope
  const few = await smallSubtree(tx, under)
  if (few) {
    const open = few.filter((row) => !isFinished(row))
    const edges = await blockings.find(tx, { index: 'blocker', equal: [open.map(({ id }) => id)] })
    const waiting = await creatives.get(tx, unique(edges.map((edge) => edge.creative_id)))
    return yield* await seeInUse(scope, [...open, ...waiting].filter(isBlocked))
  }

  let gt: number[] | undefined
  for (let limit = MOST; ; limit = nextChunkSize(limit)) {
    const rows = await creatives.find(tx, { index: 'recent', equal: ['waiting'], gt, limit })
    yield* await seeInUse(
      scope,
      rows.filter((row) => isBlocked(row) && (!under || isWithin(row, under))),
    )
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
    const rows = await creatives.get(scope.tx, neighbours)
    reached = await seeInUse(
      scope,
      rows.filter((row) => !isFinished(row)),
    )
  }
}
