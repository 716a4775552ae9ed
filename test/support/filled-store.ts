import * as z from 'zod'
import { postMany } from '../../bench/bulk-posts.js'
import { planOf, USUAL } from '../../bench/plans.js'
import { defineCommand, openWorkspace } from '../../src/composition/index.js'

const MESSAGES_IN_A_TOPIC = 20

const talk = defineCommand({
  name: 'talk',
  description: 'Post many messages at once, in the topics of the Creatives after a root.',
  input: { root_id: z.int(), count: z.int() },
  kind: 'write',
  run: ({ root_id, count }, scope) =>
    postMany(scope, count, (at) => ({
      topic_id: root_id + Math.floor(at / MESSAGES_IN_A_TOPIC),
      content: `Step ${at} is done, and the tests pass.`,
    })),
})

/** Adds a plan, with messages on its first tasks, and gives its root. */
export async function fill(
  store: string,
  { tasks, messages }: { readonly tasks: number; readonly messages: number },
): Promise<number> {
  const workspace = await openWorkspace({ store, commands: [talk] })
  try {
    const markdown = planOf(tasks, USUAL)
    const { tree } = await workspace.call('creative_import_service', { markdown, parent_id: 0 })
    const [root] = tree
    if (!root) throw new Error('The plan has no root')

    await workspace.call('talk', { root_id: root.id, count: messages })
    return root.id
  } finally {
    await workspace.close()
  }
}
