import * as z from 'zod'
import { defineCommand } from '../../src/domain/core/commands/command.js'
import { addMessages } from '../../src/domain/topics/message-writes.js'

const draft = z.object({ topic_id: z.int(), content: z.string(), audiences: z.array(z.int()) })

/** Posts many messages at once, for any audience. */
export const talk = defineCommand({
  name: 'talk',
  description: 'Post many messages at once.',
  input: { drafts: z.array(draft) },
  kind: 'write',
  async run({ drafts }, { tx, actor, now }) {
    const posted = { author_id: actor.id, created_at: now }
    const added = await addMessages(
      tx,
      drafts.map((one) => ({ ...one, ...posted })),
    )
    return { ids: added.map(({ id }) => id) }
  },
})
