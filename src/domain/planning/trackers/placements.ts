import { checkLimit, LIMITS, unique } from '../../core/index.js'
import { contentAt, type Creative, isLeaf, USUAL_PRIORITY } from '../../tree/index.js'
import { flatten, type Seed } from '../edit/seeds.js'
import { parentsOf } from './hierarchy.js'
import { type Item, type Tracker, TRACKER_NAMES } from './item.js'
import type { Known } from './known.js'

/** New Creatives that go to one place. */
export interface Placement {
  readonly parent: Creative | undefined
  readonly seeds: Seed[]
}

export interface Placed {
  readonly placements: readonly Placement[]
  /** The seed of each item that is new. */
  readonly seeds: ReadonlyMap<Item, Seed>
  /** The child that stands for an open parent's own work. */
  readonly ownWork: ReadonlyMap<Item, Seed>
  /** Closed in the tracker, and open here because a child is. */
  readonly reopened: ReadonlySet<Item>
}

/** What is new goes under its parent, whether that is new too or came in before. */
export function placeItems(
  tracker: Tracker,
  known: ReadonlyMap<string, Known>,
  destination: Creative | undefined,
): Placed {
  const parents = parentsOf(tracker)
  const fresh = tracker.items.filter((item) => !known.has(item.key))
  const needed = new Set(fresh.map((item) => parents.get(item)))
  const seeds = new Map(
    fresh
      .filter((item) => !item.isGroup || needed.has(item))
      .map((item) => [item, seedOf(item, tracker)]),
  )

  const placements = new Map<Item | undefined, Placement>()
  for (const [item, seed] of seeds) {
    const above = parents.get(item)
    const siblings = (above && seeds.get(above)?.children) ?? placements.get(above)?.seeds
    const old = above && known.get(above.key)
    if (siblings) siblings.push(seed)
    else
      placements.set(above, {
        parent: old ? contentAt(old.seen, 'write') : destination,
        seeds: [seed],
      })
  }

  const ownWork = new Map<Item, Seed>()
  const done = new Set<Seed>()
  const reopened = new Set<Item>()
  const keepOpen = (item: Item, children: Seed[]): void => {
    const counted = children.filter((child) => !child.fields.archived)
    if (item.isGroup || counted.length === 0 || !counted.every((child) => done.has(child))) return
    const { priority, tags } = seedOf(item, tracker).fields
    const child = {
      description: `Finish: ${item.title || item.id}`,
      fields: { priority, tags },
      children: [],
    }
    children.push(child)
    ownWork.set(item, child)
  }

  const items = new Map(Array.from(seeds, ([item, seed]) => [seed, item]))
  for (const [above, placement] of placements) {
    for (const { seed } of flatten(placement.seeds).reverse()) {
      const item = items.get(seed)
      if (!item || item.state === 'cancelled') continue
      if (item.state !== 'done') keepOpen(item, seed.children)
      else if (seed.children.every((child) => child.fields.archived || done.has(child)))
        done.add(seed)
      else reopened.add(item)
    }
    if (above && placement.parent && isLeaf(placement.parent) && placement.parent.progress < 1)
      keepOpen(above, placement.seeds)
  }
  for (const { id } of reopened) tracker.findings.add('open_children', id)
  checkLimit(LIMITS.importCreatives, 'The tracker', seeds.size + ownWork.size)
  return { placements: [...placements.values()], seeds, ownWork, reopened }
}

function seedOf(item: Item, { format }: Tracker): Seed {
  const { id, title, body, state, stateTag, labels, priority = USUAL_PRIORITY, createdAt } = item
  const description = [title || id, body].filter(Boolean).join('\n\n')
  const tags = unique(stateTag ? [...labels, stateTag] : labels)
  checkLimit(LIMITS.text, `The text of ${id}`, description.length)
  checkLimit(LIMITS.tags, `Item ${id}`, tags.length)
  for (const tag of tags) checkLimit(LIMITS.name, `A label of ${id}`, tag.length)

  const progress = state === 'done' ? 1 : 0
  const fields = {
    tags,
    priority,
    progress,
    own_progress: progress,
    archived: state === 'cancelled',
    hold: state === 'held' ? `${stateTag} in ${TRACKER_NAMES[format]}` : '',
    ...(createdAt !== undefined && { created_at: createdAt }),
  }
  return { description, fields, children: [] }
}
