import { expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'

test('a new topic answers with its fields, and is numbered when it has no name', async () => {
  const { owner, creative, addTopic, describe } = await topicTeam()
  expect(await owner.call('topic_create', { creative_id: creative })).toMatchObject({
    name: 'Topic 1',
    creative_id: creative,
    main: false,
    message_count: 0,
  })
  await addTopic({ name: 'Topic 3' })
  expect(await describe(await addTopic())).toMatchObject({ name: 'Topic 4' })
})

test('a name is unique on its Creative, and free on another', async () => {
  const { owner, addTopic, addCreative, describe } = await topicTeam()
  for (const name of ['Work', ' Work ', 'Main']) {
    await expectRefused(owner, () => addTopic({ name }), 'conflict', /already has/)
  }
  const elsewhere = await addTopic({ name: 'Work', creative_id: await addCreative() })
  expect(await describe(elsewhere)).toMatchObject({ name: 'Work' })
})

test('making a topic needs write access', async () => {
  const { owner, editor, creative, share } = await topicTeam()
  const create = () => editor.call('topic_create', { creative_id: creative })
  await share('editor', 'feedback')
  await expectRefused(owner, create, 'forbidden', /write/)
  await share('editor', 'write')
  expect(await create()).toMatchObject({ success: true })
})

test('an agent is pinned by its id, email or name, and not by a part of its name', async () => {
  const { owner, botId, addTopic, describe } = await topicTeam()
  for (const primary_agent of [botId, `${botId}`, 'bot@example.com', 'bot']) {
    const topic = await describe(await addTopic({ primary_agent }))
    expect(topic.primary_agent).toEqual({ id: botId, name: 'bot' })
  }
  await expectRefused(owner, () => addTopic({ primary_agent: 'bo' }), 'not_found')
})

test('only an agent with feedback access can be pinned', async () => {
  const { owner, addTopic, share } = await topicTeam()
  await expectRefused(owner, () => addTopic({ primary_agent: 'editor' }), 'invalid', /person/)
  await share('bot', 'read')
  await expectRefused(owner, () => addTopic({ primary_agent: 'bot' }), 'conflict', /feedback/)
  await share('bot', 'feedback')
  expect(await addTopic({ primary_agent: 'bot' })).toBeGreaterThan(0)
})

test("another person's private agent can be pinned once it is shared here", async () => {
  const { owner, editor, creative, topic, share } = await topicTeam()
  await owner.call('actor_add', { name: 'scout', kind: 'agent', private: true })
  const create = () =>
    editor.call('topic_create', { creative_id: creative, primary_agent: 'scout' })
  const update = () => editor.call('topic_update', { topic_id: topic, primary_agent: 'scout' })

  for (const pin of [create, update]) await expectRefused(owner, pin, 'not_found')
  await share('scout', 'feedback')
  for (const pin of [create, update]) expect((await pin()).primary_agent.name).toBe('scout')
})

test('comment_ids move messages, with their ids and privacy, and the totals follow', async () => {
  const { editor, post, postAll, addTopic, page, texts, describe } = await topicTeam()
  const [, moved] = await postAll(['stays', 'goes'])
  const aside = await post('aside', { to: 'bot' })
  const topic_ids = await addTopic({ comment_ids: `${aside},${moved}` })

  expect((await page({ topic_ids })).messages.map(({ id }) => id)).toEqual([moved, aside])
  expect(await texts({ topic_ids }, editor)).toEqual(['goes'])
  expect(await texts()).toEqual(['stays'])
  expect(await describe()).toMatchObject({ message_count: 1, message_chars: 5 })
  expect(await describe(topic_ids)).toMatchObject({ message_count: 2, message_chars: 9 })
})

test('an unknown, foreign or unseen message, or a prompt, stops the whole move', async () => {
  const { owner, editor, post, insert, addTopic, addCreative } = await topicTeam()
  const good = await post('good')
  const foreign = await post('foreign', { topic_id: await addCreative() })
  const unseen = await post('aside', { to: 'bot' }, editor)
  const prompt = await insert('prompt')

  for (const id of [999, foreign, unseen]) {
    await expectRefused(owner, () => addTopic({ comment_ids: [good, id] }), 'not_found')
  }
  await expectRefused(owner, () => addTopic({ comment_ids: [good, prompt] }), 'invalid', /prompt/)
})
