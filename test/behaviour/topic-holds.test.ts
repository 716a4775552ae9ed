import { expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'

async function withHolds() {
  const team = await topicTeam()
  const { owner, bot, topic } = team
  const creative_id = await team.addCreative()
  await owner.call('topic_update', { topic_id: topic, primary_agent: 'bot' })
  const move = (topic_id = topic) => owner.call('topic_move', { topic_id, creative_id })
  return {
    ...team,
    destination: creative_id,
    expectHeld: (words, id = topic) => expectRefused(owner, () => move(id), 'conflict', words),
    expectMoves: async (id = topic) => expect(await move(id)).toMatchObject({ creative_id }),
    take: async () => (await bot.call('task_next')).task_id,
    openSession: async () => (await bot.call('session_mark')).topic_id,
  }
}

test('work holds a topic while it waits and while it runs, until it is finished', async () => {
  const { bot, post, take, expectHeld, expectMoves } = await withHolds()
  await post('Go')
  await expectHeld(/turn \d+ is waiting/)
  const task_id = await take()
  await expectHeld(/turn \d+ is running/)
  await bot.call('task_finish', { task_id, reply: 'Done' })
  await expectMoves()
})

test('cancelled work lets a topic move', async () => {
  const { owner, post, take, expectMoves } = await withHolds()
  await post('Go')
  await owner.call('task_cancel', { task_id: await take() })
  await expectMoves()
})

test('the restoration of absorbed messages holds a topic until it settles', async () => {
  const { bot, postAll, take, expectHeld, expectMoves } = await withHolds()
  await postAll(['One', 'Two'])
  await bot.call('task_finish', { task_id: await take(), error: 'Broke' })
  await expectHeld(/restoring/)
  await bot.call('task_finish', { task_id: await take(), reply: 'Done' })
  await expectMoves()
})

test('a cron job holds its topic until it is cancelled, and can be made again after', async () => {
  const { owner, topic, expectHeld, expectMoves } = await withHolds()
  const job = { topic_id: topic, schedule: '0 9 * * *', content: 'Go' }
  const { id } = await owner.call('cron_create', job)
  await expectHeld(/cron job \d+/)
  await owner.call('cron_cancel', { id })
  await expectMoves()
  expect(await owner.call('cron_create', job)).toMatchObject({ topic_id: topic })
})

test('only a session topic is agent_locked, and its agent keeps it between connections', async () => {
  const { owner, bot, describe, openSession } = await withHolds()
  const id = await openSession()
  await bot.call('session_mark', { live: false })

  expect(await openSession()).toBe(id)
  expect(await describe(id)).toMatchObject({ agent_locked: true, primary_agent: { name: 'bot' } })
  expect(await describe()).toMatchObject({ agent_locked: false, primary_agent: { name: 'bot' } })
  await expectRefused(owner, () => owner.call('session_mark'), 'forbidden')
})

test("a session's pin cannot be changed or cleared, though its name can", async () => {
  const { owner, openSession } = await withHolds()
  const topic_id = await openSession()
  await owner.call('actor_add', { name: 'other', kind: 'agent' })
  const update = (args) => owner.call('topic_update', { topic_id, ...args })

  for (const primary_agent of ['other', 'none'])
    await expectRefused(owner, () => update({ primary_agent }), 'conflict', /session/)
  expect(await update({ name: 'Desk' })).toMatchObject({ changed: ['name'], agent_locked: true })
})

test('a session opens its topic to its agent, and nothing else of the inbox', async () => {
  const { owner, bot, editor, describe, openSession } = await withHolds()
  const id = await openSession()
  const { creative_id } = await describe(id)

  expect(await describe(id, {}, bot)).toMatchObject({ id })
  expect(await describe(id, {}, editor)).toBeUndefined()
  await expectRefused(owner, () => bot.call('topic_list', { creative_id }), 'not_found')
})

test('a live session holds its topic; one that fell silent moves as an ordinary topic', async () => {
  const { clock, describe, openSession, expectHeld, expectMoves } = await withHolds()
  const id = await openSession()
  clock.advance(59_000)
  await expectHeld(/live agent session/, id)
  clock.advance(1000)
  await expectMoves(id)

  expect(await describe(id)).toMatchObject({ agent_locked: false, primary_agent: { name: 'bot' } })
  expect(await openSession()).not.toBe(id)
})

test("an ended session's pin is released where its agent cannot answer", async () => {
  const { owner, bot, destination, share, openSession } = await withHolds()
  const topic_id = await openSession()
  await bot.call('session_mark', { live: false })
  await share('bot', 'read', destination)

  expect(await owner.call('topic_move', { topic_id, creative_id: destination })).toMatchObject({
    primary_agent: null,
    released_primary_agent: expect.stringMatching(/bot .* feedback/),
  })
})

test('a moved topic keeps how far each reader has read', async () => {
  const { owner, editor, topic, describe, postAll, expectMoves } = await withHolds()
  const [, message_id] = await postAll(['One', 'Two', 'Three'])
  await editor.call('topic_mark_read', { topic_id: topic, message_id })
  await owner.call('task_cancel', { topic_id: topic })
  await expectMoves()
  expect(await describe(topic, {}, editor)).toMatchObject({ unread_count: 1 })
})
