import type { Writer } from '../../../ports/index.js'
import { actorsById } from '../../access/index.js'
import {
  asRows,
  type AttentionItem,
  type AttentionKind,
  defineTable,
  type Erasure,
  fillPage,
  integer,
  quoted,
  type RowOf,
  type Scope,
  step,
  type WriteScope,
} from '../../core/index.js'
import { seeIds } from '../../tree/index.js'

/** That another undid an author's edit. It stays until they dismiss it, or write that text again. */
export const undoneEdits = defineTable('undone_edits', {
  columns: {
    author_id: integer,
    creative_id: integer,
    /** The version that holds the author's text. */
    version: integer,
    replaced_by: integer,
    created_at: integer,
  },
  indexes: { author: ['author_id'], creative: ['creative_id', 'author_id'] },
})

type UndoneEdit = RowOf<typeof undoneEdits>

export async function forgetUndone(
  tx: Writer,
  creativeId: number,
  authorId: number,
): Promise<void> {
  const own = await undoneEdits.find(tx, { index: 'creative', equal: [creativeId, authorId] })
  await undoneEdits.delete(tx, own)
}

export async function purgeUndoneEdits(
  { tx }: WriteScope,
  { creativeIds, person }: Erasure,
): Promise<void> {
  const rows = await undoneEdits.find(tx, { index: 'creative', equal: [[...creativeIds]] })
  await undoneEdits.delete(tx, rows)
  if (person)
    await undoneEdits.delete(
      tx,
      await undoneEdits.find(tx, { index: 'author', equal: [person.id] }),
    )
}

export const undoneEditNotices: AttentionKind = {
  kind: 'replaced_text',
  heading: 'Your text was replaced',
  find: (scope, page) =>
    fillPage(
      page,
      (stretch) =>
        undoneEdits.find(scope.tx, { index: 'author', equal: [scope.actor.id], ...stretch }),
      (rows) => itemsOf(scope, rows),
    ),
  dismiss: ({ tx }, ids) => undoneEdits.delete(tx, asRows(ids)),
}

async function itemsOf(scope: Scope, rows: readonly UndoneEdit[]): Promise<AttentionItem[]> {
  const seen = await seeIds(
    scope,
    rows.map((row) => row.creative_id),
  )
  const writers = await actorsById(
    scope.tx,
    rows.map((row) => row.replaced_by),
  )

  return rows.flatMap(({ id, creative_id, version, replaced_by, created_at }) => {
    const creative = seen.get(creative_id)?.content
    if (!creative) return []
    const writer = writers.get(replaced_by)?.name ?? 'Someone'
    return {
      id,
      title: `${writer} replaced text that you wrote in [${creative_id}] ${quoted(creative.title)}.`,
      detail: `Yours is kept in its history, as version ${version}.`,
      since: created_at,
      about: { creative_id },
      next: [step('See both texts', 'creative_history', { id: creative_id })],
    }
  })
}
