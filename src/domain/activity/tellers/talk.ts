import { byId, type LoggedEvent, quoted, unique } from '../../core/index.js'
import { messages, PROMPT, PUBLIC, splitMarkers, SYSTEM, topics } from '../../topics/index.js'
import { idsIn, ofTypes, quoteOf, type Teller, type Told } from '../deed.js'

/** Notices are left out, since each is about something that has an event of its own. */
export const tellMessages: Teller = async ({ tx }, stretch) => {
  const events = ofTypes(stretch, 'message.posted')
  const rows = byId(await messages.get(tx, idsIn(events)))
  const homes = byId(await topics.get(tx, unique([...rows.values()].map((row) => row.topic_id))))

  // A question's row goes with its answer. What is left is that both were written at once.
  const asked = new Set(ofTypes(stretch, 'question.created').map(momentOf))
  const answered = new Set(ofTypes(stretch, 'question.updated', 'question.deleted').map(momentOf))
  const verbOf = (event: LoggedEvent, isPublic: boolean): string => {
    if (asked.has(momentOf(event))) return 'asked'
    if (answered.has(momentOf(event))) return 'answered'
    return isPublic ? 'wrote' : 'wrote privately'
  }

  return events.flatMap((event) =>
    event.ids.toReversed().flatMap((id): Told | [] => {
      const message = rows.get(id)
      const topic = message && homes.get(message.topic_id)
      // The copies in a branch of a topic keep their first time.
      const isNew = message?.created_at === event.at
      if (!topic || !isNew || message.author_id === 0 || message.kind === PROMPT) return []

      const { text, images } = splitMarkers(message.head)
      return {
        event,
        creative_id: topic.creative_id,
        actor_id: message.author_id,
        kind: 'said',
        words: verbOf(event, message.kind === PUBLIC),
        ...quoteOf(text.trim() || images.map(({ filename }) => filename).join(', ')),
        topic_id: topic.id,
        message_id: id,
      }
    }),
  )
}

export const tellTopics: Teller = async ({ tx }, stretch) => {
  const events = ofTypes(stretch, 'topic.created')
  const rows = byId(await topics.get(tx, idsIn(events)))
  return events.flatMap((event) =>
    event.ids.flatMap((id): Told | [] => {
      const topic = rows.get(id)
      if (!topic || topic.name === SYSTEM) return []
      const { creative_id, name } = topic
      const words = `opened the topic ${quoted(name)}`
      return { event, creative_id, actor_id: event.actor_id, kind: 'said', words, topic_id: id }
    }),
  )
}

function momentOf({ at, actor_id }: LoggedEvent): string {
  return `${at} ${actor_id}`
}
