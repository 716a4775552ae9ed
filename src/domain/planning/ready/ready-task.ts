import type { loadOwnAccess } from '../../access/index.js'
import { type Scope, shorten } from '../../core/index.js'
import { seeIds, type Seen, USUAL_PRIORITY } from '../../tree/index.js'

export interface ReadyTask {
  readonly id: number
  readonly title: string
  readonly priority: number
  readonly parent_id: number | null
  /** The title of the parent. */
  readonly parent?: string
  readonly tags?: readonly string[]
}

export async function describeReady(
  scope: Scope,
  found: readonly Seen[],
  load?: typeof loadOwnAccess,
): Promise<ReadyTask[]> {
  const parents = await seeIds(
    scope,
    found.flatMap((seen) => seen.parentId ?? []),
    load,
  )
  return found.map(({ node: { id, title, priority, tags }, parentId }) => ({
    id,
    title,
    priority,
    parent_id: parentId,
    ...(parentId !== null && { parent: shorten(parents.get(parentId)?.content.title ?? '', 80) }),
    ...(tags.length > 0 && { tags }),
  }))
}

export function readyLine({ id, title, priority, parent, tags = [] }: ReadyTask): string {
  const marks = [
    priority !== USUAL_PRIORITY && `P${priority}`,
    ...tags.map((tag) => `#${tag}`),
    parent && `(in ${shorten(parent, 40)})`,
  ]
  return [`[${id}] ${title}`, ...marks.filter(Boolean)].join(' ')
}
