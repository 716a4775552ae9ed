import { allActors, isKnownAt, loadAccess } from '../../access/index.js'
import type { Scope } from '../../core/index.js'
import type { Creative } from '../../tree/index.js'

/** The ids of those to whom the caller could assign it: whom it knows there, and who may read it. */
export async function assignableTo({ tx, actor }: Scope, creative: Creative): Promise<number[]> {
  const access = await loadAccess(tx, [creative])
  return (await allActors(tx))
    .filter((one) => isKnownAt(actor, one, access, creative))
    .filter((one) => access.allows(one, creative, 'read'))
    .map(({ id }) => id)
}
