import { PleachError } from '../../../ports/index.js'
import { actors, OWNER_ID } from '../../access/index.js'
import {
  defineCommand,
  defineTable,
  field,
  integer,
  LIMITS,
  type Scope,
  shorten,
} from '../../core/index.js'
import { addTopic, audiencesOf, freeName, newTopic, sumOf, totalsOf } from '../../topics/index.js'

/** How often a session reports that it is live. One report may be missed. */
export const SESSION_RENEW_MS = 20_000
const LIVE_MS = SESSION_RENEW_MS * 3

/** By the id of their topic. */
export const sessions = defineTable('sessions', {
  columns: { agent_id: integer, live_until: integer },
  unique: { agent: ['agent_id'] },
})

export async function isLiveSession({ tx, now }: Scope, topicId: number): Promise<boolean> {
  return ((await sessions.getOne(tx, topicId))?.live_until ?? 0) > now
}

/** The caller's session topic, if it has one. */
export async function sessionIdsOf({ tx, actor }: Scope): Promise<number[]> {
  return (await sessions.find(tx, { index: 'agent', equal: [actor.id] })).map(({ id }) => id)
}

export const markSession = defineCommand({
  name: 'session_mark',
  description:
    "Record that an agent's session is live, or has ended. The first time, it gets a session topic in the owner's inbox.",
  reach: 'direct',
  routine: true,
  input: () => ({ live: field.flag('Whether the session is live').default(true) }),
  kind: 'write',
  async run({ live }, { tx, actor, now }) {
    if (actor.kind !== 'agent')
      throw new PleachError(
        'forbidden',
        `Only an agent can have a session, and ${actor.name} is a person.`,
      )

    const live_until = live ? now + LIVE_MS : 0
    const session = await sessions.first(tx, { index: 'agent', equal: [actor.id] })
    if (session) {
      await sessions.update(tx, [{ id: session.id, live_until }])
      // In the same transaction, so that whatever is posted once it is live counts as new.
      const counters = await totalsOf(tx, [session.id], audiencesOf(actor, false))
      return { topic_id: session.id, newest_message_id: sumOf(counters.get(session.id)).newestId }
    }
    if (!live) return { topic_id: null, newest_message_id: null }

    const { inbox_id } = await actors.getKnown(tx, OWNER_ID)
    const base = shorten(`Session of ${actor.name}`, LIMITS.name.max - 10)
    const name = await freeName(tx, inbox_id, 1, (number) =>
      number === 1 ? base : `${base} ${number}`,
    )
    const { id } = await addTopic(tx, {
      ...newTopic(inbox_id, name, now),
      primary_agent_id: actor.id,
      agent_locked: true,
    })
    await sessions.insert(tx, [{ id, agent_id: actor.id, live_until }])
    return { topic_id: id, newest_message_id: null }
  },
})
