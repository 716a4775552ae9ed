import type { Writer } from '../../ports/index.js'
import { INBOX_PATH, type StoredActor } from '../access/index.js'
import { BLANK, type Creative, creatives, described, descriptions } from './creatives.js'
import { taggings, taggingsOf } from './tags.js'
import type { WorkingSet } from './working-set.js'

export const INBOX_TITLE = 'Inbox'

/** Stores the descriptions and tags of Creatives that were just added to a working set. */
export async function addContents(
  tx: Writer,
  added: readonly { readonly row: Creative; readonly description: string }[],
): Promise<void> {
  await descriptions.insertLater(
    tx,
    added.map(({ row, description }) => ({ id: row.id, text: description })),
  )
  await taggings.insertLater(
    tx,
    added.flatMap(({ row }) => taggingsOf(row)),
  )
}

export async function setDescription(
  set: WorkingSet,
  creative: Creative,
  description: string,
): Promise<void> {
  const { text } = await descriptions.getKnown(set.tx, creative.id)
  if (text !== description) await replaceDescriptions(set, [{ creative, from: text, description }])
}

/** For working copies whose stored descriptions the caller has read. */
export async function replaceDescriptions(
  set: WorkingSet,
  changes: readonly { creative: Creative; from: string; description: string }[],
): Promise<void> {
  for (const { creative, from, description } of changes) {
    set.replacedTexts.set(creative.id, from)
    Object.assign(creative, described(description))
  }
  await descriptions.update(
    set.tx,
    changes.map(({ creative, description }) => ({ id: creative.id, text: description })),
  )
}

export async function addInbox(
  tx: Writer,
  { id, inbox_id, created_at }: StoredActor,
): Promise<void> {
  const text = INBOX_TITLE
  const place = { id: inbox_id, parent_id: 0, path: INBOX_PATH, position: 0, owner_id: id }
  const made = { created_by: id, created_at, updated_at: created_at }
  await creatives.insert(tx, [{ ...BLANK, ...described(text), ...place, ...made, note: true }])
  await descriptions.insert(tx, [{ id: inbox_id, text }])
}
