import { expect, test } from 'vitest'
import { expectRefused, numbers, topicTeam } from '../support/topic-team.js'

async function withBranch() {
  const team = await topicTeam()
  const branch = (comment_ids, args = {}, by = team.owner) =>
    by.call('topic_branch', { source_topic_id: team.topic, comment_ids, ...args })
  return { ...team, branch }
}

test('a branch holds whole copies, oldest first, and the originals stay as they are', async () => {
  const { owner, bot, topic, branch, post, postAll, page, texts } = await withBranch()
  const long = '😀x'.repeat(7_000)
  const first = await post(long, {}, bot)
  const [, last] = await postAll(['skipped', 'last'])

  const made = await branch(`${last},${first}`)
  expect(made).toMatchObject({ name: 'branch:Work', source_topic_id: topic, message_count: 2 })
  const { messages } = await page({ topic_ids: made.id })
  expect(messages).toMatchObject([{ author: 'bot', content: long }, { content: 'last' }])

  await owner.call('message_delete', { id: messages[0].id })
  expect(await texts()).toEqual([long, 'skipped', 'last'])
})

test('a default name is numbered when it is taken, and a given one is refused', async () => {
  const { owner, branch, post } = await withBranch()
  const id = await post('hello')
  await branch(id)
  expect(await branch(id)).toMatchObject({ name: 'branch:Work 2' })
  expect(await branch(id, { name: 'Own' })).toMatchObject({ name: 'Own' })
  await expectRefused(owner, () => branch(id, { name: 'Own' }), 'conflict')
})

test('a branch takes 100 messages, and refuses 101 or none', async () => {
  const { owner, branch, postAll } = await withBranch()
  const ids = await postAll(numbers(101).map(String))
  await expectRefused(owner, () => branch(ids), 'too_large', /100/)
  await expectRefused(owner, () => branch(''), 'invalid')
  expect(await branch(ids.slice(1))).toMatchObject({ message_count: 100 })
})

test('branching needs feedback access', async () => {
  const { owner, editor, branch, post, share } = await withBranch()
  const id = await post('hello')
  await share('editor', 'read')
  await expectRefused(owner, () => branch(id, {}, editor), 'forbidden', /feedback/)
  await share('editor', 'feedback')
  expect(await branch(id, {}, editor)).toMatchObject({ message_count: 1 })
})

test("a prompt, or another topic's message, cannot be branched", async () => {
  const { owner, creative, branch, post, insert } = await withBranch()
  const prompt = await insert('prompt')
  const elsewhere = await post('elsewhere', { topic_id: creative })
  await expectRefused(owner, () => branch(prompt), 'invalid', /approval prompt/)
  await expectRefused(owner, () => branch(elsewhere), 'not_found')
})

test('only a party copies a private message, and the copy is as private', async () => {
  const { owner, editor, bot, branch, post, texts } = await withBranch()
  const id = await post('aside', { to: 'bot' }, editor)
  await expectRefused(owner, () => branch(id), 'not_found')

  const topic_ids = (await branch(id, {}, bot)).id
  const seen = await Promise.all([owner, editor, bot].map((by) => texts({ topic_ids }, by)))
  expect(seen).toEqual([[], ['aside'], ['aside']])
})
