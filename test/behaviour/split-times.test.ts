import { describe, expect, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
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

describe('a claimant whom a tick has found silent, with a task on hold', () => {
  async function setAside() {
    const clock = fakeClock()
    const store = new MemoryStore()
    const open = (claimLapseMs) => testWorkspace({ clock, store, claimLapseMs })
    const owner = await open(60_000)
    await owner.call('actor_add', { name: 'ann', kind: 'agent', access: 'write' })
    const { id } = await owner.call('creative_create_service', { description: 'Task' })
    await owner.as('ann').call('creative_ready', { claim: true })
    await owner.call('creative_update_service', { id, hold: 'Later' })
    clock.advance(60_000)
    await owner.tick()
    const resume = (by) => by.call('creative_update_service', { id, hold: '' })
    return { clock, open, owner, id, resume }
  }
  const free = async (by) => (await by.call('creative_ready', {})).creatives.length

  test('loses the claim when the hold ends', async () => {
    const { owner, resume } = await setAside()
    await resume(owner)
    expect(await free(owner)).toBe(1)
  })

  test('keeps it after a write, until it is silent again', async () => {
    const { clock, owner, id, resume } = await setAside()
    await owner.as('ann').call('message_post', { topic_id: id, content: 'Back' })
    await resume(owner)
    expect(await free(owner)).toBe(0)
    clock.advance(60_000)
    expect(await free(owner)).toBe(1)
  })

  test('keeps it for the rest of the time, where claims last longer', async () => {
    const { clock, open, resume } = await setAside()
    const patient = await open(120_000)
    await resume(patient)
    clock.advance(59_999)
    expect(await free(patient)).toBe(0)
    clock.advance(1)
    expect(await free(patient)).toBe(1)
  })
})
