import { expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'

async function withLoop() {
  const team = await topicTeam()
  const { owner, bot, creative } = team
  const trigger = { creative_id: creative, agent: 'bot', prompt: 'Fix it', max_rounds: 3 }
  await owner.call('trigger_set', trigger)
  const dropped = await team.addCreative({ parent_id: creative, description: 'A bug' })
  const loopsOf = async (creative_id) =>
    (await owner.call('topic_list', { creative_id })).topics.filter(({ main }) => !main)
  const [loop] = await loopsOf(dropped)

  const turn = async (outcome: object = { reply: 'On it' }, by = bot) =>
    by.call('task_finish', { task_id: (await by.call('task_next')).task_id, ...outcome })
  const lastText = async () =>
    (await team.texts({ topic_ids: loop.id, include_system: true })).at(-1)
  async function expectEnded(words) {
    expect(await lastText()).toContain(words)
    expect((await bot.call('task_next')).task_id).toBeNull()
  }
  return { ...team, dropped, loop, loopsOf, turn, lastText, expectEnded }
}

test('the agent is pinned, and prompted until the Creative is done', async () => {
  const { bot, dropped, loop, turn, lastText, expectEnded } = await withLoop()
  expect(loop).toMatchObject({ primary_agent: { name: 'bot' }, agent_locked: false })
  expect(await lastText()).toMatch(/Round 1 of 3[^]*A bug[^]*Fix it/)
  await turn()
  expect(await lastText()).toContain('Round 2 of 3')

  await bot.call('creative_update_service', { id: dropped, progress: 1 })
  await turn()
  await expectEnded(`after 2 rounds: Creative ${dropped} is done`)
})

test('a loop ends when its agent gives up', async () => {
  const { turn, expectEnded } = await withLoop()
  await turn({ error: 'Too hard' })
  await expectEnded('after 1 round: the agent gave up')
})

test('a loop ends when the rounds run out', async () => {
  const { turn, expectEnded } = await withLoop()
  for (let round = 0; round < 3; round++) await turn()
  await expectEnded('after 3 rounds: the rounds ran out')
})

test('the failure of an agent that was called in does not end the loop', async () => {
  const { owner, turn, lastText } = await withLoop()
  await owner.call('actor_add', { name: 'expert', kind: 'agent' })
  await turn({ reply: '@expert Any idea?' })
  await turn({ error: 'None' }, owner.as('expert'))
  expect(await lastText()).toContain('Round 2 of 3')
})

test('a move under the trigger starts a loop; an edit, a grandchild or a cleared trigger does not', async () => {
  const { owner, creative, dropped, addCreative, loopsOf, lastText } = await withLoop()
  const moved = await addCreative()
  await owner.call('creative_update_service', { id: moved, parent_id: creative })
  await owner.call('creative_update_service', { id: moved, description: 'Renamed' })
  expect(await loopsOf(moved)).toHaveLength(1)
  expect(await loopsOf(await addCreative({ parent_id: dropped }))).toEqual([])

  await owner.call('trigger_clear', { creative_id: creative })
  expect(await lastText()).toContain('the Drop Trigger was cleared')
  expect(await loopsOf(await addCreative({ parent_id: creative }))).toEqual([])
})

test('a loop holds its topic in place until it ends', async () => {
  const { owner, creative, loop, expectEnded } = await withLoop()
  const move = () => owner.call('topic_move', { topic_id: loop.id, creative_id: creative })
  await expectRefused(owner, move, 'conflict', /Drop Trigger loop/)
  await owner.call('task_cancel', { topic_id: loop.id })
  await expectEnded('its turn was cancelled')
  expect(await move()).toMatchObject({ creative_id: creative })
})

test('a trigger needs write access, and an agent that can answer', async () => {
  const { owner, editor, creative, share } = await topicTeam()
  const set =
    (agent, by = owner) =>
    () =>
      by.call('trigger_set', { creative_id: creative, agent })
  await share('editor', 'feedback')
  await share('bot', 'read')
  await expectRefused(owner, set('bot', editor), 'forbidden')
  await expectRefused(owner, set('bot'), 'conflict', /feedback/)
  await expectRefused(owner, set('editor'), 'invalid', /person/)
  await expectRefused(owner, set('none'), 'invalid', /trigger_clear/)
})

test('a loop waits for a blocker without using a round, and starts when it is gone', async () => {
  const { owner, bot, creative, dropped, addCreative, loopsOf, texts, turn } = await withLoop()
  const blocked = await addCreative({ parent_id: creative, blocked_by: [dropped] })
  const [loop] = await loopsOf(blocked)
  const said = () => texts({ topic_ids: loop.id, include_system: true })
  await turn()
  expect(await said()).toEqual([expect.stringContaining('loop waits')])

  await owner.call('creative_complete', { ids: [dropped] })
  await turn()
  expect((await said()).at(-1)).toContain('Round 1 of 3')
  expect((await bot.call('task_next')).topic_id).toBe(loop.id)
})

test('a loop waits through a hold above it, and ends if its Creative is done meanwhile', async () => {
  const { owner, bot, creative, dropped, turn, lastText, expectEnded } = await withLoop()
  const hold = (why) => owner.call('creative_update_service', { id: creative, hold: why })
  await hold('Not now')
  await turn()
  expect((await bot.call('task_next')).task_id).toBeNull()
  await hold('')
  expect(await lastText()).toContain('Round 2 of 3')

  await hold('Not now')
  await turn()
  await owner.call('creative_complete', { ids: [dropped] })
  await expectEnded(`after 2 rounds: Creative ${dropped} is done`)
})

test("the answer to its agent's question brings one round, and no turn beside it", async () => {
  const { owner, bot, dropped, turn, lastText } = await withLoop()
  const { task_id } = await bot.call('task_next')
  expect(await bot.call('question_ask', { text: 'Which bug?' })).toMatchObject({ id: dropped })
  await bot.call('task_finish', { task_id, reply: 'I asked' })
  expect((await bot.call('task_next')).task_id).toBeNull()

  await owner.call('question_answer', { id: dropped, answer: 'The first' })
  expect(await lastText()).toMatch(/Round 2 of 3[^]*has its answer/)
  await turn({ error: 'Too hard' })
  expect((await bot.call('task_next')).task_id).toBeNull()
})
