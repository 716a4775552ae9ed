import { isWithin, sharedAt } from '../../access/index.js'
import { chunks, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  hasAnyTag,
  requireSeen,
  see,
  type Seen,
} from '../../tree/index.js'
import { anywhere, tagged } from './anywhere.js'
import type { Children } from './children.js'
import type { Selection, Step } from './cursor.js'
import { matching } from './matching.js'

const CHUNK = 200

export interface Siblings {
  readonly entries: Seen[]
  /** Whether they go by their positions, or else by their ids. */
  readonly byPosition: boolean
}

/** The entries at which the subtrees of a retrieval start, from a step on. */
export async function* topEntries(
  scope: Scope,
  children: Children,
  selection: Selection,
  from: Step | undefined,
): AsyncGenerator<Siblings> {
  const { id, query, tags } = selection
  // Where a page stopped has to be found again, even if it no longer passes the filters.
  const passing = (entries: readonly Seen[], byPosition = false): Siblings => ({
    entries: entries.filter((seen) => seen.node.id === from?.[0] || passes(seen, selection)),
    byPosition,
  })
  const start = id === undefined ? undefined : await requireSeen(scope, id)
  const after = from && from[1] === null ? from[0] - 1 : 0

  const inReach = (seen: Seen) =>
    children.isShown(seen) && (!start || isWithin(seen.node, start.content))

  const keep = async (rows: readonly Creative[]) =>
    passing((await see(scope, rows)).filter(inReach)).entries
  const search = { under: start?.content, keep }

  if (query !== undefined) {
    for await (const entries of matching(scope, selection, { after, ...search }, children.chunk))
      yield { entries, byPosition: false }
  } else if (tags?.length) {
    for await (const entries of tagged(scope, tags, { after, ...search }))
      yield { entries, byPosition: false }
  } else if (selection.anywhere) {
    const first = from ? await creatives.get(scope.tx, [from[0]]) : []
    yield { entries: await keep(first), byPosition: false }
    for await (const entries of anywhere(scope, selection, { ...search, after: from?.[0] ?? 0 }))
      yield { entries, byPosition: false }
  } else if (start) {
    yield passing([start])
  } else {
    if (from?.[1] !== null) {
      for await (const roots of children.of(undefined, -1, from?.[1])) yield passing(roots, true)
    }
    for await (const shared of sharedBranches(scope, after)) {
      yield passing(shared.filter((seen) => children.isShown(seen)))
    }
  }
}

function passes(
  { content }: Seen,
  { tags, progress_min = 0, progress_max = 1, updated_since }: Selection,
): boolean {
  return (
    content.progress >= progress_min &&
    content.progress <= progress_max &&
    (updated_since === undefined || content.updated_at >= updated_since) &&
    (!tags?.length || hasAnyTag(content, tags))
  )
}

/** What was shared with the caller under a parent that it may not read: roots, as far as it knows. */
export async function* sharedBranches(scope: Scope, after: number): AsyncGenerator<Seen[]> {
  const ids = await sharedAt(scope.tx, scope.actor, ['read', 'feedback', 'write', 'admin'])
  const rest = ids.filter((id) => id > after).sort((a, b) => a - b)
  for (const chunk of chunks(rest, CHUNK)) {
    const rows = await creatives.get(scope.tx, chunk)
    const seen = await see(
      scope,
      rows.filter((row) => row.parent_id !== 0),
    )
    yield seen.filter(({ parentId }) => parentId === null)
  }
}
