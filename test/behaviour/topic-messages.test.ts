import { expect, test } from 'vitest'
import { decodeCursor, encodeCursor } from '../../src/domain/index.js'
import { continuation, expectRefused, topicTeam } from '../support/topic-team.js'
import { refusalOf } from '../support/workspace.js'

test('a JSON page has these fields and defaults, and no next steps', async () => {
  const { owner, bot, botId, creative, topic, post } = await topicTeam()
  const id = await post('hello', {}, bot)
  const created_at = '2026-01-01T00:00:00.000Z'

  expect(await owner.call('topic_messages', { topic_ids: topic, format: 'json' })).toEqual({
    topics: [
      {
        topic_id: topic,
        topic_name: 'Work',
        creative_id: creative,
        total_count: 1,
        total_chars: 5,
        offset: 0,
        limit: 50,
        returned_count: 1,
        returned_chars: 5,
        has_more: false,
        next_offset: null,
        next_cursor: null,
        newest_message_id: id,
        messages: [
          { id, author: 'bot', author_id: botId, agent: true, created_at, content: 'hello' },
        ],
      },
    ],
    truncated: false,
    max_chars: 40_000,
  })
})

test('the answer is Markdown unless JSON is asked for, with each author marked', async () => {
  const { owner, bot, creative, topic, post, insert } = await topicTeam()
  const first = await post('one\ntwo', { to: 'owner' }, bot)
  const second = await insert('notice')

  expect(await owner.call('topic_messages', { topic_ids: topic, include_system: true })).toBe(
    [
      `## Topic ${topic} "Work" on Creative ${creative}: 2 of 2 messages, 13 of 13 characters`,
      `### [${first}] bot (agent, private to owner) 2026-01-01T00:00:00.000Z\n> one\n> two`,
      `### [${second}] (notice) 2026-01-01T00:00:00.000Z\n> notice`,
    ].join('\n\n'),
  )
})

test('the window is counted from the newest message, and order only turns it round', async () => {
  const { postAll, texts, page } = await topicTeam()
  await postAll(['a', 'b', 'c', 'd'])

  expect(await texts({ limit: 2 })).toEqual(['c', 'd'])
  expect(await texts({ limit: 2, offset: 1 })).toEqual(['b', 'c'])
  expect(await texts({ limit: 2, offset: 1, order: 'desc' })).toEqual(['c', 'b'])
  expect(await page({ offset: 4 })).toMatchObject({ messages: [], has_more: false, total_count: 4 })
  expect(await page({ limit: 2 })).not.toHaveProperty('budget_limited')
})

test('offset and limit apply to each topic by itself, in the order asked', async () => {
  const { owner, creative, topic, postAll } = await topicTeam()
  await postAll(['a', 'b', 'c'])
  await postAll(['x', 'y', 'z'], { topic_id: creative })

  const args = { topic_ids: `${topic},${creative}`, offset: 1, limit: 1, format: 'json' }
  const { topics } = await owner.call('topic_messages', args)
  expect(topics.map(({ messages }) => messages.map((m) => m.content))).toEqual([['b'], ['y']])
})

test('max_message_id leaves out later messages, and the offset counts from it', async () => {
  const { postAll, texts } = await topicTeam()
  const [, second] = await postAll(['a', 'b', 'c'])
  expect(await texts({ max_message_id: second })).toEqual(['a', 'b'])
  expect(await texts({ max_message_id: second, offset: 1 })).toEqual(['a'])
})

test('limit and max_chars are brought into range, and the answer shows what was used', async () => {
  const { owner, page } = await topicTeam()
  const used = async (max_chars) =>
    (await owner.call('topic_messages', { topic_ids: 999, format: 'json', max_chars })).max_chars

  expect(await Promise.all([1, 161, 200_001].map(used))).toEqual([160, 161, 200_000])
  expect(await page({ limit: 201 })).toMatchObject({ limit: 200 })
})

test.each([{ max_chars: 0 }, { limit: 0 }, { offset: -1 }, { order: 'up' }, { topic_ids: '' }])(
  '%o is refused by its name',
  async (args) => {
    const { owner, page } = await topicTeam()
    await expectRefused(owner, () => page(args), 'invalid', new RegExp(Object.keys(args)[0]))
  },
)

test('a cursor is not moved by messages that come or go, nor by the offset', async () => {
  const { owner, creative, topic, post, postAll, page, addTopic } = await topicTeam()
  const older = await post('older', { topic_id: creative })
  const [, , c, d] = await postAll(['a', 'b', 'c', 'd'])
  const first = await page({ limit: 1 })

  await post('new')
  await owner.call('move_message', { id: older, topic_id: topic })
  await addTopic({ comment_ids: [c, d] })
  expect(await page({ ...continuation(first), offset: 77 })).toMatchObject({
    messages: [{ content: 'a' }, { content: 'b' }],
    offset: 77,
    total_count: 4,
  })
})

test('a cursor that is damaged, of another topic or given with several is refused', async () => {
  const { owner, creative, topic, postAll, page } = await topicTeam()
  await postAll(['a', 'b'])
  const cursor = (await page({ limit: 1 })).next_cursor

  await expectRefused(owner, () => page({ cursor: cursor.slice(0, -1) }), 'invalid', /damaged/)
  for (const messageId of [0, 1.5]) {
    const made = encodeCursor({ ...decodeCursor(cursor), messageId })
    await expectRefused(owner, () => page({ cursor: made }), 'invalid', /damaged/)
  }
  await expectRefused(owner, () => page({ cursor, topic_ids: creative }), 'invalid', /is of topic/)
  const several = { cursor, topic_ids: [topic, creative] }
  await expectRefused(owner, () => page(several), 'invalid', /one topic/)
})

test('a message wider than the budget keeps its offset until its last fragment', async () => {
  const { postAll, page } = await topicTeam()
  const long = '"😀"\n'.repeat(400)
  await postAll(['before', long])

  let read = ''
  let entry = await page({ max_chars: 1_000, limit: 1 })
  while (entry.next_content_offset !== undefined) {
    const [fragment] = entry.messages
    expect(fragment).toMatchObject({ content_offset: read.length, content_length: long.length })
    read += fragment.content
    expect(fragment).toMatchObject({ content_end: read.length, clip_notice: expect.any(String) })
    expect(entry).toMatchObject({ next_offset: 0, budget_limited: true })
    entry = await page({ max_chars: 1_000, limit: 1, ...continuation(entry) })
  }
  expect(read).not.toBe('')
  expect(read + entry.messages[0].content).toBe(long)
  expect(entry).toMatchObject({ next_offset: 1, has_more: true })
})

test('content_offset counts within the first message that offset selects', async () => {
  const { owner, postAll, texts } = await topicTeam()
  await postAll(['first', 'second', 'third'])
  expect(await texts({ offset: 1, content_offset: 3 })).toEqual(['first', 'ond'])
  await expectRefused(owner, () => texts({ content_offset: 5 }), 'invalid', /past the end/)
})

test('when a half-read message is deleted, the next one starts whole', async () => {
  const { owner, postAll, page, texts } = await topicTeam()
  const [, id] = await postAll(['a'.repeat(900), 'b'.repeat(5_000)])
  const first = await page({ max_chars: 1_000 })
  await owner.call('message_delete', { id })
  expect(await texts(continuation(first))).toEqual(['a'.repeat(900)])
})

test('a topic that the budget did not reach says so, and can be read from there', async () => {
  const { owner, creative, topic, post, texts } = await topicTeam()
  await post('a'.repeat(5_000))
  await post('later', { topic_id: creative })

  const args = { topic_ids: [topic, creative], max_chars: 2_000, format: 'json' }
  const { topics, truncated } = await owner.call('topic_messages', args)
  expect(truncated).toBe(true)
  expect(topics[1]).toMatchObject({ returned_count: 0, skipped_reason: expect.any(String) })
  expect(await texts(continuation(topics[1]))).toEqual(['later'])
})

test('a name too long for the budget gets a short refusal with a budget that works', async () => {
  const { addTopic, page } = await topicTeam()
  const topic_ids = await addTopic({ name: '"'.repeat(200) })
  const refusal = await refusalOf(page({ topic_ids, max_chars: 400 }))

  expect(refusal.code).toBe('too_large')
  expect(await page({ topic_ids, max_chars: refusal.min_chars })).toMatchObject({ total_count: 0 })
})

test('a More line repeats the size, budget, order and scope with the place to go on', async () => {
  const { owner, topic, post } = await topicTeam()
  const id = await post('a'.repeat(5_000))
  const args = { limit: 999, max_chars: 1_000, order: 'desc', include_system: true }
  const text = await owner.call('topic_messages', { topic_ids: topic, ...args })

  expect(JSON.parse(text.split('\nMore: topic_messages ')[1])).toEqual({
    ...args,
    limit: 200,
    topic_ids: `${topic}`,
    offset: 0,
    cursor: expect.any(String),
    max_message_id: id,
    content_offset: /> (a+)/.exec(text)[1].length,
  })
})

test('read access is enough, and without it a topic looks like an unknown one', async () => {
  const { editor, topic, post, page, texts, share } = await topicTeam()
  await post('hello')
  await share('editor', 'read')
  expect(await texts({}, editor)).toEqual(['hello'])

  await share('editor', 'no_access')
  expect(await page({}, editor)).toEqual({ ...(await page({ topic_ids: 999 })), topic_id: topic })
})
