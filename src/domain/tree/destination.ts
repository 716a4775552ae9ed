import { PleachError } from '../../ports/index.js'
import { allows, ancestorIds, isInbox, type Place } from '../access/index.js'
import { checkLimit, LIMITS, type Scope } from '../core/index.js'
import type { Creative } from './creatives.js'
import type { Anchor } from './positions.js'
import { requireCreative, requireSeen } from './seen.js'

export interface Destination extends Anchor {
  /** None at the top level. */
  readonly parent?: Creative
}

export interface Placement {
  readonly parent_id?: number
  readonly after_id?: number
  readonly before_id?: number
}

/** Where a caller may put something. A sibling alone is enough to name the parent. */
export async function requireDestination(scope: Scope, placement: Placement): Promise<Destination> {
  const { parent_id, after_id, before_id } = placement
  if (after_id !== undefined && before_id !== undefined) {
    throw new PleachError('invalid', 'Give after_id or before_id, not both.')
  }

  const siblingId = after_id ?? before_id
  const sibling = siblingId === undefined ? undefined : await requireSeen(scope, siblingId)
  if (sibling && (isInbox(sibling.node) || (sibling.parentId ?? 0) !== sibling.node.parent_id)) {
    throw new PleachError('forbidden', `You may not put anything beside Creative ${siblingId}.`)
  }

  const parentId = parent_id ?? sibling?.node.parent_id ?? 0
  const parent = parentId === 0 ? undefined : await requireCreative(scope, parentId, 'write')
  if (!parent) requireWriteAtTop(scope)

  if (sibling && sibling.node.parent_id !== (parent?.id ?? 0)) {
    const place = parent ? `a child of Creative ${parentId}` : 'at the top level'
    throw new PleachError(
      'invalid',
      `Creative ${siblingId} is not ${place}. Name a sibling, or leave parent_id out.`,
    )
  }
  return after_id === undefined
    ? { parent, before: sibling?.node }
    : { parent, after: sibling?.node }
}

/** `levels` more levels have to fit under the parent. */
export function checkDepth(parent: Place | undefined, levels: number): void {
  const depth = (parent ? ancestorIds(parent).length + 1 : 0) + levels
  checkLimit(LIMITS.depth, 'The tree that this would make', depth)
}

/** No share reaches the top level, so the workspace-wide default decides there. */
function requireWriteAtTop({ actor }: Scope): void {
  if (allows(actor.access, 'write')) return
  throw new PleachError(
    'forbidden',
    `The top level needs write access to the workspace, and you have ${actor.access}. ` +
      'Give the parent_id of a Creative that you may write to.',
  )
}
