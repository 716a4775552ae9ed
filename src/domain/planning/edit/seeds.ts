import { addShares, OWNER_ID, pathUnder } from '../../access/index.js'
import { type Actor, chunks, present, type WriteScope } from '../../core/index.js'
import { addMainTopics, reserveCreativeIds } from '../../topics/index.js'
import {
  addContents,
  BLANK,
  checkDepth,
  type Creative,
  described,
  type Destination,
  isLink,
  makeRoom,
  POSITION_GAP,
  type WorkingSet,
} from '../../tree/index.js'

/** Creatives written between two reports of progress. */
const CHUNK = 2000

/** A Creative that is yet to be inserted, with what goes under it. */
export interface Seed {
  description: string
  fields: Partial<Creative>
  children: Seed[]
}

/** Each seed before its children, in the order of a document. */
export function flatten(seeds: readonly Seed[]): { seed: Seed; depth: number }[] {
  const flat: { seed: Seed; depth: number }[] = []
  const stack = seeds.map((seed) => ({ seed, depth: 1 })).reverse()
  for (let next = stack.pop(); next; next = stack.pop()) {
    flat.push(next)
    const depth = next.depth + 1
    for (const seed of next.seed.children.toReversed()) stack.push({ seed, depth })
  }
  return flat
}

/** Adds the seeds to the working set, in bulk, with ids in the order of the document. */
export async function insertSeeds(
  scope: WriteScope,
  set: WorkingSet,
  destination: Destination,
  seeds: readonly Seed[],
  reservedIds?: readonly number[],
): Promise<Map<Seed, Creative>> {
  const { tx, actor, now } = scope
  const { parent } = destination
  const flat = flatten(seeds)
  checkDepth(
    parent,
    flat.reduce((most, { depth }) => Math.max(most, depth), 0),
  )

  const ids = reservedIds ?? (await reserveCreativeIds(tx, flat.length))
  const positions = await makeRoom(set, pathUnder(parent), destination, seeds.length)
  const owner_id = parent?.owner_id ?? ownerOfRoot(actor)

  const inserted = new Map<Seed, Creative>()
  const grow = (
    siblings: readonly Seed[],
    above: Creative | undefined,
    at?: readonly number[],
  ): void => {
    const path = pathUnder(above)
    siblings.forEach((seed, index) => {
      // With the id before the spread, V8 keeps the rows compact, which halves a large import's memory.
      const row = set.add({
        id: present(ids[inserted.size], 'reserved id'),
        ...BLANK,
        ...described(seed.description),
        parent_id: above?.id ?? 0,
        path,
        position: at?.[index] ?? index * POSITION_GAP,
        owner_id,
        created_by: actor.id,
        created_at: now,
        updated_at: now,
        ...seed.fields,
      })
      inserted.set(seed, row)
      grow(seed.children, row)
    })
  }
  grow(seeds, parent, positions)

  await storeAdded(
    scope,
    Array.from(inserted, ([{ description }, row]) => ({ row, description })),
  )
  return inserted
}

/** Who owns a root that this actor makes. */
export function ownerOfRoot(actor: Actor): number {
  return actor.kind === 'agent' ? OWNER_ID : actor.id
}

/** Stores all that new Creatives have beside their rows, which `saveTree` writes. */
export async function storeAdded(
  scope: WriteScope,
  added: readonly { readonly row: Creative; readonly description: string }[],
): Promise<void> {
  const { tx, actor, now } = scope
  let done = 0
  for (const chunk of chunks(added, CHUNK)) {
    await addContents(
      tx,
      chunk.filter(({ row }) => !isLink(row)),
    )
    await addMainTopics(
      tx,
      chunk.map(({ row }) => row.id),
      now,
    )
    done += chunk.length
    scope.progress({ stage: 'Writing', done, total: added.length })
  }

  const roots = added.filter(({ row }) => row.parent_id === 0)
  if (actor.kind === 'agent' && roots.length > 0) {
    await addShares(
      tx,
      roots.map(({ row }) => ({
        creative_id: row.id,
        actor_id: actor.id,
        level: 'admin' as const,
      })),
    )
  }
}
