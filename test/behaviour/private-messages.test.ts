import { expect, test } from 'vitest'
import { dispatchTeam } from '../support/dispatch-team.js'
import { expectRefused, numbers } from '../support/topic-team.js'

test('a private message names its recipients, to its parties alone', async () => {
  const { editor, ada, topic, send, page } = await dispatchTeam()
  expect(await send('psst', { to: 'editor,bot' })).toMatchObject({ to: ['editor', 'bot'] })
  expect((await page({}, editor)).messages).toMatchObject([{ to: ['editor', 'bot'] }])
  expect(await editor.call('topic_messages', { topic_ids: topic })).toContain(
    'owner (private to editor, bot)',
  )
  expect((await page({}, ada)).messages).toEqual([])
  expect(await send('hello')).not.toHaveProperty('to')
})

test('many long names are counted, so that the message fits the smallest ordinary page', async () => {
  const { owner, editor, send, post, page } = await dispatchTeam()
  const names = numbers(10).map((number) => `${'n'.repeat(80)}${number}`)
  for (const name of names) await owner.call('actor_add', { name, kind: 'person' })
  const id = await post('psst', { to: ['editor', ...names] })
  expect((await page({ max_chars: 1_000 })).messages).toMatchObject([
    { content: 'psst', to: ['editor', names[0], names[1]], to_more: 8 },
  ])

  await send('all of you', { reply_to: id }, editor)
  expect((await page({}, owner.as(names[9]))).messages).toHaveLength(2)
})

test('reply_to is for the same parties, and never falls back to everyone', async () => {
  const { owner, editor, ada, addTopic, send, post, texts } = await dispatchTeam()
  const id = await post('psst', { to: 'editor,bot' })
  expect(await send('yes', { reply_to: id }, editor)).toMatchObject({
    to: ['owner', 'bot'],
    dispatched: [{ agent: 'bot' }],
  })
  expect(await texts({}, ada)).toEqual([])

  const topic_id = await addTopic()
  await expectRefused(owner, () => send('me too', { reply_to: id }, ada), 'not_found')
  await expectRefused(owner, () => send('there', { reply_to: id, topic_id }), 'not_found')
  await expectRefused(owner, () => send('both', { reply_to: id, to: 'ada' }), 'invalid')
  await owner.call('message_delete', { id })
  await expectRefused(owner, () => send('late', { reply_to: id }), 'not_found', /deleted/)
})

test("an agent's reply, its error and its retry stay among the parties", async () => {
  const { owner, editor, bot, topic, clock, send, take, finish, texts } = await dispatchTeam()
  await send('one', { to: 'bot' })
  const first = await take()
  expect(first).toMatchObject({ messages: [{ to: ['bot'] }] })
  expect(first.next[0].why).toContain('in private')
  const aloud = () => bot.call('topic_message_create', { topic_id: topic, content: 'aloud' })
  await expectRefused(owner, aloud, 'conflict')

  clock.advance(600_000)
  expect(await finish(await take(), { reply: '@ada see this' })).toMatchObject({
    to: ['owner'],
    dispatched: [],
    warnings: ['ada was not woken: the message is private, and not to it.'],
  })
  await send('two', { to: 'bot' })
  await finish(await take(), { error: 'About the secret' })
  expect(await texts({ include_system: true }, editor)).toEqual([])
})

test('a mention of an agent that is no recipient says so, unless the author cannot know of it', async () => {
  const { editor, addAgent, send } = await dispatchTeam()
  await addAgent('scout', { private: true })
  expect((await send('@ada @scout look', { to: 'bot' }, editor)).warnings).toEqual([
    'ada was not woken: the message is private, and not to it.',
  ])
})

test('a branch says that its private copies stay private', async () => {
  const { owner, editor, topic, post, texts } = await dispatchTeam()
  const ids = [await post('open'), await post('psst', { to: 'bot' })]
  const branch = (comment_ids) =>
    owner.call('topic_branch', { source_topic_id: topic, comment_ids })

  const { id, warnings } = await branch(ids)
  expect(warnings).toEqual([expect.stringMatching(/1 private message.*same parties/)])
  expect(await texts({ topic_ids: id }, editor)).toEqual(['open'])
  expect(await branch([ids[0]])).not.toHaveProperty('warnings')
})

test('the recipients on offer are those who would see it, and none where a post is refused', async () => {
  const { owner, editor, creative, topic, addAgent, share } = await dispatchTeam()
  const ask = () => editor.call('topic_recipients', { topic_id: topic })
  await addAgent('scout', { private: true })
  await share('ada', 'no_access')
  expect((await ask()).recipients.map(({ name }) => name)).toEqual(['owner', 'bot'])

  await owner.call('creative_update_service', { id: creative, archived: true })
  await expectRefused(owner, ask, 'conflict', /archived/)
})
