import { defineCommand, field, type Scope } from '../../core/index.js'
import { type Creative, requireCreative, type Seen } from '../../tree/index.js'
import { Children } from '../read/children.js'
import { sharedBranches } from '../read/top-entries.js'
import { cursorAt, readCursor, type SortKey } from './cursor.js'
import { type RowPage, rowsOf } from './rows.js'
import { WITH_LINKS } from '../read/child-counts.js'

/** The top level is the roots, by position, and then what was shared from a hidden tree, by id. */
const BY_POSITION = 0
const BY_ID = 1

export const listChildren = defineCommand({
  name: 'creative_children',
  description:
    'List the children of a Creative, or the top level, in order and without their text.',
  reach: 'direct',
  grows: [WITH_LINKS],
  input: () => ({
    id: field.id('The parent; leave it out for the top level').optional(),
    include_archived: field.flag('Also list archived Creatives').default(false),
    include_done: field.flag('Also list what is done').default(true),
    limit: field.pageRows('Children to list'),
    cursor: field.cursor(),
  }),
  kind: 'read',
  async run({ id, include_archived, include_done, limit, cursor }, scope): Promise<RowPage> {
    const parent = id === undefined ? undefined : await requireCreative(scope, id, 'read')
    const children = new Children(scope, limit + 1, include_archived)
    const found: [Seen, SortKey][] = []
    for await (const entry of inOrder(scope, children, parent, readCursor(cursor))) {
      if (!include_done && entry[0].content.progress === 1) continue
      if (found.push(entry) > limit) break
    }

    const shown = found.slice(0, limit).map(([seen]) => seen)
    const next = found[limit]?.[1]
    return {
      creatives: await rowsOf(scope, shown, include_archived),
      ...(next && { next_cursor: cursorAt(next) }),
    }
  },
})

async function* inOrder(
  scope: Scope,
  children: Children,
  parent: Creative | undefined,
  from: SortKey | undefined,
): AsyncGenerator<[Seen, SortKey]> {
  const fromId = from?.[0] === BY_ID ? from[1] : undefined
  if (fromId === undefined) {
    for await (const chunk of children.of(parent, 0, from?.[1]))
      for (const seen of chunk) yield [seen, [BY_POSITION, seen.node.position]]
  }
  if (parent) return

  for await (const chunk of sharedBranches(scope, (fromId ?? 1) - 1))
    for (const seen of chunk) if (children.isShown(seen)) yield [seen, [BY_ID, seen.node.id]]
}
