import assert from 'node:assert/strict'
import { openWorkspace } from '../../src/composition/index.js'
import { postgresProxy } from './postgres-proxy.js'

const BATCH = 1000

/** The most round trips to Postgres that each may take. */
export const MOST_TRIPS = {
  'A post': 8,
  'A claim': 8,
  'Completing a task': 9,
  brief: 12,
  task_next: 20,
  'A batch of 1,000 creates': 100,
}

export type Work = keyof typeof MOST_TRIPS

/**
 * Counts them in an empty store, from BEGIN to the end of each transaction. The caller is an agent
 * with one share, which needs more than the owner does. Its tasks and its topic are three deep.
 */
export async function countTrips(storeUrl: string): Promise<Map<Work, number>> {
  const proxy = await postgresProxy(storeUrl)
  const owner = await openWorkspace({ store: proxy.url })
  const counts = new Map<Work, number>()
  const counted = async <T>(work: Work, call: () => Promise<T>): Promise<T> => {
    proxy.take()
    const answer = await call()
    counts.set(work, Math.max(counts.get(work) ?? 0, proxy.take().length))
    return answer
  }
  const add = async (description: string, parent_id?: number) =>
    (await owner.call('creative_create_service', { description, parent_id })).id

  try {
    const root = await add('Garden')
    const parent_id = await add('Hedge', root)
    await owner.call('actor_add', { name: 'bot', kind: 'agent', access: 'no_access' })
    await owner.call('creative_share', { id: root, actor: 'bot', level: 'write' })
    const agent = owner.as('bot')
    const tasks = [await add('Cut', parent_id), await add('Rake', parent_id)]
    await add('Sweep', parent_id)

    for (const id of tasks) {
      const { claimed } = await counted('A claim', () =>
        agent.call('creative_ready', { under: root, claim: true }),
      )
      assert.equal(claimed?.id, id)

      const posted = await counted('A post', () =>
        agent.call('topic_message_create', { topic_id: id, content: 'Nearly there.' }),
      )
      assert.equal(posted.topic_id, id)

      await owner.call('topic_message_create', { topic_id: id, content: '@bot Is it done?' })
      const brief = await counted('brief', () => agent.call('brief', {}))
      assert.match(JSON.stringify(brief), /Sweep/)

      const turn = await counted('task_next', () => agent.call('task_next', {}))
      assert.ok(turn.task_id !== null && turn.topic_id === id)
      await agent.call('task_finish', { task_id: turn.task_id, reply: 'Yes.' })

      const done = await counted('Completing a task', () =>
        agent.call('creative_update_service', { id, progress: 1 }),
      )
      assert.equal(done.progress, 1)
    }

    const operations = Array.from({ length: BATCH }, (_, at) => ({
      action: 'create' as const,
      parent_id,
      description: `Step ${at}`,
    }))
    await owner.call('actor_update', { actor: 'bot', trusted: true })
    const { results } = await counted('A batch of 1,000 creates', () =>
      agent.call('creative_batch_service', { operations }),
    )
    assert.equal(new Set(results.map(({ id }) => id)).size, BATCH)
    assert.deepEqual((await owner.call('doctor', {})).problems, [])
    return counts
  } finally {
    await owner.close()
    proxy.close()
  }
}
