import { PleachError } from '../../ports/index.js'
import {
  allows,
  ancestorIds,
  isTrashed,
  loadAccess,
  lower,
  pathUnder,
  type Place,
  requireLevel,
} from '../access/index.js'
import { byId, type Level, type Scope, unique, type WriteScope } from '../core/index.js'
import { type Creative, creatives, isLink } from './creatives.js'
import { refuseCycle } from './cycles.js'
import { refuseDeadlock } from './deadlocks.js'
import { checkDepth } from './destination.js'
import { makeRoom } from './positions.js'
import { mirrorOf } from './progress.js'
import { heightOf, refuseWidening, rehome } from './relocate.js'
import { saveTree } from './save.js'
import { see, seeIds } from './seen.js'
import { trashings } from './trash.js'
import { WorkingSet } from './working-set.js'

/** A Creative in the trash that the caller may read. */
export interface Trashed {
  readonly creative: Creative
  /** The nearest of its former ancestors that is still in the tree. */
  readonly home: Creative | undefined
  readonly level: Level
}

/** Access counts both where each one was and where it would come back. */
export async function seeTrashed(
  { tx, actor }: Scope,
  rows: readonly Creative[],
): Promise<Trashed[]> {
  const ancestors = byId(await creatives.get(tx, unique(rows.flatMap(ancestorIds))))
  const homes = rows.map((row) =>
    ancestorIds(row)
      .flatMap((id) => ancestors.get(id) ?? [])
      .findLast((one) => !isTrashed(one)),
  )
  const places = rows.map((row, at): Place => ({
    id: row.id,
    path: pathUnder(homes[at]),
    owner_id: homes[at]?.owner_id ?? row.owner_id,
  }))
  const access = await loadAccess(tx, [...rows, ...places], actor)

  return rows.flatMap((creative, at) => {
    const was = access.level(actor, creative)
    const level = lower(was, access.level(actor, places[at] ?? creative))
    return allows(level, 'read') ? { creative, home: homes[at], level } : []
  })
}

/**
 * Brings a Creative back, with its links and those of its former children that were not moved
 * since.
 */
export async function untrash(scope: WriteScope, trashed: Trashed): Promise<void> {
  const { tx } = scope
  const { creative, home, level } = trashed
  requireLevel(level, 'write', creative.id)
  const left = await trashings.getOne(tx, creative.id)
  const seen = await see(scope, await creatives.get(tx, left?.child_ids ?? []))
  const children = seen
    .filter(
      ({ node, nodeLevel }) => node.parent_id === (home?.id ?? 0) && allows(nodeLevel, 'write'),
    )
    .map(({ node }) => node)
    .sort((a, b) => a.position - b.position)

  await putBack(scope, trashed, children)

  const links = (await creatives.get(tx, left?.link_ids ?? [])).filter(isTrashed)
  for (const link of await seeTrashed(scope, links)) {
    const isAtHome = (link.home?.id ?? 0) === link.creative.parent_id
    if (isAtHome && allows(link.level, 'write')) await putBack(scope, link, [])
  }
}

async function putBack(
  scope: WriteScope,
  { creative, home, level }: Trashed,
  children: readonly Creative[],
): Promise<void> {
  const set = new WorkingSet(scope)
  const path = pathUnder(home)
  const before =
    children[0] ??
    (await creatives.first(scope.tx, { index: 'path', equal: [path], gte: [creative.position] }))
  const [position] = await makeRoom(set, path, { before }, 1)
  const owner_id = home?.owner_id ?? creative.owner_id
  const restored = Object.assign(set.revise(creative), {
    path,
    position,
    owner_id,
    parent_id: home?.id ?? 0,
  })
  if (isLink(creative))
    Object.assign(restored, mirrorOf(await requireOrigin(scope, creative, home)))

  const below: Creative[] = []
  for (const child of children) {
    const subtree = [
      Object.assign(set.revise(child), { parent_id: creative.id }),
      ...(await set.loadDescendants(child)),
    ]
    rehome(subtree, path, pathUnder(restored), owner_id)
    for (const row of subtree) below.push(row)
  }
  checkDepth(home, heightOf(restored, below))
  // Its admin may give its children back the access that they had under it.
  const checked = below.filter((row) => level !== 'admin' || row.parent_id !== creative.id)
  await refuseWidening(scope, set, restored, [restored, ...checked])
  await saveTree(set)
  await trashings.delete(scope.tx, [creative])
  await refuseDeadlock(scope, restored, 'place')
}

async function requireOrigin(
  scope: Scope,
  link: Creative,
  home: Creative | undefined,
): Promise<Creative> {
  const origin = (await seeIds(scope, [link.origin_id])).get(link.origin_id)?.content
  if (!origin)
    throw new PleachError(
      'conflict',
      `Creative ${link.id} is a link whose origin is gone. Undelete the origin first.`,
    )
  if (home) await refuseCycle(scope.tx, origin, home)
  return origin
}
