import { actors } from '../../access/index.js'
import type { Scope } from '../../core/index.js'
import {
  type Creative,
  type CreativeEvent,
  eventsBack,
  pastDescriptions,
  setDescription,
  type WorkingSet,
} from '../../tree/index.js'
import { type TextEdit, undoes } from './text-edit.js'
import { forgetUndone, undoneEdits } from './undone-edits.js'

/** An edit this old is taken to be known to whoever writes next. */
const RECENT_MS = 24 * 60 * 60 * 1000
const MOST_COMPARED = 10

/**
 * Sets the description, and tells those whose recent edits that undoes. The writer is warned too,
 * unless it has shown that it read the text that it replaces.
 */
export async function replaceText(
  set: WorkingSet,
  stored: Creative,
  description: string,
  { hasRead }: { hasRead: boolean },
): Promise<string[]> {
  const { scope } = set
  const { tx, actor, now } = scope
  const { id } = stored
  await setDescription(set, set.edit(stored), description)
  const replaced = set.replacedTexts.get(id)
  if (replaced === undefined) return []

  await forgetUndone(tx, id, actor.id)

  const warnings: string[] = []
  const undone = await editsUndoneBy(scope, stored, { before: replaced, after: description })
  for (const { actor_id, version } of undone) {
    await forgetUndone(tx, id, actor_id)
    await undoneEdits.insert(tx, [
      { author_id: actor_id, creative_id: id, version, replaced_by: actor.id, created_at: now },
    ])
    if (hasRead) continue

    const { name } = await actors.getKnown(tx, actor_id)
    warnings.push(
      `This replaced text that ${name} wrote in Creative ${id}. Theirs is kept in its history, as version ${version}.`,
    )
  }
  return warnings
}

/** For each other writer, the latest. What came before the caller's own last edit, it has seen. */
async function editsUndoneBy(
  { tx, actor, now }: Scope,
  creative: Creative,
  next: TextEdit,
): Promise<CreativeEvent[]> {
  const undone = new Map<number, CreativeEvent>()
  let after = next.before
  let compared = 0

  for await (const event of eventsBack(tx, creative)) {
    if (event.created_at <= now - RECENT_MS) break
    if (event.replaced_length === 0) continue
    if (event.actor_id === actor.id || compared++ === MOST_COMPARED) break

    const { text: before } = await pastDescriptions.getKnown(tx, event.id)
    if (!undone.has(event.actor_id) && undoes(next, { before, after }))
      undone.set(event.actor_id, event)
    after = before
  }
  return [...undone.values()]
}
