import { expect, test } from 'vitest'
import { expectRefused, numbers, topicTeam } from '../support/topic-team.js'

test("a Creative lists its Main topic, under the Creative's id, and then its others", async () => {
  const { owner, creative, topic, clock, post } = await topicTeam()
  await post('four')
  clock.advance(60_000)
  await post('😀')

  const plain = { creative_id: creative, archived: false, system: false, agent_locked: false }
  const common = { unread_count: 0, ...plain, source_topic_id: null, primary_agent: null }
  const empty = { message_count: 0, message_chars: 0, last_message_at: null }
  const stats = { message_count: 2, message_chars: 6, last_message_at: '2026-01-01T00:01:00.000Z' }
  expect(await owner.call('topic_list', { creative_id: creative })).toEqual({
    topics: [
      { ...common, id: creative, name: 'Main', main: true, ...empty },
      { ...common, id: topic, name: 'Work', main: false, ...stats },
    ],
    errors: [],
  })
})

test('an archived topic is listed only on request, or by its id', async () => {
  const { owner, creative, topic, describe } = await topicTeam()
  await owner.call('topic_update', { topic_id: topic, archived: true })
  const listed = async (args) =>
    (await owner.call('topic_list', { creative_id: creative, ...args })).topics.map(({ id }) => id)

  expect(await listed({})).toEqual([creative])
  expect(await listed({ include_archived: true })).toEqual([creative, topic])
  expect(await describe()).toMatchObject({ archived: true })
})

test('include_stats false leaves out the three figures', async () => {
  const { topic, describe } = await topicTeam()
  const keys = Object.keys(await describe(topic, { include_stats: false }))
  expect(keys.filter((key) => key.includes('message'))).toEqual([])
})

test("notices count on request; prompts and others' private messages never do", async () => {
  const { editor, topic, post, insert, describe, clock } = await topicTeam()
  await post('hello')
  await insert('notice')
  clock.advance(1_000)
  await insert('prompt')
  await post('aside', { to: 'bot' }, editor)

  expect(await describe()).toMatchObject({ message_count: 1, message_chars: 5 })
  expect(await describe(topic, { include_system: true })).toMatchObject({
    message_count: 2,
    message_chars: 11,
    last_message_at: '2026-01-01T00:00:00.000Z',
  })
  expect(await describe(topic, {}, editor)).toMatchObject({ message_count: 2 })
})

test('unknown and unreadable ids come back alike in errors, and the rest are described', async () => {
  const { owner, editor, creative, topic, addCreative, share } = await topicTeam()
  const hidden = await addCreative()
  await share('editor', 'no_access', hidden)
  await share('editor', 'read')

  const answer = await editor.call('topic_list', {
    topic_ids: `${topic},999,${hidden},${creative}`,
  })
  expect(answer.topics.map(({ id }) => id)).toEqual([topic, creative])
  const error = 'not found, or not readable'
  expect(answer.errors).toEqual([999, hidden].map((topic_id) => ({ topic_id, error })))
  await expectRefused(owner, () => editor.call('topic_list', { creative_id: hidden }), 'not_found')
})

test('a list needs exactly one of creative_id and topic_ids', async () => {
  const { owner, creative, topic } = await topicTeam()
  for (const args of [{}, { creative_id: creative, topic_ids: topic }]) {
    await expectRefused(owner, () => owner.call('topic_list', args), 'invalid', /either/)
  }
})

test.each(['topic_list', 'topic_messages'])('%s takes 20 topics and refuses 21', async (tool) => {
  const { owner } = await topicTeam()
  const call = (count) => owner.call(tool, { topic_ids: numbers(count).join() })
  await expect(call(20)).resolves.toBeDefined()
  await expectRefused(owner, () => call(21), 'too_large', /20/)
})

test('a list of over 200 topics goes on through its next step', async () => {
  const { owner, creative, addTopic } = await topicTeam()
  for (const number of numbers(200)) await addTopic({ name: `Line ${number}` })

  const first = await owner.call('topic_list', { creative_id: creative })
  const second = await owner.call('topic_list', first.next[0].arguments)
  expect(first.topics).toHaveLength(200)
  expect(second.topics.map(({ name }) => name)).toEqual(['Line 199', 'Line 200'])
  expect(second.next).toBeUndefined()
})
