import { defineTable, fingerprint, integer, json, type Scope, text } from '../../core/index.js'
import { seeIds, type Seen } from '../../tree/index.js'
import type { Comment, Item, Tracker } from './item.js'

/** By the id of the Creative that an item became. */
export const trackerItems = defineTable('tracker_items', {
  columns: {
    /** Where it was imported. Ids such as `1` recur in every project, so they hold only there. */
    parent_id: integer,
    format: text,
    key: text,
    /** As the tracker had it, whatever the Creative is called by now. */
    title: text,
    /** A fingerprint of each comment that has come in. */
    comments: json<readonly string[]>(),
  },
  indexes: { place: ['parent_id', 'format'], key: ['format', 'key'] },
})

export interface Known {
  readonly seen: Seen
  readonly comments: readonly string[]
}

/** By key, what an earlier import made. What was deleted since, or is unreadable, counts as new. */
export async function loadKnown(
  scope: Scope,
  parentId: number,
  { format, items, findings }: Tracker,
): Promise<Map<string, Known>> {
  const byKey = new Map(items.map((item) => [item.key, item]))
  const all = await trackerItems.find(scope.tx, { index: 'place', equal: [parentId, format] })
  const rows = all.filter(({ key }) => byKey.has(key))
  const readable = await seeIds(
    scope,
    rows.map(({ id }) => id),
  )

  const known = new Map<string, Known>()
  for (const { id, key, title, comments } of rows) {
    const seen = readable.get(id)
    const item = byKey.get(key)
    if (!seen || !item || known.has(key)) continue
    known.set(key, { seen, comments })
    if (item.title !== title) findings.add('other_title', item.id)
  }
  return known
}

export function commentPrint({ author, text: said, createdAt }: Comment): string {
  return fingerprint(`${createdAt}\n${author}\n${said}`)
}

export function newComments(item: Item, known: Known | undefined): Comment[] {
  const had = new Set(known?.comments)
  return item.comments.filter((comment) => comment.text !== '' && !had.has(commentPrint(comment)))
}
