import { loadAccessOf } from '../../access/index.js'
import { RANGES, type Scope } from '../../core/index.js'
import { listedActorsAt } from '../../topics/index.js'
import type { Creative } from '../../tree/index.js'

/** As many as the first page of `actor_list`. */
const MOST = RANGES.pageRows.most

/** Ids of actors, among those that the caller is shown. */
export interface Candidates {
  /** Those who could have it. */
  readonly assignable: readonly number[]
  /** The agents that could be pinned on its topics. */
  readonly pinnable: readonly number[]
  /** More could have it than these, which are the first by id. */
  readonly candidates_truncated?: true
}

export async function candidatesFor(scope: Scope, creative: Creative): Promise<Candidates> {
  const found = await listedActorsAt(scope, creative, {
    after: 0,
    limit: MOST + 1,
    wants: (access, one) => access.allows(one, creative, 'read'),
  })
  const readers = found.slice(0, MOST)
  const agents = readers.filter(({ kind }) => kind === 'agent')
  const access = await loadAccessOf(scope.tx, [creative], agents)
  return {
    assignable: readers.map(({ id }) => id),
    pinnable: agents.filter((one) => access.allows(one, creative, 'feedback')).map(({ id }) => id),
    ...(found.length > MOST && { candidates_truncated: true }),
  }
}
