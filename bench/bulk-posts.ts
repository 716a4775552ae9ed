import type { WriteScope } from '../src/domain/core/index.js'
import { addMessages } from '../src/domain/topics/message-writes.js'
import { PUBLIC } from '../src/domain/topics/messages.js'

/** Adds `count` public messages by the caller in one write. They mention nobody and wake nobody. */
export async function postMany(
  { tx, actor, now }: WriteScope,
  count: number,
  messageAt: (at: number) => { topic_id: number; content: string },
): Promise<void> {
  const drafts = Array.from({ length: count }, (_, at) => ({
    author_id: actor.id,
    created_at: now,
    audiences: [PUBLIC],
    ...messageAt(at),
  }))
  await addMessages(tx, drafts)
}
