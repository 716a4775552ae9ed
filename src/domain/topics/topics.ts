import { PleachError, type Reader, type Writer } from '../../ports/index.js'
import { allows, requireLevel } from '../access/index.js'
import {
  boolean,
  defineTable,
  integer,
  type Level,
  oneOf,
  quoted,
  type RowOf,
  type Scope,
  step,
  text,
} from '../core/index.js'
import { type Creative, creatives, seeIds } from '../tree/index.js'

export const MAIN = 'Main'
export const SYSTEM = 'System'

/**
 * A Creative's Main topic has the id of the Creative, and no other topic has the id of any
 * Creative. So the id in an outline is also where to talk about that line.
 */
export const topics = defineTable('topics', {
  columns: {
    creative_id: integer,
    name: text,
    /** Who gave it that name; 0 if pleach did, or it is not known. */
    named_by: integer,
    role: oneOf<'main' | 'system' | 'ordinary'>(),
    archived: boolean,
    source_topic_id: integer,
    primary_agent_id: integer,
    /**
     * Set for a session topic. Its agent may read and answer in it, whatever its access around it.
     */
    agent_locked: boolean,
    created_at: integer,
  },
  indexes: { creative: ['creative_id'] },
  unique: { name: ['creative_id', 'name'] },
})

export type Topic = RowOf<typeof topics>

/** A topic that the caller may read. */
export interface SeenTopic {
  readonly topic: Topic
  readonly creative: Creative
  readonly level: Level
}

export function newTopic(creativeId: number, name: string, now: number): Omit<Topic, 'id'> {
  return {
    creative_id: creativeId,
    name,
    named_by: 0,
    role: 'ordinary',
    archived: false,
    source_topic_id: 0,
    primary_agent_id: 0,
    agent_locked: false,
    created_at: now,
  }
}

/** Ids for new Creatives, which `addMainTopics` then gives to their Main topics too. */
export function reserveCreativeIds(tx: Writer, count: number): Promise<number[]> {
  return topics.reserveIds(tx, count)
}

export function addTopic(tx: Writer, topic: Omit<Topic, 'id'>): Promise<Topic> {
  return topics.insertOne(tx, topic)
}

export function saveTopic(tx: Writer, topic: Partial<Topic> & { id: number }): Promise<void> {
  return topics.update(tx, [topic])
}

export async function addMainTopics(
  tx: Writer,
  creativeIds: readonly number[],
  now: number,
): Promise<void> {
  await topics.insertLater(
    tx,
    creativeIds.map((id) => ({ id, ...newTopic(id, MAIN, now), role: 'main' as const })),
  )
}

/** By the id asked for. The id of a link leads to the Main topic of its origin. */
export async function seeTopics(
  scope: Scope,
  ids: readonly number[],
): Promise<Map<number, SeenTopic>> {
  const rows = await topics.get(scope.tx, ids)
  const seen = await seeIds(
    scope,
    rows.map((topic) => topic.creative_id),
  )

  const found = new Map<number, SeenTopic>()
  for (const row of rows) {
    const place = seen.get(row.creative_id)
    const isOwnSession =
      row.agent_locked && row.primary_agent_id === scope.actor.id && !scope.actor.limitedBy
    if (isOwnSession && !(place && allows(place.contentLevel, 'feedback'))) {
      found.set(row.id, {
        topic: row,
        creative: await creatives.getKnown(scope.tx, row.creative_id),
        level: 'feedback',
      })
      continue
    }
    if (!place) continue
    const topic =
      place.node === place.content ? row : await topics.getKnown(scope.tx, place.content.id)
    found.set(row.id, { topic, creative: place.content, level: place.contentLevel })
  }
  return found
}

export async function requireTopic(scope: Scope, id: number, needed: Level): Promise<SeenTopic> {
  const seen = (await seeTopics(scope, [id])).get(id)
  if (!seen)
    throw new PleachError('not_found', `Topic ${id} does not exist, or you may not read it.`)
  requireLevel(seen.level, needed, seen.creative.id)
  return seen
}

/** The entry for an id that is unknown or unreadable, in an answer about several topics. */
export function topicError(id: number): { topic_id: number; error: string } {
  return { topic_id: id, error: 'not found, or not readable' }
}

export function topicNamed(
  tx: Reader,
  creativeId: number,
  name: string,
): Promise<Topic | undefined> {
  return topics.first(tx, { index: 'name', equal: [creativeId, name] })
}

export async function refuseTakenName(tx: Reader, creativeId: number, name: string): Promise<void> {
  const holder = await topicNamed(tx, creativeId, name)
  if (!holder) return
  throw new PleachError(
    'conflict',
    `Creative ${creativeId} already has a topic named ${quoted(name)}: topic ${holder.id}. Choose another name.`,
    {
      next: [
        step('See its topics', 'topic_list', { creative_id: creativeId, include_archived: true }),
      ],
    },
  )
}

/** The first name, numbered from `from` on, that no topic of the Creative has. */
export async function freeName(
  tx: Reader,
  creativeId: number,
  from: number,
  nameOf: (number: number) => string,
): Promise<string> {
  for (let start = from; ; start += 100) {
    const names = Array.from({ length: 100 }, (_, at) => nameOf(start + at))
    const taken = await topics.find(tx, { index: 'name', equal: [creativeId, names] })
    const free = names.find((name) => !taken.some((topic) => topic.name === name))
    if (free !== undefined) return free
  }
}

export function refuseReserved(topic: Topic, change: string): void {
  if (topic.role === 'ordinary') return
  throw new PleachError(
    'conflict',
    `Topic ${topic.id} is the reserved ${topic.name} topic, which cannot be ${change}. Make another topic for that.`,
  )
}
