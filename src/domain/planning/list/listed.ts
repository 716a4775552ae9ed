import { isoTime, type Scope } from '../../core/index.js'
import {
  type HostData,
  hostDataOf,
  loadTaskFacts,
  type Seen,
  type TaskFacts,
  taskMarks,
} from '../../tree/index.js'
import { type Standing, standingOf } from '../browse/rows.js'

/** A Creative as a line of a flat list. */
export interface ListedCreative extends TaskFacts, HostData {
  readonly id: number
  readonly title: string
  readonly state: Standing
  readonly progress: number
  readonly parent_id: number | null
  readonly tags?: readonly string[]
  readonly updated_at: string
}

export async function describeListed(
  scope: Scope,
  found: readonly Seen[],
): Promise<ListedCreative[]> {
  const factsOf = await loadTaskFacts(
    scope,
    found.map(({ node }) => node),
  )
  return found.map((seen) => {
    const { id, title, progress, tags, updated_at } = seen.node
    const facts = factsOf(seen.node)
    return {
      id,
      title,
      state: standingOf(seen, facts.assignee !== undefined),
      progress,
      ...facts,
      parent_id: seen.parentId,
      ...(tags.length > 0 && { tags }),
      ...hostDataOf(seen.node),
      updated_at: isoTime(updated_at),
    }
  })
}

export function listMarks(listed: ListedCreative): string[] {
  return [...taskMarks(listed), ...(listed.tags ?? []).map((tag) => `#${tag}`)]
}

export function listLine(listed: ListedCreative): string {
  return [`[${listed.id}] ${listed.title} (${listed.state})`, ...listMarks(listed)].join(' ')
}
