import { actorsById } from '../access/index.js'
import { counted, isoTime, present, quoted, type Scope } from '../core/index.js'
import { audiencesOf, NOTICE } from './messages.js'
import { readsOf } from './reads.js'
import type { Topic } from './topics.js'
import { sumOf, totalsOf } from './totals.js'
import { unreadCount } from './unread-topics.js'

export interface TopicPayload {
  readonly id: number
  readonly name: string
  readonly creative_id: number
  readonly archived: boolean
  readonly main: boolean
  readonly system: boolean
  readonly source_topic_id: number | null
  readonly primary_agent: { readonly id: number; readonly name: string } | null
  readonly agent_locked: boolean
  readonly message_count?: number
  readonly message_chars?: number
  readonly last_message_at?: string | null
  readonly unread_count?: number
}

export async function topicPayloads(
  { tx, actor }: Scope,
  rows: readonly Topic[],
  { include_stats = true, include_system = false } = {},
): Promise<TopicPayload[]> {
  const agents = await actorsById(
    tx,
    rows.map((topic) => topic.primary_agent_id),
  )
  const ids = include_stats ? rows.map((topic) => topic.id) : []
  const counters = await totalsOf(tx, ids, audiencesOf(actor, true))
  const read = await readsOf(tx, actor, ids)

  return rows.map((topic) => {
    const agent = agents.get(topic.primary_agent_id)
    const own = counters.get(topic.id)
    const { count, chars, newestAt } = sumOf(
      own?.filter(({ audience }) => include_system || audience !== NOTICE),
    )
    return {
      id: topic.id,
      name: topic.name,
      creative_id: topic.creative_id,
      archived: topic.archived,
      main: topic.role === 'main',
      system: topic.role === 'system',
      source_topic_id: topic.source_topic_id || null,
      primary_agent: agent ? { id: agent.id, name: agent.name } : null,
      agent_locked: topic.agent_locked,
      ...(include_stats && {
        message_count: count,
        message_chars: chars,
        last_message_at: newestAt === null ? null : isoTime(newestAt),
        unread_count: unreadCount(topic, own, read.get(topic.id), include_system),
      }),
    }
  })
}

export async function topicPayload(scope: Scope, topic: Topic): Promise<TopicPayload> {
  return present((await topicPayloads(scope, [topic]))[0], 'topic payload')
}

export function topicLine(topic: TopicPayload): string {
  const facts = [
    topic.message_count !== undefined && counted(topic.message_count, 'message'),
    topic.unread_count && `${topic.unread_count} unread`,
    topic.primary_agent && `pinned to ${topic.primary_agent.name}`,
    topic.source_topic_id && `branched from ${topic.source_topic_id}`,
    topic.archived && 'archived',
  ].filter(Boolean)
  const line = `[${topic.id}] ${quoted(topic.name, 200)} on Creative ${topic.creative_id}`
  return facts.length > 0 ? `${line}: ${facts.join(', ')}` : line
}
