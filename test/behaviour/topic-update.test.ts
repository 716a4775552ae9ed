import { expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'

test('an update changes only what is passed, and names the fields that moved', async () => {
  const { owner, topic, describe } = await topicTeam()
  const update = (args) => owner.call('topic_update', { topic_id: topic, ...args })

  const all = await update({ name: 'Done', archived: true, primary_agent: 'bot' })
  expect(all).toMatchObject({ ...(await describe()), name: 'Done', archived: true })
  expect(all.changed).toEqual(['name', 'archived', 'primary_agent'])
  expect(await update({ name: 'Done', archived: false })).toMatchObject({
    changed: ['archived'],
    primary_agent: { name: 'bot' },
  })
  expect(await update({ primary_agent: 'none' })).toMatchObject({ primary_agent: null })
  await expectRefused(owner, () => update({}), 'invalid', /Nothing to change/)
  await expectRefused(owner, () => update({ name: 'Main', archived: true }), 'conflict')
})

test.each([
  [{ name: 'New' }, 'write', 'admin'],
  [{ archived: true }, 'feedback', 'write'],
  [{ primary_agent: 'bot' }, 'feedback', 'write'],
])('%o is refused with %s access and done with %s', async (args, tooLow, enough) => {
  const { owner, editor, topic, share } = await topicTeam()
  const update = () => editor.call('topic_update', { topic_id: topic, ...args })
  await share('editor', tooLow)
  await expectRefused(owner, update, 'forbidden')
  await share('editor', enough)
  expect((await update()).changed).toEqual(Object.keys(args))
})

test('an archived topic keeps its messages, readable by its id', async () => {
  const { owner, topic, post, texts } = await topicTeam()
  await post('conclusion')
  await owner.call('topic_update', { topic_id: topic, archived: true })
  expect(await texts()).toEqual(['conclusion'])
})

test('Main and System keep their names and are never archived, but take a pin', async () => {
  const { owner, creative, share } = await topicTeam()
  const { inbox_id, system_topic_id } = await owner.call('whoami')
  await share('bot', 'feedback', inbox_id)

  for (const topic_id of [creative, system_topic_id]) {
    const update = (args) => owner.call('topic_update', { topic_id, ...args })
    await expectRefused(owner, () => update({ name: 'Other' }), 'conflict', /reserved/)
    await expectRefused(owner, () => update({ archived: true }), 'conflict', /reserved/)
    expect((await update({ primary_agent: 'bot' })).changed).toEqual(['primary_agent'])
  }
})
