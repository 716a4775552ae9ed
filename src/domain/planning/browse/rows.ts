import { allows, isInbox, lower } from '../../access/index.js'
import { byId, type Level, type Scope, unique } from '../../core/index.js'
import { topicPayloads, topics } from '../../topics/index.js'
import {
  type Cost,
  costField,
  isLeaf,
  isLink,
  loadArchivers,
  loadCosts,
  loadTaskFacts,
  type Seen,
  type TaskFacts,
} from '../../tree/index.js'
import { loadChildCounts } from '../read/child-counts.js'

/** The first of these that holds. A `group` is an open parent that nothing stops. */
export type Standing =
  'archived' | 'note' | 'done' | 'held' | 'blocked' | 'group' | 'active' | 'ready'

/** A Creative as a line on a screen: all but its text. */
export interface CreativeRow extends TaskFacts {
  readonly id: number
  readonly title: string
  readonly state: Standing
  readonly progress: number
  /** Of the attempts on it and under it, if there were any. */
  readonly cost?: Cost
  readonly leaf: boolean
  /** It, or something above it, is archived. */
  readonly in_archive?: true
  readonly tags: readonly string[]
  readonly parent_id: number | null
  readonly origin_id: number | null
  readonly children_count: number
  /** These two are of its Main topic. */
  readonly message_count: number
  readonly unread_count: number
  /** What the caller may do with it, through this front end. */
  readonly access: Level
  /** Whether they may move, archive and delete it. For a link, `access` is to its origin. */
  readonly may_move: boolean
  /** Whether they may put something before or after it. */
  readonly may_put_beside: boolean
}

export interface RowPage {
  readonly creatives: readonly CreativeRow[]
  readonly next_cursor?: string
}

export async function rowsOf(
  scope: Scope,
  found: readonly Seen[],
  includeArchived = false,
): Promise<CreativeRow[]> {
  const contents = found.map(({ content }) => content)
  const factsOf = await loadTaskFacts(scope, contents)
  const costOf = await loadCosts(scope, contents)
  const countOf = await loadChildCounts(scope, contents, includeArchived)
  const archiverOf = await loadArchivers(scope.tx, contents)
  const mains = await topics.get(scope.tx, unique(contents.map(({ id }) => id)))
  const talk = byId(await topicPayloads(scope, mains))

  return found.map((seen) => {
    const { node, content, contentLevel } = seen
    const facts = factsOf(content)
    const isFixed = scope.readOnly || isInbox(node)
    const isInArchive = archiverOf(content) !== undefined
    return {
      id: node.id,
      title: content.title,
      state: isInArchive ? 'archived' : standingOf(seen, facts.assignee !== undefined),
      progress: content.progress,
      ...costField(costOf(content)),
      leaf: isLeaf(content),
      ...(isInArchive && { in_archive: true }),
      tags: content.tags,
      ...facts,
      parent_id: seen.parentId,
      origin_id: isLink(node) ? node.origin_id : null,
      children_count: countOf(content),
      message_count: talk.get(content.id)?.message_count ?? 0,
      unread_count: talk.get(content.id)?.unread_count ?? 0,
      access: scope.readOnly ? lower(contentLevel, 'read') : contentLevel,
      may_move: !isFixed && allows(seen.nodeLevel, 'write'),
      may_put_beside: !isFixed && allows(seen.parentLevel, 'write'),
    }
  })
}

export function standingOf({ node, content }: Seen, isTaken: boolean): Standing {
  if (node.archived || content.archived) return 'archived'
  if (content.note) return 'note'
  if (content.progress === 1) return 'done'
  if (content.hold !== '' || content.open_questions > 0) return 'held'
  if (content.open_blockers > 0 || content.stopped_above) return 'blocked'
  if (!isLeaf(content)) return 'group'
  return isTaken ? 'active' : 'ready'
}
