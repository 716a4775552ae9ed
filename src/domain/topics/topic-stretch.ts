import { clipPoint, defineCommand, field } from '../core/index.js'
import { loadStretch } from './contents.js'
import { audiencesOf } from './messages.js'
import { messageEntry, WHOLE } from './paging/entries.js'
import type { PageMessage } from './paging/page.js'
import { requireTopic } from './topics.js'
import { totalsOf } from './totals.js'
import { messagesBackFrom, messagesFrom } from './walk.js'
import { LOOK_AHEAD, messageRows } from './windows.js'

const MESSAGES = 25

/** Each text is clipped by itself, so that no edit can push a message out of its stretch. */
const MOST_CHARS = 8000

export interface StretchMessage extends PageMessage {
  /** Each edit raises it, also one of the part that is clipped. */
  readonly version: number
}

export const readStretch = defineCommand({
  name: 'topic_stretch',
  description:
    `Read ${MESSAGES} messages and notices of a topic from one on, oldest first, with the ids at which the stretches beside it start. ` +
    'A long message comes clipped, and topic_messages gives all of it.',
  reach: 'direct',
  input: () => ({
    topic_id: field.id('The topic'),
    from_id: field.id('Start at this message or, if it is not there, at the next').default(1),
  }),
  kind: 'read',
  async run({ topic_id, from_id }, scope) {
    const { tx, actor } = scope
    const { topic } = await requireTopic(scope, topic_id, 'read')
    const streams = (await totalsOf(tx, [topic.id], audiencesOf(actor, true))).get(topic.id) ?? []
    const found = await messagesFrom(tx, streams, from_id, MESSAGES + 1)
    const earlier = await messagesBackFrom(tx, streams, from_id - 1, MESSAGES)

    const shown = []
    for (const message of found.slice(0, MESSAGES)) {
      const { text } = await loadStretch(tx, message, 0, MOST_CHARS + LOOK_AHEAD)
      shown.push({ ...message, head: text.slice(0, clipPoint(text, MOST_CHARS)) })
    }
    const messages = (await messageRows(scope, shown, 0)).map((row): StretchMessage => {
      const { clip_notice: _, ...entry } = messageEntry(row, WHOLE, row.text)
      return { ...entry, version: row.version }
    })

    return {
      topic_id: topic.id,
      messages,
      earlier_id: earlier.at(-1)?.id ?? null,
      later_id: found[MESSAGES]?.id ?? null,
    }
  },
})
