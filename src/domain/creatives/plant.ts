import { pathUnder } from '../access/place.js'
import { shares } from '../access/shares.js'
import { OWNER_ID } from '../actors/actors.js'
import type { WriteScope } from '../commands/scope.js'
import { chunks, present } from '../storage/collections.js'
import { addMainTopics, reserveCreativeIds } from '../topics/topics.js'
import { BLANK, type Creative, described, descriptions, isLink } from '../tree/creatives.js'
import { checkDepth, type Destination } from '../tree/destination.js'
import { makeRoom, POSITION_GAP } from '../tree/positions.js'
import { taggings, taggingsOf } from '../tree/tags.js'
import type { WorkingSet } from '../tree/working-set.js'

/** Creatives written between two reports of progress. */
const CHUNK = 2000

/** A Creative that is yet to be made, with what goes under it. */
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
): Promise<Map<Seed, Creative>> {
  const { tx, actor, now } = scope
  const { parent } = destination
  const flat = flatten(seeds)
  checkDepth(
    parent,
    flat.reduce((most, { depth }) => Math.max(most, depth), 0),
  )

  const ids = await reserveCreativeIds(tx, flat.length)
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
    await descriptions.insert(
      tx,
      withContent.map(([seed, { id }]) => ({ id, text: seed.description })),
    )
    await taggings.insert(
      tx,
      withContent.flatMap(([, row]) => taggingsOf(row)),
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
    await shares.insert(
      tx,
      roots.map(({ id }) => ({ creative_id: id, actor_id: actor.id, level: 'admin' as const })),
    )
  }
  return inserted
}
