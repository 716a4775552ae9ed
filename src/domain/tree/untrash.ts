import { PleachError, type Writer } from '../../ports/index.js'
import { allows, isTrashed, isWithin, requireLevel } from '../access/index.js'
import { present, type Scope, unique, type WriteScope } from '../core/index.js'
import { type Creative, creatives, isLink } from './creatives.js'
import { refuseCycle } from './cycles.js'
import { refuseDeadlock } from './deadlocks.js'
import { checkDepth } from './destination.js'
import { mirrorOf } from './progress.js'
import { regroup } from './regroup.js'
import { heightOf, refuseWidening } from './relocate.js'
import { saveTree } from './save.js'
import { seeTrashed, type Trashed } from './seen-trash.js'
import { seeIds } from './seen.js'
import { entryOf, type Trashing, trashings } from './trash.js'
import { WorkingSet } from './working-set.js'

/**
 * Brings a Creative back, with what went to the trash under it, the links to any of that, and its
 * former children that were not moved since. Returns what came out of the trash under it.
 */
export async function untrash(scope: WriteScope, trashed: Trashed): Promise<Creative[]> {
  const { tx } = scope
  const { creative, level } = trashed
  requireLevel(level, 'write', creative.id)
  if (isLink(creative)) await requireOrigin(scope, creative)

  const entry = present(await entryOf(tx, creative), 'entry in the trash')
  const branch = (await creatives.get(tx, entry.child_ids)).filter(
    (row) => row.id !== creative.id && isWithin(row, creative),
  )
  const taken = new Set([creative, ...branch].map(({ id }) => id))
  await takeOut(tx, entry, taken)

  const stranded = await leaveLinksToTrash(tx, branch, taken)
  const along = branch.filter((row) => !stranded.has(row))
  await putBack(scope, trashed, along)

  const links = (await creatives.get(tx, entry.link_ids)).filter(
    (link) => isTrashed(link) && taken.has(link.origin_id),
  )
  for (const link of await seeTrashed(scope, links)) {
    const isAtHome = (link.home?.id ?? 0) === link.creative.parent_id
    if (!isAtHome || !allows(link.level, 'write')) continue
    await trashings.delete(tx, [link.creative])
    await putBack(scope, link, [])
  }
  return along
}

/** One branch of a subtree can come back without the rest. */
function takeOut(tx: Writer, entry: Trashing, taken: ReadonlySet<number>): Promise<void> {
  if (taken.has(entry.id)) return trashings.delete(tx, [entry])
  const child_ids = entry.child_ids.filter((id) => !taken.has(id))
  return trashings.update(tx, [{ id: entry.id, child_ids }])
}

/** A link whose origin was deleted meanwhile stays in the trash, to come back with that. */
async function leaveLinksToTrash(
  tx: Writer,
  branch: readonly Creative[],
  taken: ReadonlySet<number>,
): Promise<Set<Creative>> {
  const outward = branch.filter((row) => isLink(row) && !taken.has(row.origin_id))
  const origins = await creatives.get(tx, unique(outward.map((link) => link.origin_id)))
  const stranded = new Set<Creative>()

  for (const origin of origins.filter(isTrashed)) {
    const links = outward.filter((link) => link.origin_id === origin.id)
    const { id, link_ids } = present(await entryOf(tx, origin), 'entry in the trash')
    await trashings.update(tx, [{ id, link_ids: [...link_ids, ...links.map((link) => link.id)] }])
    await trashings.insert(
      tx,
      links.map((link) => ({ id: link.id, child_ids: [], link_ids: [] })),
    )
    for (const link of links) stranded.add(link)
  }
  return stranded
}

async function putBack(
  scope: WriteScope,
  { creative, home, level }: Trashed,
  along: readonly Creative[],
): Promise<void> {
  const set = new WorkingSet(scope)
  const below = await regroup(set, creative, along, home)
  const restored = set.get(creative.id)
  const returned = [restored, ...along.map(({ id }) => set.get(id))]
  checkDepth(home, heightOf(restored, below))

  // Its admin may give its children back the access that they had under it.
  const checked = below.filter((row) => level !== 'admin' || row.parent_id !== creative.id)
  await refuseWidening(scope, set, restored, [restored, ...checked])
  await relink(set, returned, home)
  await saveTree(set)

  for (const row of new Set([restored, ...tiedOutward(set, returned, below)]))
    await refuseDeadlock(scope, row, 'place')
}

/** The links that return show their origins as those are today, which must not hold them. */
async function relink(
  set: WorkingSet,
  returned: readonly Creative[],
  home: Creative | undefined,
): Promise<void> {
  const links = returned.filter(isLink)
  await set.load(links.map((link) => link.origin_id))
  for (const link of links) Object.assign(link, mirrorOf(set.get(link.origin_id)))

  const stayed = (ids: readonly number[]) =>
    unique(ids)
      .flatMap((id) => (set.has(id) && set.before(set.get(id))) || [])
      .filter((row) => !isTrashed(row))
  const hosts = [...(home ? [home] : []), ...stayed(returned.slice(1).map((row) => row.parent_id))]
  for (const origin of stayed(links.map((link) => link.origin_id)))
    for (const host of hosts) await refuseCycle(set.tx, origin, host)
}

/** What returns had no circle in it, so a new one passes where it touches the rest of the tree. */
function tiedOutward(
  set: WorkingSet,
  returned: readonly Creative[],
  below: readonly Creative[],
): Creative[] {
  const ids = new Set([0, ...returned.map(({ id }) => id)])
  const waiting = returned.filter((row) =>
    [row.origin_id, ...row.blocked_by].some((id) => !ids.has(id)),
  )
  const adopting = below
    .filter((row) => row.parent_id !== set.before(row)?.parent_id)
    .map((row) => set.get(row.parent_id))
  return [...waiting, ...adopting]
}

async function requireOrigin(scope: Scope, link: Creative): Promise<void> {
  if ((await seeIds(scope, [link.origin_id])).has(link.origin_id)) return
  throw new PleachError(
    'conflict',
    `Creative ${link.id} is a link whose origin is gone. Undelete the origin first.`,
  )
}
