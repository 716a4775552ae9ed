import { PleachError } from '../../ports/index.js'
import { requireLevel } from '../access/index.js'
import { defineCommand, eraseBelongings, field, present, type Scope } from '../core/index.js'
import { loadContents } from './contents.js'
import { refuseEmpty, textBesideImages } from './image-field.js'
import { withMarkers, withoutMarkers } from './image-markers.js'
import { loadImages } from './images.js'
import { removeMessages, rewriteMessage } from './message-writes.js'
import { type Addressed, requireMessages } from './messages.js'
import { messageEntry, WHOLE } from './paging/entries.js'
import { requireOpenTopic } from './posting.js'
import { requireTopic, seeTopics } from './topics.js'
import { messageRows } from './windows.js'

export const showMessage = defineCommand({
  name: 'message_show',
  description: 'Show one message whole, with the topic that it is in.',
  reach: 'direct',
  input: () => ({ id: field.id('The message') }),
  kind: 'read',
  async run({ id }, scope) {
    const { message } = await requireMessage(scope, id)
    const row = present((await messageRows(scope, [message], Infinity))[0], 'message row')
    return { ...messageEntry(row, WHOLE, row.text), topic_id: message.topic_id }
  },
  render: ({ id, author, topic_id, content }) =>
    `[${id}] ${author ?? 'Notice'}, in topic ${topic_id}:\n${content}`,
})

export const editMessage = defineCommand({
  name: 'message_edit',
  description:
    'Replace the text of a message of your own. A reader who was paging through it gets it again from its start.',
  group: 'topics',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    id: field.id('The message'),
    content: textBesideImages().describe('The new text. The images stay'),
  }),
  kind: 'write',
  async run({ id, content }, scope) {
    const addressed = await requireMessage(scope, id)
    const { message } = addressed
    if (message.author_id !== scope.actor.id) {
      throw new PleachError(
        'forbidden',
        `Only its author may edit message ${id}. Post a correction instead.`,
      )
    }
    await requireOpenTopic(scope, message.topic_id)

    const contentOf = await loadContents(scope.tx, [message])
    const attached = (await loadImages(scope.tx, [id]))(id)
    refuseEmpty(content, attached)
    const edited = withMarkers(withoutMarkers(content, attached), attached)
    const before = contentOf(message)
    if (edited !== before) {
      await rewriteMessage(scope.tx, addressed, edited)
      scope.happened.push({
        kind: 'message_changed',
        id,
        topic_id: message.topic_id,
        before,
        content: edited,
      })
    }
    return { success: true, id, topic_id: message.topic_id }
  },
  render: ({ id }) => `Edited message ${id}.`,
})

export const deleteMessage = defineCommand({
  name: 'message_delete',
  description:
    "Delete a message for good: your own, or with admin access anyone's that you can see.",
  group: 'topics',
  reach: 'unlisted',
  destructive: true,
  grows: [{ with: 'target', why: 'It corrects the unread count of each reader of the topic.' }],
  input: () => ({ id: field.id('The message') }),
  kind: 'write',
  async run({ id }, scope) {
    const addressed = await requireMessage(scope, id)
    const { topic_id, author_id } = addressed.message
    const { level, creative } = await requireTopic(scope, topic_id, 'read')
    requireLevel(level, author_id === scope.actor.id ? 'feedback' : 'admin', creative.id)

    await removeMessages(scope.tx, [addressed])
    await eraseBelongings(scope.tx, 'message', addressed.message.id)
    scope.happened.push({ kind: 'message_changed', id, topic_id })
    return { success: true, id, topic_id }
  },
  render: ({ id }) => `Deleted message ${id}.`,
})

async function requireMessage(scope: Scope, id: number): Promise<Addressed> {
  const [addressed] = await requireMessages(scope, [id], {
    name: 'here',
    async holds(rows) {
      const seen = await seeTopics(
        scope,
        rows.map((message) => message.topic_id),
      )
      return rows.filter((message) => seen.has(message.topic_id))
    },
  })
  return present(addressed, 'required message')
}
