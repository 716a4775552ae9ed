import { expect, test } from 'vitest'
import { fakeClock, testWorkspace } from '../support/workspace.js'

test('a claim lapses by the last write, however soon that followed the one before', async () => {
  const clock = fakeClock()
  const workspace = await testWorkspace({ clock, claimLapseMs: 60_000 })
  const { id } = await workspace.call('creative_create_service', { description: 'Task' })
  await workspace.call('creative_ready', { claim: true })
  clock.advance(3000)
  await workspace.call('topic_message_create', { topic_id: id, content: 'Still here' })
  const free = async () => (await workspace.call('creative_ready', {})).creatives.length

  clock.advance(59_999)
  expect(await free()).toBe(0)
  clock.advance(1)
  expect(await free()).toBe(1)
})

test('topics keep the time and order of posts that are moments apart', async () => {
  const clock = fakeClock()
  const workspace = await testWorkspace({ clock })
  await workspace.call('actor_add', { name: 'ann', kind: 'agent' })
  const { id } = await workspace.call('creative_create_service', { description: 'Plan' })
  await workspace.call('creative_share', { id, actor: 'ann', level: 'write' })
  const other = await workspace.call('topic_create', { creative_id: id, name: 'Other' })
  for (const topic_id of [id, other.id, id]) {
    clock.advance(1000)
    await workspace.call('topic_message_create', { topic_id, content: 'News' })
  }

  const { unread } = await workspace.as('ann').call('brief', { format: 'json' })
  expect(unread.filter((one) => !one.system).map((one) => one.topic_id)).toEqual([id, other.id])
  expect(JSON.stringify(await workspace.call('topic_list', { creative_id: id }))).toContain(
    new Date(clock.now()).toISOString().slice(0, 19),
  )
  expect(await workspace.call('doctor', {})).toMatchObject({ problem_count: 0 })
})
