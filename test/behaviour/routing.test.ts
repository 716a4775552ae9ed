import { expect, test } from 'vitest'
import { contents, dispatchTeam } from '../support/dispatch-team.js'
import { expectRefused } from '../support/topic-team.js'
import { dump, refusalOf } from '../support/workspace.js'

test.each([
  ['@bot, look', ['bot']],
  ['(@ADA) and **@bot**, and @ada.', ['ada', 'bot']],
  ['@bot님', ['bot']],
  ['- a list\n\n    @bot goes on', ['bot']],
  ['```\n@ada\n```\n@bot', ['bot']],
  ['a lone ` and @bot', ['bot']],
  ['`@bot` and ``a ` @ada``', []],
  ['~~~\n@bot', []],
  ['code:\n\n    @bot', []],
  ['me@bot.example, @bot/core, @bots, @bot-2', []],
  ['@editor is a person', []],
])('the message %j wakes %j', async (text, names) => {
  expect(await (await dispatchTeam()).woken(text)).toEqual(names)
})

test('the longest name wins at a mention', async () => {
  const { addAgent, woken } = await dispatchTeam()
  await addAgent('bot two')
  expect(await woken('@bot two, go')).toEqual(['bot two'])
})

test('a mention comes before the pin, and the pin silences every rule', async () => {
  const { addAgent, woken, pin } = await dispatchTeam()
  expect(await woken('deploy')).toEqual([])
  await addAgent('all', { always: true })
  await addAgent('ops', { keywords: 'deploy,release' })
  expect(await woken('Deploy it')).toEqual(['all', 'ops'])
  expect(await woken('redeploy it')).toEqual(['all'])
  expect(await woken('@ada deploy')).toEqual(['ada'])
  await pin('bot')
  expect(await woken('deploy')).toEqual(['bot'])
  expect(await woken('@ada deploy')).toEqual(['ada'])
})

test('an author is never woken, by a mention, a pin or a rule', async () => {
  const { addAgent, woken, pin } = await dispatchTeam()
  const all = await addAgent('all', { always: true })
  expect(await woken('@all hello', {}, all)).toEqual([])
  await pin('all')
  expect(await woken('hello', {}, all)).toEqual([])
})

test('an agent below feedback gets no turn, and nobody stands in for one that was mentioned', async () => {
  const { addAgent, send, woken, share, pin } = await dispatchTeam()
  await addAgent('all', { always: true, access: 'read' })
  expect(await woken('hello')).toEqual([])
  await pin('ada')
  await share('bot', 'read')
  expect(await send('@bot go')).toMatchObject({
    dispatched: [],
    warnings: [expect.stringMatching(/bot.*feedback/)],
  })
  await share('bot', 'feedback')
  expect(await woken('@bot go')).toEqual(['bot'])
})

test('a private message goes only to its recipients, and its reply is as private', async () => {
  const { editor, ada, woken, pin, take, finish, texts, list } = await dispatchTeam()
  await pin('ada')
  expect(await woken('psst', { to: 'editor' })).toEqual([])
  expect(await woken('ask @ada', { to: 'bot' })).toEqual(['bot'])
  expect(await list({}, editor)).toEqual([])
  expect(await finish(await take(), { reply: 'no, @ada' })).toMatchObject({ dispatched: [] })
  expect(await texts()).toEqual(['psst', 'ask @ada', 'no, @ada'])
  expect(await texts({}, editor)).toEqual(['psst'])
  expect(await texts({}, ada)).toEqual([])
})

test('the notice of a private failure is as private', async () => {
  const { editor, post, take, finish, notices } = await dispatchTeam()
  await post('psst', { to: 'bot' })
  await finish(await take(), { error: 'secret cause' })
  expect(await notices()).toEqual([expect.stringContaining('secret cause')])
  expect(await notices({}, editor)).toEqual([])
})

test('a reply wakes only the agents that it mentions', async () => {
  const { addAgent, post, pin, take, finish } = await dispatchTeam()
  await addAgent('all', { always: true })
  await pin('ada')
  await post('@bot one')
  expect(await finish(await take(), { reply: 'done' })).toMatchObject({ dispatched: [] })
  await post('@bot two')
  expect(await finish(await take(), { reply: '@all see' })).toMatchObject({
    dispatched: [{ agent: 'all' }],
  })
})

test.each(['replies', 'posts in another topic'])(
  'two agents that keep mentioning each other in %s stop after 20 turns, with a notice',
  async (way) => {
    const { bot, ada, topic, addTopic, post, send, woken, take, finish, notices } =
      await dispatchTeam()
    const topics = [topic, await addTopic()]
    await post('@bot start')
    let turns = 0
    for (; turns < 30; turns++) {
      const [agent, call] = turns % 2 === 0 ? [bot, '@ada'] : [ada, '@bot']
      const turn = await take(agent)
      if (turn.task_id === null) break
      if (way !== 'replies') await send(call, { topic_id: topics[(turns + 1) % 2] }, agent)
      await finish(turn, { reply: way === 'replies' ? call : 'done' }, agent)
    }
    expect(turns).toBe(20)
    expect(await notices()).toEqual([expect.stringContaining('20 hops')])
    expect(await woken('@bot again')).toEqual(['bot'])
  },
)

test('an agent may not post in the topic of any turn that it holds', async () => {
  const { owner, bot, topic, addTopic, post, take, finish } = await dispatchTeam()
  const say = (topic_id) => bot.call('topic_message_create', { topic_id, content: 'hi' })
  await post('@bot go')
  const turn = await take()
  await expectRefused(owner, () => say(topic), 'conflict', /current turn/)
  expect(await say(await addTopic())).toMatchObject({ success: true })
  await finish(turn, { reply: 'done' })
  expect(await say(topic)).toMatchObject({ success: true })
})

test('a call that names its turn has only that one, even once the lease has lapsed', async () => {
  const { owner, bot, clock, addTopic, post, send, take } = await dispatchTeam()
  const other = await addTopic()
  await post('@bot one')
  await post('@bot two', { topic_id: other })
  const options = { taskId: (await take()).task_id }
  await take()
  await expectRefused(owner, () => send('hi', {}, bot, options), 'conflict')
  expect(await send('hi', { topic_id: other }, bot, options)).toMatchObject({ success: true })
  clock.advance(600_000)
  await owner.tick()
  await expectRefused(owner, () => send('late', {}, bot, options), 'conflict')
})

test("an approval prompt lands in the topic of the agent's turn", async () => {
  const { owner, bot, creative, topic, post, take } = await dispatchTeam()
  await post('@bot plan it')
  await take()
  const operations = [{ action: 'create', description: 'New', parent_id: creative }]
  await refusalOf(bot.call('creative_batch_service', { operations }))
  const prompts = (await dump(owner.store)).messages.filter(({ head }) =>
    /^bot asks for approval \d+\.$/.test(head),
  )
  expect(prompts).toMatchObject([{ topic_id: topic }])
})

test("a turn's text holds nothing that its agent, or a reader of its reply, may not read", async () => {
  const { editor, addCreative, addTopic, share, post, take, finish } = await dispatchTeam()
  const hidden = await addCreative({ description: 'Secret parent' })
  const open = await addCreative({ description: 'Open', parent_id: hidden })
  await share('bot', 'no_access', hidden)
  await share('bot', 'feedback', open)
  const topic_id = await addTopic({ creative_id: open })
  const turnFor = async (content, args, ...by) => {
    await post(content, { topic_id, ...args }, ...by)
    const turn = await take()
    await finish(turn, { reply: `re ${content}` })
    return turn
  }
  await post('Secret aside', { topic_id, to: 'editor' })
  await post('hello', { topic_id })

  const first = await turnFor('one', { to: 'bot' })
  expect(JSON.stringify(first)).not.toContain('Secret')
  expect(first.path).toEqual([{ id: open, title: 'Open' }])
  expect(contents((await turnFor('two', { to: 'bot' }, editor)).recent)).toEqual(['hello'])
  expect(contents((await turnFor('three', { to: 'bot' })).recent)).toEqual([
    'hello',
    'one',
    're one',
  ])
  expect(contents((await turnFor('@bot four', {})).recent)).toEqual(['hello'])
})

test("a message that was moved out of the agent's sight leaves its turn, with a notice", async () => {
  const { owner, addCreative, addTopic, share, postAll, take, list, notices } = await dispatchTeam()
  const [gone, kept] = await postAll(['@bot secret', '@bot open'])
  const vault = await addCreative()
  await share('bot', 'no_access', vault)
  await owner.call('topic_move', {
    topic_id: await addTopic({ comment_ids: String(gone) }),
    creative_id: vault,
  })
  expect(JSON.stringify(await take())).not.toContain('secret')
  expect(await list()).toMatchObject([{ message_ids: [kept] }])
  expect(await notices()).toContainEqual(
    expect.stringContaining(`message ${gone}, which will not be answered`),
  )
})

test('a message that opens with a name that nobody has says that it woke no one', async () => {
  const { owner, topic } = await dispatchTeam()
  const warningsOf = async (content) =>
    (await owner.call('topic_message_create', { topic_id: topic, content })).warnings

  expect(await warningsOf('@bto look')).toEqual([expect.stringContaining('Nobody was woken')])
  for (const content of ['@bot look', '@editor look', 'Update @types/node', '@bto and @bot'])
    expect(await warningsOf(content)).toBeUndefined()
})
