import { expect, test } from 'vitest'
import { contents, dispatchTeam } from '../support/dispatch-team.js'
import { expectRefused, numbers } from '../support/topic-team.js'
import { refusalOf } from '../support/workspace.js'

const NONE = { task_id: null }

test('a turn has its topic, path, messages and the conversation before them', async () => {
  const { creative, topic, postAll, take } = await dispatchTeam()
  await postAll(['before', '@bot go', 'after'])
  expect(await take()).toMatchObject({
    topic_id: topic,
    path: [{ id: creative, title: 'Plan' }],
    messages: [{ content: '@bot go' }],
    recent: [{ content: 'before' }],
    attempt: 1,
  })
})

test('an idle agent is pointed to the plan, and a person is refused', async () => {
  const { owner, take } = await dispatchTeam()
  expect(await take()).toMatchObject({ ...NONE, next: [{ tool: 'creative_ready' }] })
  await expectRefused(owner, () => take(owner), 'forbidden', /Only agents take turns/)
})

test('one turn holds a topic while the rest queue in order, and topics run at once', async () => {
  const { ada, addTopic, post, postAll, take, finish } = await dispatchTeam()
  await post('@bot one')
  const first = await take()
  await postAll(['@ada two', '@bot three'])
  expect([await take(ada), await take()]).toMatchObject([NONE, NONE])
  const other = await addTopic()
  await post('@bot elsewhere', { topic_id: other })
  expect(await take()).toMatchObject({ topic_id: other })
  await finish(first, { reply: 'done' })
  expect(await take()).toMatchObject(NONE)
  await finish(await take(ada), { reply: 'done' }, ada)
  expect(contents((await take()).messages)).toEqual(['@bot three'])
})

test('waiting turns of one agent merge, but not with a running or a private one', async () => {
  const { post, postAll, take, list } = await dispatchTeam()
  const running = await post('@bot one')
  await take()
  const merged = await postAll(['@bot two', '@bot three'])
  const secret = await post('four', { to: 'bot' })
  expect((await list()).map((turn) => turn.message_ids)).toEqual([[running], merged, [secret]])
})

test('a failed turn gives back what it absorbed, and the topic cannot move until that settles', async () => {
  const { owner, topic, addCreative, postAll, take, finish, notices } = await dispatchTeam()
  const args = { topic_id: topic, creative_id: await addCreative() }
  const [first] = await postAll(['@bot one', '@bot two', '@bot three'])
  expect(await finish(await take(), { error: 'Broke.' })).toMatchObject({ status: 'failed' })
  expect(await notices()).toEqual([
    expect.stringMatching(`message ${first} is not answered.*Broke`),
  ])
  await expectRefused(owner, () => owner.call('topic_move', args), 'conflict', /restoring/)
  const turn = await take()
  expect(contents(turn.messages)).toEqual(['@bot two', '@bot three'])
  await finish(turn, { reply: 'done' })
  expect(await owner.call('topic_move', args)).toMatchObject({ success: true })
})

test('only its holder finishes a turn, once, with either a reply or an error', async () => {
  const { owner, ada, post, take, finish, texts } = await dispatchTeam()
  await post('@bot go')
  const turn = await take()
  await expectRefused(owner, () => finish(turn), 'invalid')
  await expectRefused(owner, () => finish(turn, { reply: 'a', error: 'b' }), 'invalid')
  await expectRefused(owner, () => finish(turn, { reply: 'a' }, ada), 'not_found')
  await finish(turn, { reply: 'a' })
  await expectRefused(owner, () => finish(turn, { reply: 'b' }), 'conflict', /done/)
  expect(await texts()).toEqual(['@bot go', 'a'])
})

test('a heartbeat renews the lease by its own length, until it has lapsed', async () => {
  const { owner, bot, clock, post, take } = await dispatchTeam()
  await post('@bot go')
  const { task_id } = await take(bot, { lease: 10 })
  const beat = () => bot.call('task_heartbeat', { task_id })
  clock.advance(9_999)
  await beat()
  clock.advance(9_999)
  expect(await owner.tick()).toMatchObject({ lapsed: 0 })
  clock.advance(1)
  await expectRefused(owner, beat, 'conflict', /lapsed/)
})

test('a lapsed turn is put back three times under new ids, and then leaves a notice', async () => {
  const { owner, clock, post, take, finish, notices } = await dispatchTeam()
  await post('@bot go')
  let turn = await take()
  for (const attempt of [2, 3, 4]) {
    const old = turn
    clock.advance(600_000)
    turn = await take()
    expect(turn).toMatchObject({ attempt, messages: old.messages })
    await expectRefused(owner, () => finish(old, { reply: 'late' }), 'conflict', /lapsed/)
  }
  clock.advance(600_000)
  expect(await take()).toMatchObject(NONE)
  expect(await notices()).toEqual([expect.stringContaining('lapsed 4 times')])
})

test('an agent that lost its access neither replies nor takes a turn, and notices say so', async () => {
  const { post, share, take, finish, texts, notices } = await dispatchTeam()
  await post('@bot one')
  const turn = await take()
  await post('@bot two')
  await share('bot', 'read')
  expect(await finish(turn, { reply: 'late' })).toMatchObject({ status: 'failed' })
  expect(await take()).toMatchObject(NONE)
  expect(await texts()).toEqual(['@bot one', '@bot two'])
  expect(await notices()).toEqual([
    expect.stringContaining('failed'),
    expect.stringContaining('cancelled'),
  ])
})

test('task_list filters by topic, agent and status, and pages', async () => {
  const { owner, editor, topic, addTopic, post, share, take, finish, list } = await dispatchTeam()
  await post('@bot @ada one')
  await post('@ada two', { topic_id: await addTopic() })
  const { reply_id } = await finish(await take(), { reply: 'done' })
  expect(await list({ status: 'done' })).toMatchObject([{ agent: 'bot', reply_id }])
  expect(await list({ topic_id: topic })).toMatchObject([{ agent: 'ada', status: 'ready' }])
  expect(await list({ agent: 'ada', status: 'all' })).toHaveLength(2)
  const { tasks, next } = await owner.call('task_list', { status: 'all', limit: 2 })
  expect(tasks).toHaveLength(2)
  expect([...tasks, ...(await list(next[0].arguments))]).toEqual(await list({ status: 'all' }))
  await share('editor', 'no_access')
  expect(await list({}, editor)).toEqual([])
})

test('a cancel drops all the messages of a turn, with a notice, and passes the slot on', async () => {
  const { owner, editor, postAll, share, take, finish, list, notices } = await dispatchTeam()
  const [one, two] = await postAll(['@bot one', '@bot two', '@ada three'])
  const turn = await take()
  const cancel = (by) => by.call('task_cancel', { task_id: turn.task_id })
  await share('editor', 'feedback')
  await expectRefused(owner, () => cancel(editor), 'forbidden')
  await cancel(owner)
  expect(await notices()).toEqual([expect.stringContaining(`messages ${one}, ${two} will not`)])
  expect(await list()).toMatchObject([{ agent: 'ada', status: 'ready' }])
  await expectRefused(owner, () => finish(turn, { reply: 'late' }), 'conflict', /cancelled/)
  await expectRefused(owner, () => cancel(owner), 'conflict')
})

test("cancelling all of a topic's turns needs admin access", async () => {
  const { owner, editor, topic, post, list } = await dispatchTeam()
  await post('@bot @ada go')
  await expectRefused(owner, () => editor.call('task_cancel', { topic_id: topic }), 'forbidden')
  await expectRefused(owner, () => owner.call('task_cancel', {}), 'invalid')
  expect((await owner.call('task_cancel', { topic_id: topic })).cancelled).toHaveLength(2)
  expect(await list()).toEqual([])
})

test('a turn keeps to its budget by clipping, and still shows every message to answer', async () => {
  const { bot, postAll, take } = await dispatchTeam()
  await postAll(['before', `@bot ${'"😀\n'.repeat(2_000)}`, '@bot short'])
  const turn = await take(bot, { max_chars: 2_000 })
  expect(JSON.stringify(turn).length).toBeLessThanOrEqual(2_000)
  expect(turn.messages).toMatchObject([
    { clip_notice: expect.any(String) },
    { content: '@bot short' },
  ])
})

test('a budget is refused only when the messages cannot fit, and then takes nothing', async () => {
  const { bot, postAll, take, list } = await dispatchTeam()
  const texts = numbers(20).map(() => `@bot ${'x'.repeat(100)}`)
  await postAll(texts)
  expect((await refusalOf(take(bot, { max_chars: 2_000 }))).error).toContain('max_chars')
  expect(await list()).toMatchObject([{ status: 'ready' }])
  expect(contents((await take(bot, { max_chars: 5_500 })).messages)).toEqual(texts)
})

test('brief leads an agent through its turn, however much is queued before it', async () => {
  const { bot, clock, addTopic, post, take } = await dispatchTeam()
  const brief = () => bot.call('brief', { format: 'json' })
  const first = async () => {
    const { tasks, next } = await brief()
    return [tasks[0].status, next[0].tool]
  }
  for (let made = 0; made < 10; made++) await post('@ada @bot go', { topic_id: await addTopic() })
  await post('@bot go')
  expect(await first()).toEqual(['ready', 'task_next'])
  await take()
  expect(await first()).toEqual(['running', 'task_finish'])
  clock.advance(600_000)
  expect(await first()).toEqual(['lapsed', 'task_next'])
  expect((await brief()).more).toContain('tasks')
})
