import type { Level, Scope } from '../core/index.js'
import { requireCreative } from '../tree/index.js'
import { requireTopic } from './topics.js'

const NEEDED: readonly Level[] = ['read', 'feedback', 'write', 'admin']

/**
 * For a host's command: refuses a caller who lacks the level, as pleach's own commands do. It gives
 * the id of the Creative that decided, which for a link is its origin.
 */
export async function requireAccess(
  scope: Scope,
  to: { readonly creative_id: number } | { readonly topic_id: number },
  needed: Exclude<Level, 'no_access'>,
): Promise<number> {
  if (!NEEDED.includes(needed))
    throw new TypeError(`requireAccess takes one of the levels ${NEEDED.join(', ')}.`)

  if ('creative_id' in to) return (await requireCreative(scope, to.creative_id, needed)).id
  return (await requireTopic(scope, to.topic_id, needed)).creative.id
}
