import { openWorkspace } from '../../src/composition/index.js'
import { interleave, type Row, rowOf } from '../measure.js'
import { newSqlitePath } from '../stores.js'

const CONTENT =
  'The build is red again. @agent 17, please find the commit that broke it and say why.'

export async function mentionRow(): Promise<Row> {
  const [large, small] = [await teamOf(5000), await teamOf(50)]
  try {
    const timings = await interleave(large.post, small.post, 200)
    return rowOf('Mentions', 'A post with a mention, 5,000 actors against 50', timings, 2)
  } finally {
    await large.close()
    await small.close()
  }
}

/** Each actor has its own share in the task, and one of them posts. */
async function teamOf(size: number) {
  const workspace = await openWorkspace({ store: newSqlitePath() })
  const { id } = await workspace.call('creative_create_service', { description: 'Build' })
  await workspace.transaction(async (tx) => {
    for (let at = 0; at < size; at++) {
      const [kind, name] =
        at % 2 ? (['agent', `agent ${at}`] as const) : (['person', `person ${at}`] as const)
      await tx.call('actor_add', { name, kind, access: 'no_access' })
      await tx.call('creative_share', { id, actor: name, level: 'write' })
    }
  })

  const author = workspace.as('person 0')
  return {
    close: () => workspace.close(),
    post: async () => {
      const { dispatched } = await author.call('message_post', { topic_id: id, content: CONTENT })
      if (dispatched[0]?.agent !== 'agent 17') throw new Error('The mention woke nobody')
    },
  }
}
