import { expect } from 'vitest'
import * as z from 'zod'
import { defineCommand } from '../../src/domain/core/commands/command.js'
import { addMessages, moveMessages } from '../../src/domain/topics/message-writes.js'
import { address, messages, NOTICE, PROMPT } from '../../src/domain/topics/messages.js'
import { dump, fakeClock, refusalOf, testWorkspace } from './workspace.js'

/** Writes that no tool makes at will: a notice or prompt anywhere, a move into an old topic. */
export const backstage = [
  defineCommand({
    name: 'insert_message',
    description: 'Leave a notice or an approval prompt.',
    input: { topic_id: z.int(), content: z.string(), kind: z.enum(['notice', 'prompt']) },
    kind: 'write',
    async run({ topic_id, content, kind }, { tx, now }) {
      const audiences = [kind === 'notice' ? NOTICE : PROMPT]
      const draft = { topic_id, content, audiences, author_id: 0, created_at: now }
      return { id: (await addMessages(tx, [draft]))[0].id }
    },
  }),
  defineCommand({
    name: 'move_message',
    description: 'Move a message into a topic.',
    input: { id: z.int(), topic_id: z.int() },
    kind: 'write',
    async run({ id, topic_id }, { tx }) {
      await moveMessages(tx, await address(tx, await messages.get(tx, [id])), topic_id)
      return { id }
    },
  }),
]

/** The owner, a second person and an agent, with one Creative that has one ordinary topic. */
export async function topicTeam(options = {}) {
  const clock = fakeClock()
  const owner = await testWorkspace({ clock, commands: backstage, ...options })
  await owner.call('actor_add', { name: 'editor', kind: 'person' })
  const { id: botId } = await owner.call('actor_add', {
    name: 'bot',
    kind: 'agent',
    email: 'bot@example.com',
  })

  const addCreative = async (args = {}) =>
    (await owner.call('creative_create_service', { description: 'Plan', ...args })).id
  const creative = await addCreative()
  const addTopic = async (args = {}) =>
    (await owner.call('topic_create', { creative_id: creative, ...args })).id
  const topic = await addTopic({ name: 'Work' })

  const post = async (content, args = {}, by = owner) =>
    (await by.call('message_post', { topic_id: topic, content, ...args })).id
  const page = async (args = {}, by = owner) =>
    (await by.call('topic_messages', { topic_ids: topic, format: 'json', ...args })).topics[0]

  return {
    owner,
    editor: owner.as('editor'),
    bot: owner.as('bot'),
    botId,
    clock,
    creative,
    topic,
    addCreative,
    addTopic,
    post,
    page,
    texts: async (args = {}, by = owner) => (await page(args, by)).messages.map((m) => m.content),
    postAll: async (contents, args = {}) => {
      const ids = []
      for (const content of contents) ids.push(await post(content, args))
      return ids
    },
    insert: async (kind, content = kind) =>
      (await owner.call('insert_message', { topic_id: topic, content, kind })).id,
    share: (actor, level, id = creative) => owner.call('creative_share', { id, actor, level }),
    describe: async (id = topic, args = {}, by = owner) =>
      (await by.call('topic_list', { topic_ids: id, ...args })).topics[0],
  }
}

/** The arguments that go on from a topic's entry in a JSON page. */
export function continuation(entry) {
  return {
    topic_ids: entry.topic_id,
    offset: entry.next_offset,
    cursor: entry.next_cursor,
    max_message_id: entry.newest_message_id,
    content_offset: entry.next_content_offset ?? 0,
  }
}

export const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1)

/** Shows that a call is refused with this code, and that it changed nothing. */
export async function expectRefused(owner, call, code, words = /./) {
  const before = await dump(owner.store)
  expect(await refusalOf(call())).toMatchObject({ code, error: expect.stringMatching(words) })
  expect(await dump(owner.store)).toEqual(before)
}
