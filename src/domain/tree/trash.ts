import { PleachError, type Reader } from '../../ports/index.js'
import { chainOf, isTrashed, loadAccess, pathUnder, TRASH } from '../access/index.js'
import {
  defineTable,
  ifFewer,
  json,
  type RowOf,
  type Scope,
  type WriteScope,
} from '../core/index.js'
import { type Creative, creatives, descendantsOf, linksTo } from './creatives.js'
import { rememberPlaces } from './former-places.js'
import { makeRoom } from './positions.js'
import { refuseInbox, refuseWidening, rehome } from './relocate.js'
import type { WorkingSet } from './working-set.js'

/** The entries of the trash, by the id of what was deleted. */
export const trashings = defineTable('trashings', {
  columns: {
    /** All that went with it as its subtree. These have no entries of their own. */
    child_ids: json<number[]>(),
    /** The links from elsewhere to any of that, which do. */
    link_ids: json<number[]>(),
  },
})

export type Trashing = RowOf<typeof trashings>

/** Puts a Creative, and the links to it, in the trash. Its children take its place. */
export async function trashCreative(
  scope: WriteScope,
  set: WorkingSet,
  creative: Creative,
): Promise<void> {
  refuseInbox(creative, 'deleted')
  const descendants = await set.loadDescendants(set.edit(creative))
  const children = descendants.filter((row) => row.parent_id === creative.id)

  if (children.length > 0) {
    const positions = await makeRoom(set, creative.path, { after: creative }, children.length)
    rehome(descendants, pathUnder(creative), creative.path, creative.owner_id)
    children.forEach((child, at) =>
      Object.assign(set.revise(child), { parent_id: creative.parent_id, position: positions[at] }),
    )
    await refuseWidening(scope, set, creative, descendants)
  }
  await addEntry(set, creative, [])
}

/** Puts a Creative in the trash with all that is under it, and the links to any of that. */
export async function trashSubtree(
  scope: WriteScope,
  set: WorkingSet,
  top: Creative,
): Promise<void> {
  refuseInbox(top, 'deleted')
  const descendants = await set.loadDescendants(set.edit(top))
  if (!(await mayWriteAll(scope, descendants))) {
    throw new PleachError(
      'forbidden',
      `You may not write to everything under Creative ${top.id}, so you may not delete it whole. ` +
        'Delete it alone, or ask an admin.',
    )
  }
  await addEntry(set, top, descendants)
}

export async function mayWriteAll(
  { tx, actor }: Scope,
  rows: readonly Creative[],
): Promise<boolean> {
  const access = await loadAccess(tx, rows, actor)
  return rows.every((row) => access.allows(actor, row, 'write'))
}

/** All that is in the trash, if that is fewer than `most`. No other path sorts as high. */
export async function fewTrashed(tx: Reader, most: number): Promise<Creative[] | undefined> {
  return ifFewer(await creatives.find(tx, { index: 'path', gte: [TRASH], limit: most }), most)
}

/** What was under a Creative when it was deleted, while that Creative is where it was then. */
export function trashedUnder(tx: Reader, top: Creative): Promise<Creative[]> {
  return descendantsOf(tx, { ...top, path: TRASH + top.path })
}

/** The entry that holds a trashed Creative: its own, or that of the subtree it went with. */
export async function entryOf(tx: Reader, row: Creative): Promise<Trashing | undefined> {
  const entries = await trashings.get(tx, chainOf(row))
  return entries.find(({ id, child_ids }) => id === row.id || child_ids.includes(row.id))
}

async function addEntry(set: WorkingSet, top: Creative, below: readonly Creative[]): Promise<void> {
  const idsOf = (rows: readonly Creative[]) => rows.map((row) => row.id)
  const gone = new Set(idsOf([top, ...below]))
  const links = (await linksTo(set.tx, [...gone])).filter(
    (link) => !isTrashed(link) && !gone.has(link.id),
  )

  for (const row of [top, ...below, ...links]) {
    const trashed = set.revise(row)
    trashed.path = TRASH + trashed.path
  }
  await rememberPlaces(set)
  await trashings.insert(set.tx, [
    { id: top.id, child_ids: idsOf(below), link_ids: idsOf(links) },
    ...links.map(({ id }) => ({ id, child_ids: [], link_ids: [] })),
  ])
}
