import { ifFewer, type Scope } from '../core/index.js'
import { type Creative, smallReach, smallSubtree } from '../tree/index.js'
import { topics } from './topics.js'

export interface Surroundings {
  readonly under?: Creative
  /** The caller's session topics, which it reads wherever they are. */
  readonly sessionIds: () => Promise<number[]>
}

/**
 * All the topics in a subtree, or that a guest might read, if they are fewer than `most`. They are
 * still to be checked with `seeTopics`.
 */
export async function fewTopicIds(
  scope: Scope,
  { under, sessionIds }: Surroundings,
  most: number,
): Promise<number[] | undefined> {
  const homes = (await smallSubtree(scope.tx, under, most)) ?? (await smallReach(scope, most))
  if (!homes) return undefined

  const equal = [homes.map(({ id }) => id)]
  const [rows, sessions] = await Promise.all([
    topics.find(scope.tx, { index: 'creative', equal, limit: most }),
    sessionIds(),
  ])
  return ifFewer(rows, most)
    ?.map(({ id }) => id)
    .concat(sessions)
}
