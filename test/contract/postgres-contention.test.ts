import { describe, expect, onTestFinished, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { numbers } from '../support/topic-team.js'
import { fakeClock } from '../support/workspace.js'

/** Agents who share one plan. Each has claimed a task, and has posted in a topic of its own. */
async function team(size: number, store = tempPostgresUrl()) {
  const clock = fakeClock()
  const owner = await openWorkspace({ store, clock })
  onTestFinished(() => owner.close())
  const markdown = `# Plan\n${numbers(5 * size)
    .map((at) => `- [ ] Task ${at}`)
    .join('\n')}`
  const { tree } = await owner.call('creative_import_service', { markdown, parent_id: 0 })
  const rootId = tree[0].id

  const agents = []
  for (const name of numbers(size).map((at) => `agent-${at}`)) {
    await owner.call('actor_add', { name, kind: 'agent' })
    await owner.call('creative_share', { id: rootId, actor: name, level: 'write' })
    const { id: topic_id } = await owner.call('topic_create', { creative_id: rootId, name })
    const agent = owner.as(name)
    const { claimed } = await agent.call('creative_ready', { claim: true })
    await agent.call('topic_message_create', { topic_id, content: 'Started' })
    agents.push({ agent, topic_id, taskId: claimed.id })
  }
  return { owner, clock, rootId, agents }
}

/** Runs the job for each agent so that all have done it before any commits. Gives how often each ran. */
function overlapping(agents, job) {
  let waiting = agents.length
  let release
  const allDone = new Promise((resolve) => (release = resolve))
  return Promise.all(
    agents.map(async (one) => {
      let runs = 0
      await one.agent.transaction(async (tx) => {
        runs += 1
        await job(tx, one)
        if (--waiting === 0) release()
        await allDone
      })
      return runs
    }),
  )
}

describe.skipIf(!POSTGRES)('writers at the same time', () => {
  test('posts by agents in topics of their own are not run again', async () => {
    const { owner, clock, agents } = await team(4)
    clock.advance(1000)
    const runs = await overlapping(agents, (tx, { topic_id }) =>
      tx.call('topic_message_create', { topic_id, content: 'Done' }),
    )

    expect(runs).toEqual([1, 1, 1, 1])
    expect(await owner.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })
})
