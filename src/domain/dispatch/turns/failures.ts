import { actors, actorsById, isDeactivated } from '../../access/index.js'
import {
  asRows,
  type AttentionKind,
  defineTable,
  fillPage,
  integer,
  step,
  type WriteScope,
} from '../../core/index.js'
import { messages, seeTopics } from '../../topics/index.js'
import { isFor, type Turn, turns } from '../queue/turns.js'

/** The reader of a failure that left no active person's message unanswered. */
const OPERATORS = 0

/** By the id of a failed turn, until its notice is dismissed or overtaken. */
export const turnFailures = defineTable('turn_failures', {
  columns: { topic_id: integer, agent_id: integer, reader_id: integer },
  indexes: { reader: ['reader_id'], topic: ['topic_id', 'agent_id'] },
})

/** For a turn that is done or has failed. It overtakes what its agent failed at for the same reader. */
export async function noteOutcome({ tx }: WriteScope, ended: Turn): Promise<void> {
  const { id, topic_id, agent_id } = ended
  // A restored turn answers what came after the failed message, and never that one.
  const earlier = ended.restored
    ? []
    : await turnFailures.find(tx, { index: 'topic', equal: [topic_id, agent_id] })
  if (earlier.length === 0 && ended.state !== 'failed') return

  const message = await messages.getOne(tx, ended.first_message_id)
  const author = message && (await actors.getOne(tx, message.author_id))
  const reader_id = author?.kind === 'person' && !isDeactivated(author) ? author.id : OPERATORS
  await turnFailures.delete(
    tx,
    earlier.filter((failure) => failure.reader_id === reader_id),
  )
  if (ended.state === 'failed')
    await turnFailures.insert(tx, [{ id, topic_id, agent_id, reader_id }])
}

/** For one who leaves, so that no failure waits for a reader who will never look. */
export async function passOnFailures({ tx }: WriteScope, readerId: number): Promise<void> {
  const own = await turnFailures.find(tx, { index: 'reader', equal: [readerId] })
  await turnFailures.update(
    tx,
    own.map(({ id }) => ({ id, reader_id: OPERATORS })),
  )
}

export const failedTurns: AttentionKind = {
  kind: 'failed_turn',
  heading: 'Failed turns',
  async find(scope, page) {
    const { tx, actor } = scope
    if (actor.kind !== 'person') return []

    const visible = async (failures: { id: number }[]): Promise<Turn[]> => {
      const rows = await turns.get(
        tx,
        failures.map(({ id }) => id),
      )
      const seen = await seeTopics(
        scope,
        rows.map(({ topic_id }) => topic_id),
      )
      return rows.filter((turn) => seen.has(turn.topic_id) && isFor(actor, turn))
    }
    const unreadBy = (reader: number) => {
      const load = (stretch: object) =>
        turnFailures.find(tx, { index: 'reader', equal: [reader], ...stretch })
      return fillPage(page, load, visible)
    }
    const readers = actor.operator ? [actor.id, OPERATORS] : [actor.id]
    const found = (await Promise.all(readers.map(unreadBy))).flat()

    const first = found.sort((a, b) => a.id - b.id).slice(0, page.limit)
    const agents = await actorsById(
      tx,
      first.map(({ agent_id }) => agent_id),
    )
    return first.map(({ id, agent_id, topic_id, first_message_id, reason, ended_at }) => ({
      id,
      title: `Turn ${id} of ${agents.get(agent_id)?.name} failed, so a message is not answered.`,
      detail: reason,
      since: ended_at,
      about: { topic_id, message_id: first_message_id, turn: id },
      next: [
        step('Read the topic, and ask again', 'topic_messages', {
          topic_ids: String(topic_id),
          include_system: true,
        }),
      ],
    }))
  },
  dismiss: ({ tx }, ids) => turnFailures.delete(tx, asRows(ids)),
}
