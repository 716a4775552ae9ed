import { PleachError } from '../../ports/index.js'
import {
  actors,
  actorsById,
  allActors,
  loadAccessOf,
  shares,
  LEVELS,
  ancestorIds,
  isDeactivated,
  isInbox,
  loadAccess,
  OWNER_ID,
  ownsAlone,
  pathUnder,
  setShare,
} from '../access/index.js'
import { type Actor, unique, type WriteScope } from '../core/index.js'
import { loadArchivers } from './archive.js'
import type { Creative } from './creatives.js'
import { refuseCycle } from './cycles.js'
import { checkDepth, type Destination } from './destination.js'
import { forgetPlace } from './former-places.js'
import { makeRoom, standsAt } from './positions.js'
import type { WorkingSet } from './working-set.js'

/** Moves a Creative with all that is under it. The caller has write at both ends. */
export async function moveCreative(
  scope: WriteScope,
  set: WorkingSet,
  creative: Creative,
  destination: Destination,
): Promise<void> {
  refuseInbox(creative, 'moved')
  const { parent, after, before } = destination
  if ((after ?? before)?.id === creative.id) {
    throw new PleachError(
      'invalid',
      `Creative ${creative.id} cannot go beside itself. Name a sibling.`,
    )
  }

  const isSameParent = creative.parent_id === (parent?.id ?? 0)
  if (isSameParent && (await standsAt(scope.tx, creative, destination))) return

  await forgetPlace(scope.tx, creative, parent?.id ?? 0)
  const [position = 0] = await makeRoom(set, pathUnder(parent), destination, 1)
  const moved = Object.assign(set.revise(creative), { position })
  if (isSameParent) return

  if (parent) await refuseCycle(scope.tx, creative, parent)
  const descendants = await set.loadDescendants(moved)
  checkDepth(parent, heightOf(moved, descendants))

  const owner_id = parent?.owner_id ?? (await ownerAtTop(scope, creative))
  rehome(descendants, pathUnder(moved), `${pathUnder(parent)}${moved.id}/`, owner_id)
  Object.assign(moved, { parent_id: parent?.id ?? 0, path: pathUnder(parent), owner_id })
  await refuseWidening(scope, set, moved, [moved, ...descendants])

  const archiver = parent && (await loadArchivers(scope.tx, [parent]))(parent)
  set.isRearranging ||= !moved.archived && !archiver
}

/** Gives the rows of a subtree a new start of their paths, and the owner that goes with it. */
export function rehome(rows: readonly Creative[], from: string, to: string, ownerId: number): void {
  for (const row of rows) {
    row.path = to + row.path.slice(from.length)
    row.owner_id = ownerId
  }
}

export function heightOf(top: Creative, descendants: readonly Creative[]): number {
  const depth = (row: Creative) => ancestorIds(row).length
  return descendants.reduce((most, row) => Math.max(most, depth(row) - depth(top) + 1), 1)
}

export function refuseInbox(creative: Creative, action: string): void {
  if (!isInbox(creative)) return
  throw new PleachError(
    'conflict',
    `Creative ${creative.id} is an inbox, which cannot be ${action}.`,
  )
}

/** Where a change of place gives anyone more access, only an admin of that place may make it. */
export async function refuseWidening(
  { tx, actor }: WriteScope,
  set: WorkingSet,
  subject: Creative,
  moved: readonly Creative[],
): Promise<void> {
  const oldOf = (row: Creative) => set.before(row) ?? row
  if (ownsAlone(actor, oldOf(subject))) return

  const places = [...moved, ...moved.map(oldOf)]
  const own = await loadAccess(tx, places, actor)
  if (moved.every((row) => own.allows(actor, oldOf(row), 'admin'))) return

  // A share above both places gives its holder the same in each, so only the others are read.
  const ids = unique(
    moved.flatMap((row) => {
      const [was, is] = [ancestorIds(oldOf(row)), ancestorIds(row)]
      return [row.id, ...[...was, ...is].filter((id) => was.includes(id) !== is.includes(id))]
    }),
  )
  const given = await shares.find(tx, { index: 'creative', equal: [ids] })
  const shared = new Set(given.map((share) => share.creative_id))

  // Any other row has the access of its parent, before and after.
  const deciding = moved.filter(
    (row) =>
      (row.parent_id !== oldOf(row).parent_id || shared.has(row.id)) &&
      !own.allows(actor, oldOf(row), 'admin'),
  )
  const anyGains = async (some: readonly Actor[]) => {
    const access = await loadAccessOf(tx, places, some)
    return some.some((one) =>
      deciding.some((row) => !access.allows(one, oldOf(row), access.level(one, row))),
    )
  }

  // One who neither owns nor has a share here fares like any other with the same default.
  const named = await actorsById(tx, [
    ...places.map((row) => row.owner_id),
    ...given.map((share) => share.actor_id),
  ])
  const strangers = LEVELS.map((access) => ({ ...actor, id: -1, access, limitedBy: undefined }))
  const affected = (await anyGains(strangers)) ? await allActors(tx) : [...named.values()]

  if (await anyGains(affected)) {
    throw new PleachError(
      'forbidden',
      `This would give someone more access to Creative ${subject.id} or to what is under it, ` +
        'which needs admin access there. Ask an admin to do it.',
    )
  }
}

/** A root is an active person's. Any other keeps a share in what is taken out of its inbox. */
async function ownerAtTop({ tx }: WriteScope, creative: Creative): Promise<number> {
  const owner = await actors.getKnown(tx, creative.owner_id)
  if (owner.kind === 'person' && !isDeactivated(owner)) return owner.id

  await setShare(tx, { creative_id: creative.id, actor_id: owner.id, level: 'admin' })
  return OWNER_ID
}
