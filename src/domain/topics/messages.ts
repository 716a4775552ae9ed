import { PleachError, type Reader } from '../../ports/index.js'
import { type Actor, defineTable, groupBy, integer, type RowOf, text } from '../core/index.js'

/** The kinds of message. Each is also an audience, beside the ids of the actors. */
export const PUBLIC = 0
export const NOTICE = -1
export const PROMPT = -2
export const PRIVATE = -3

export const messages = defineTable('messages', {
  columns: {
    topic_id: integer,
    kind: integer,
    /** Its number in the topic, given when it is posted or moved in. */
    arrival: integer,
    /** 0 for a notice. */
    author_id: integer,
    /** The start of the content, which for most messages is all of it. See `contents.ts`. */
    head: text,
    length: integer,
    version: integer,
    created_at: integer,
  },
  indexes: { topic: ['topic_id', 'kind'] },
  searchable: 'head',
})

/** The author and the recipients of each private message. */
export const parties = defineTable('message_parties', {
  columns: { topic_id: integer, actor_id: integer, message_id: integer },
  indexes: { topic: ['topic_id', 'actor_id', 'message_id'], message: ['message_id'] },
})

export type Message = RowOf<typeof messages>

/** A message with whom it is for: its kind, or for a private one the ids of its parties. */
export interface Addressed {
  readonly message: Message
  readonly audiences: readonly number[]
}

/** The audiences whose messages an actor reads. Approval prompts are never among them. */
export function audiencesOf(actor: Actor, includeSystem: boolean): number[] {
  // What is private to one of a run's actors is not for the others.
  return [PUBLIC, ...(includeSystem ? [NOTICE] : []), ...(actor.limitedBy ? [] : [actor.id])]
}

export async function address(tx: Reader, rows: readonly Message[]): Promise<Addressed[]> {
  const ids = rows.filter((message) => message.kind === PRIVATE).map((message) => message.id)
  const found = await parties.find(tx, { index: 'message', equal: [ids] })
  const byMessage = groupBy(found, (party) => party.message_id)
  return rows.map((message) => ({
    message,
    audiences: byMessage.get(message.id)?.map((party) => party.actor_id) ?? [message.kind],
  }))
}

/** The newest messages of one audience in a topic, from the id `from` down. */
export async function newestOf(
  tx: Reader,
  { topic_id, audience }: { topic_id: number; audience: number },
  from: number | undefined,
  limit: number,
): Promise<Message[]> {
  const lte = from === undefined ? undefined : [from]
  const query = {
    index: 'topic',
    equal: [topic_id, audience],
    lte,
    descending: true,
    limit,
  } as const
  if (audience <= PUBLIC) return messages.find(tx, query)

  const ids = (await parties.find(tx, query)).map((party) => party.message_id)
  return (await messages.get(tx, ids)).reverse()
}

/** The oldest messages of one audience in a topic, from the id `from` up. */
export async function oldestOf(
  tx: Reader,
  { topic_id, audience }: { topic_id: number; audience: number },
  from: number,
  limit: number,
): Promise<Message[]> {
  const query = { index: 'topic', equal: [topic_id, audience], gte: [from], limit } as const
  if (audience <= PUBLIC) return messages.find(tx, query)

  const ids = (await parties.find(tx, query)).map((party) => party.message_id)
  return messages.get(tx, ids)
}

/**
 * The messages with these ids, oldest first. `where` picks those that are in the right place;
 * all others look alike to the caller, whether they exist or not.
 */
export async function requireMessages(
  { tx, actor }: { tx: Reader; actor: Actor },
  ids: readonly number[],
  where: { name: string; holds(rows: readonly Message[]): Promise<Message[]> | Message[] },
): Promise<Addressed[]> {
  const found = await address(tx, await where.holds(await messages.get(tx, ids)))
  const visible = found.filter(
    ({ message, audiences }) =>
      message.kind !== PRIVATE || (audiences.includes(actor.id) && !actor.limitedBy),
  )

  const missing = ids.find((id) => !visible.some(({ message }) => message.id === id))
  if (missing !== undefined) {
    throw new PleachError(
      'not_found',
      `There is no message ${missing} that you may read ${where.name}. It may have been deleted or moved, so read the topic again.`,
    )
  }

  const prompt = visible.find(({ message }) => message.kind === PROMPT)
  if (prompt) {
    throw new PleachError(
      'invalid',
      `Message ${prompt.message.id} is an approval prompt, which stays as it is. Leave it out.`,
    )
  }
  return visible
}
