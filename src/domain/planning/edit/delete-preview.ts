import { loadAccess } from '../../access/index.js'
import { type Scope, unique } from '../../core/index.js'
import { descendantsOf, type Seen } from '../../tree/index.js'
import { andBelow } from './delete.js'
import type { Operation } from './operations.js'

export interface SubtreesPreview {
  /** What follows the name of a subtree's top. */
  readonly extentOf: (id: number) => string
  /** The parts with shares of their own, which the approver must have access to as well. */
  readonly sharedIds: readonly number[]
  readonly facts: readonly string[]
}

/** What the deletes of whole subtrees in a batch take, beyond the Creatives that they name. */
export async function previewSubtrees(
  { tx }: Scope,
  operations: readonly Operation[],
  known: ReadonlyMap<number, Seen>,
): Promise<SubtreesPreview> {
  const tops = operations.flatMap((one) =>
    one.action === 'delete' && one.subtree ? (known.get(one.id)?.node ?? []) : [],
  )
  const counts = new Map<number, number>()
  const sharedIds: number[] = []
  const facts: string[] = []

  for (const top of unique(tops)) {
    const below = await descendantsOf(tx, top)
    const access = await loadAccess(tx, below)
    counts.set(top.id, below.length)
    for (const row of below) if (access.hasShares(row)) sharedIds.push(row.id)
    facts.push(`${top.id} holds ${below.map(({ id, version }) => `${id}@${version}`).join(' ')}`)
  }

  const extentOf = (id: number) =>
    andBelow({ descendant_count: counts.get(id) }) || ' and all that is under it'
  return { extentOf, sharedIds, facts }
}
