import { quoted, type Scope } from '../../core/index.js'
import { findSimilar, GLANCE } from './find-similar.js'

const NAMED = 3

interface NewCreative {
  readonly description?: string
  readonly parent_id?: number
  readonly origin_id?: number
  readonly note?: boolean
  readonly progress: number
}

/** For an agent that is about to file open work. A person is shown the similar tasks while typing. */
export async function repeatWarnings(scope: Scope, input: NewCreative): Promise<string[]> {
  const { description, parent_id, origin_id, note, progress } = input
  const isOpenWork = origin_id === undefined && !note && progress < 1
  if (scope.actor.kind !== 'agent' || description === undefined || !isOpenWork) return []

  // A part of a task is often named after it.
  const similar = (await findSimilar(scope, description, GLANCE)).filter(
    ({ node }) => node.id !== parent_id,
  )
  if (similar.length === 0) return []

  const named = similar.slice(0, NAMED).map(({ node }) => `[${node.id}] ${quoted(node.title)}`)
  const others = similar.length > NAMED ? ' and more' : ''
  return [
    `Open tasks like this one: ${named.join(', ')}${others}. If it is the same work, archive the new one.`,
  ]
}
