import { expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'

async function withDestination() {
  const team = await topicTeam()
  const destination = await team.addCreative()
  const move = (args = {}, by = team.owner) =>
    by.call('topic_move', { topic_id: team.topic, creative_id: destination, ...args })
  return { ...team, destination, move }
}

test('a moved topic keeps its id, messages, archive state and pin', async () => {
  const { owner, creative, topic, destination, move, post, texts } = await withDestination()
  await post('hello')
  await owner.call('topic_update', { topic_id: topic, archived: true, primary_agent: 'bot' })

  const moved = await move()
  expect(moved).toMatchObject({
    id: topic,
    creative_id: destination,
    moved_from_creative_id: creative,
    archived: true,
    primary_agent: { name: 'bot' },
  })
  expect(moved).not.toHaveProperty('released_primary_agent')
  expect(await texts()).toEqual(['hello'])
})

test('a move to a link goes to its origin', async () => {
  const { destination, move, addCreative } = await withDestination()
  const link = await addCreative({ origin_id: destination })
  expect(await move({ creative_id: link })).toMatchObject({ creative_id: destination })
})

test('the pin is released, with the reason, when its agent could not answer there', async () => {
  const { owner, topic, destination, move, share, describe } = await withDestination()
  await owner.call('topic_update', { topic_id: topic, primary_agent: 'bot' })
  await share('bot', 'read', destination)

  expect((await move()).released_primary_agent).toMatch(/bot .*feedback/)
  expect(await describe()).toMatchObject({ primary_agent: null })
})

test('access does not move with a topic', async () => {
  const { editor, destination, move, share, page } = await withDestination()
  await share('editor', 'admin')
  await share('editor', 'no_access', destination)
  await move()
  expect(await page({}, editor)).toHaveProperty('error')
})

test('a move needs admin access at the source and write access at the destination', async () => {
  const { owner, editor, destination, move, share } = await withDestination()
  await expectRefused(owner, () => move({}, editor), 'forbidden', /admin/)
  await share('editor', 'admin')
  await share('editor', 'feedback', destination)
  await expectRefused(owner, () => move({}, editor), 'forbidden', /write/)
  await share('editor', 'write', destination)
  expect(await move({}, editor)).toMatchObject({ creative_id: destination })
})

test('a taken name, a reserved topic or the same Creative stops a move', async () => {
  const { owner, creative, destination, move, addTopic } = await withDestination()
  await addTopic({ creative_id: destination, name: 'Work' })
  await expectRefused(owner, move, 'conflict', /already has/)
  await expectRefused(owner, () => move({ creative_id: creative }), 'conflict', /already on/)

  for (const topic_id of [creative, (await owner.call('whoami')).system_topic_id]) {
    await expectRefused(owner, () => move({ topic_id }), 'conflict', /reserved/)
  }
})
