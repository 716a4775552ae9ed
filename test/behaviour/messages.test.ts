import { describe, expect, test } from 'vitest'
import { expectRefused, topicTeam } from '../support/topic-team.js'
import { dump } from '../support/workspace.js'

describe.each(['topic_message_create', 'message_post'])('%s', (tool) => {
  async function withSend() {
    const team = await topicTeam()
    const send = (args = {}, by = team.owner) =>
      by.call(tool, { topic_id: team.topic, content: 'hello', ...args })
    return { ...team, send }
  }

  test("posts the exact text in public, under the caller's name", async () => {
    const { editor, topic, send, page } = await withSend()
    const content = '  **Bold** <b>&amp;</b>\r\n\t"e\u0301" 👍🏽 \n'
    const posted = await send({ content }, editor)

    expect(posted).toEqual({ success: true, id: posted.id, topic_id: topic, dispatched: [] })
    expect((await page()).messages).toMatchObject([
      { id: posted.id, author: 'editor', agent: false, content },
    ])
  })

  test('needs feedback access', async () => {
    const { owner, bot, send, share } = await withSend()
    await share('bot', 'no_access')
    await expectRefused(owner, () => send({}, bot), 'not_found')
    await share('bot', 'read')
    await expectRefused(owner, () => send({}, bot), 'forbidden', /feedback/)
    await share('bot', 'feedback')
    expect(await send({}, bot)).toMatchObject({ success: true })
  })

  test('is refused in an archived topic, an archived Creative and a System topic', async () => {
    const { owner, creative, topic, send } = await withSend()
    await owner.call('topic_update', { topic_id: topic, archived: true })
    await expectRefused(owner, send, 'conflict', /Topic \d+ is archived/)
    await owner.call('creative_update_service', { id: creative, archived: true })
    await expectRefused(owner, () => send({ topic_id: creative }), 'conflict', /Creative \d+ is/)
    const topic_id = (await owner.call('whoami')).system_topic_id
    await expectRefused(owner, () => send({ topic_id }), 'conflict', /System/)
  })

  test('refuses a blank text, and one over a million characters', async () => {
    const { owner, send } = await withSend()
    await expectRefused(owner, () => send({ content: ' \n' }), 'invalid', /content/)
    await expectRefused(owner, () => send({ content: 'a'.repeat(1_000_001) }), 'too_large')
  })

  test("takes a link's id for the Main topic of its origin", async () => {
    const { creative, send, addCreative, texts } = await withSend()
    const link = await addCreative({ origin_id: creative })
    expect(await send({ topic_id: link })).toMatchObject({ topic_id: creative })
    expect(await texts({ topic_ids: link })).toEqual(['hello'])
  })
})

describe('kinds of message', () => {
  test('a private message is seen by its author and recipients, and by no admin', async () => {
    const { owner, editor, bot, post, page } = await topicTeam()
    const id = await post('aside', { to: 'bot,editor' }, editor)

    for (const party of [editor, bot]) {
      expect((await page({}, party)).messages).toMatchObject([{ id, private: true }])
    }
    expect(await page()).toMatchObject({ messages: [], total_count: 0, newest_message_id: null })
    await expectRefused(owner, () => owner.call('message_delete', { id }), 'not_found')
    await expectRefused(owner, () => owner.call('message_edit', { id, content: 'x' }), 'not_found')
  })

  test('a private message needs recipients who exist and may read the topic', async () => {
    const { owner, post, share } = await topicTeam()
    await share('bot', 'no_access')
    await expectRefused(owner, () => post('aside', { to: 'bot' }), 'conflict', /may not read/)
    await expectRefused(owner, () => post('aside', { to: 'nobody' }), 'not_found')
    await expectRefused(owner, () => post('aside', { to: [] }), 'invalid')
  })

  test('a notice has no author and comes on request; a prompt never comes or goes', async () => {
    const { owner, insert, page, texts } = await topicTeam()
    await insert('notice')
    const id = await insert('prompt')

    expect(await texts()).toEqual([])
    expect((await page({ include_system: true })).messages).toMatchObject([
      { content: 'notice', author: null, author_id: null, agent: false },
    ])
    await expectRefused(owner, () => owner.call('message_delete', { id }), 'invalid', /prompt/)
  })

  test('reading changes nothing', async () => {
    const { owner, post, page, describe: describeTopic } = await topicTeam()
    await post('hello')
    const before = await dump(owner.store)
    await Promise.all([page(), describeTopic()])
    expect(await dump(owner.store)).toEqual(before)
  })
})

describe('editing and deleting', () => {
  test('an edit replaces the text in its place, long or short', async () => {
    const { owner, postAll, page } = await topicTeam()
    const [id] = await postAll(['first', 'second'])
    for (const content of ['a'.repeat(33_000), 'b'.repeat(4_001), 'short']) {
      await owner.call('message_edit', { id, content })
      expect(await page()).toMatchObject({
        total_chars: content.length + 6,
        messages: [{ id, content }, { content: 'second' }],
      })
    }
  })

  test('only its author edits a message, and only where it could be posted', async () => {
    const { owner, editor, topic, post } = await topicTeam()
    const id = await post('mine', {}, editor)
    const edit = (by) => by.call('message_edit', { id, content: 'changed' })
    await expectRefused(owner, () => edit(owner), 'forbidden', /author/)
    await owner.call('topic_update', { topic_id: topic, archived: true })
    await expectRefused(owner, () => edit(editor), 'conflict', /archived/)
  })

  test('a message is deleted by its author or an admin, once', async () => {
    const { owner, editor, bot, post, texts } = await topicTeam()
    const [first, second] = [await post('a', {}, bot), await post('b', {}, bot)]
    const remove = (by, id) => by.call('message_delete', { id })

    await expectRefused(owner, () => remove(editor, first), 'forbidden', /admin/)
    await remove(bot, first)
    await remove(owner, second)
    expect(await texts()).toEqual([])
    await expectRefused(owner, () => remove(owner, second), 'not_found')
  })

  test('deleting the newest message takes back its time, and leaves none of its text', async () => {
    const { owner, clock, topic, post, describe: describeTopic } = await topicTeam()
    await post('kept', { to: 'bot' })
    const before = await describeTopic(topic)
    clock.advance(5_000)
    await owner.call('message_delete', { id: await post('regret '.repeat(3_000), { to: 'bot' }) })

    expect(await describeTopic(topic)).toEqual(before)
    expect(JSON.stringify(await dump(owner.store))).not.toContain('regret')
  })
})

describe('inboxes', () => {
  test('each actor has one, with a Main and a System topic, that no one else reads', async () => {
    const { owner, editor, bot, page } = await topicTeam()
    for (const actor of [editor, bot]) {
      const { inbox_id, system_topic_id } = await actor.call('whoami')
      expect((await actor.call('topic_list', { creative_id: inbox_id })).topics).toMatchObject([
        { id: inbox_id, name: 'Main', main: true, system: false },
        { id: system_topic_id, name: 'System', main: false, system: true },
      ])
      expect(await page({ topic_ids: system_topic_id }, owner)).toHaveProperty('error')
    }
  })

  test('an inbox is not among the roots', async () => {
    const { owner } = await topicTeam()
    const roots = await owner.call('creative_retrieval_service', {})
    expect(roots).toContain('Plan')
    expect(roots).not.toContain('Inbox')
  })
})
