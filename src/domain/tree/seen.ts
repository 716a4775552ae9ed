import { PleachError } from '../../ports/index.js'
import {
  allows,
  isTrashed,
  loadAccess,
  type loadOwnAccess,
  parentPlace,
  requireLevel,
} from '../access/index.js'
import { byId, type Level, type Scope, step, unique } from '../core/index.js'
import { type Creative, creatives, isLink } from './creatives.js'

/** A Creative that the caller may read. */
export interface Seen {
  /** What stands at that place in the tree, which may be a link. */
  readonly node: Creative
  /** What it shows: a link's origin, or else the node again. */
  readonly content: Creative
  readonly nodeLevel: Level
  readonly contentLevel: Level
  /** Null for a root, and where the caller may not read the parent. */
  readonly parentId: number | null
  /** On its parent; for a root, on the top level. */
  readonly parentLevel: Level
}

/** Those of the rows that the caller may read, in the same order. */
export async function see(
  scope: Scope,
  rows: readonly Creative[],
  load: typeof loadOwnAccess = loadAccess,
): Promise<Seen[]> {
  const { tx, actor } = scope
  const originIds = unique(rows.filter(isLink).map((link) => link.origin_id))
  const origins = byId(await creatives.get(tx, originIds))
  const access = await load(tx, [...rows, ...origins.values()], actor)

  return rows.flatMap((node) => {
    const content = isLink(node) ? origins.get(node.origin_id) : node
    if (!content || isTrashed(node) || isTrashed(content)) return []

    const nodeLevel = access.level(actor, node)
    const contentLevel = content === node ? nodeLevel : access.level(actor, content)
    if (!allows(nodeLevel, 'read') || !allows(contentLevel, 'read')) return []

    const parent = parentPlace(node)
    const parentLevel = parent ? access.level(actor, parent) : actor.access
    const parentId = parent && allows(parentLevel, 'read') ? parent.id : null
    return { node, content, nodeLevel, contentLevel, parentId, parentLevel }
  })
}

export async function seeIds(
  scope: Scope,
  ids: Iterable<number>,
  load?: typeof loadOwnAccess,
): Promise<Map<number, Seen>> {
  const seen = await see(scope, await creatives.get(scope.tx, unique(ids)), load)
  return new Map(seen.map((one) => [one.node.id, one]))
}

export async function requireSeen(scope: Scope, id: number): Promise<Seen> {
  const seen = (await seeIds(scope, [id])).get(id)
  if (seen) return seen
  throw unknownCreative(id)
}

/** The Creative, or a link's origin, if the caller has the level on it. */
export async function requireCreative(scope: Scope, id: number, needed: Level): Promise<Creative> {
  return contentAt(await requireSeen(scope, id), needed)
}

export function contentAt({ content, contentLevel }: Seen, needed: Level): Creative {
  requireLevel(contentLevel, needed, content.id)
  return content
}

export function nodeAt({ node, nodeLevel }: Seen, needed: Level): Creative {
  requireLevel(nodeLevel, needed, node.id)
  return node
}

export function unknownCreative(id: number): PleachError {
  return new PleachError('not_found', `Creative ${id} does not exist, or you may not read it.`, {
    details: { creative_id: id },
    next: [step('List the tree', 'creative_retrieval_service')],
  })
}
