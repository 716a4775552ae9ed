import { loadAccess } from '../../access/index.js'
import type { Scope } from '../../core/index.js'
import { listedActorsAt } from '../../topics/index.js'
import type { Creative } from '../../tree/index.js'

/** Ids of actors, among those that the caller is shown. */
export interface Candidates {
  /** Those who could have it. */
  readonly assignable: readonly number[]
  /** The agents that could be pinned on its topics. */
  readonly pinnable: readonly number[]
}

export async function candidatesFor(scope: Scope, creative: Creative): Promise<Candidates> {
  const access = await loadAccess(scope.tx, [creative])
  const listed = await listedActorsAt(scope, access, creative)
  return {
    assignable: listed.filter((one) => access.allows(one, creative, 'read')).map(({ id }) => id),
    pinnable: listed
      .filter((one) => one.kind === 'agent' && access.allows(one, creative, 'feedback'))
      .map(({ id }) => id),
  }
}
