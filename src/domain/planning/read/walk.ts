import type { Scope } from '../../core/index.js'
import type { Seen } from '../../tree/index.js'
import { Children } from './children.js'
import type { Cursor, Selection, Step } from './cursor.js'
import { type Siblings, topEntries } from './top-entries.js'

export interface Entry extends Seen {
  /** From its top entry down to itself. */
  readonly trail: readonly Step[]
}

interface Route {
  readonly children: Children
  readonly level: number
  /** The cursor stopped inside its last entry. */
  readonly repeatsLast: boolean
}

/** The selected Creatives, each before its children, from where the cursor stopped. */
export async function* walk(
  scope: Scope,
  selection: Selection,
  cursor: Cursor | undefined,
  chunk: number,
): AsyncGenerator<Entry> {
  const children = new Children(scope, chunk, selection.include_archived ?? false)
  const route: Route = { children, level: selection.level, repeatsLast: Boolean(cursor?.partial) }

  const stop = cursor?.trail ?? []
  for await (const siblings of topEntries(scope, children, selection, stop[0])) {
    yield* descend(route, siblings, [], stop)
  }
}

/** `stop` is what remains of the cursor's trail, from these siblings' level down. */
async function* descend(
  route: Route,
  siblings: Siblings,
  above: readonly Step[],
  stop: readonly Step[],
): AsyncGenerator<Entry> {
  const { children, level, repeatsLast } = route
  const depth = above.length
  const goesDeeper = depth + 1 < level
  if (goesDeeper) children.expect(siblings.entries, depth)

  for (const seen of siblings.entries) {
    const { id, position } = seen.node
    const trail = [...above, [id, siblings.byPosition ? position : null] satisfies Step]
    const wasGiven = stop[0]?.[0] === id
    const below = wasGiven ? stop.slice(1) : []
    if (!wasGiven || (below.length === 0 && repeatsLast)) yield { trail, ...seen }
    if (!goesDeeper || seen.content.children === 0) continue

    for await (const entries of children.of(seen.content, depth, below[0]?.[1] ?? undefined)) {
      yield* descend(route, { entries, byPosition: true }, trail, below)
    }
  }
}
