import { addShares, OWNER_ID, pathUnder } from '../../access/index.js'
import { chunks, present, type WriteScope } from '../../core/index.js'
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
  const isAgentsRoot = !parent && actor.kind === 'agent'
  const owner_id = parent?.owner_id ?? (isAgentsRoot ? OWNER_ID : actor.id)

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

  let done = 0
  for (const chunk of chunks([...inserted], CHUNK)) {
    const withContent = chunk.filter(([, row]) => !isLink(row))
    await addContents(
      tx,
      withContent.map(([{ description }, row]) => ({ row, description })),
    )
    await addMainTopics(
      tx,
      chunk.map(([, { id }]) => id),
      now,
    )
    done += chunk.length
    scope.progress({ stage: 'Writing', done, total: inserted.size })
  }

  if (isAgentsRoot) {
    const roots = [...inserted.values()].filter((row) => row.parent_id === 0)
    await addShares(
      tx,
      roots.map(({ id }) => ({ creative_id: id, actor_id: actor.id, level: 'admin' as const })),
    )
  }
  return inserted
}
