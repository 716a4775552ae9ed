import {
  type Access,
  actors,
  allActors,
  isKnownAt,
  loadAccess,
  type StoredActor,
} from '../../access/index.js'
import { type Cause, causeOf, type WriteScope } from '../../core/index.js'
import { type Addressed, canAnswer, PUBLIC, type SeenTopic } from '../../topics/index.js'
import { holdsKeyword, mentionedNames } from './addressing.js'
import { admit, announceEnd } from './chains.js'
import { addTurn, enqueue } from './queue.js'

export interface Dispatched {
  readonly task_id: number
  readonly agent: string
}

export interface Routed {
  /** The agents that got a turn from it. */
  readonly dispatched: readonly Dispatched[]
  readonly warnings?: readonly string[]
}

export interface Sent extends Addressed, Partial<Cause>, Pick<SeenTopic, 'topic' | 'creative'> {
  /** As its author wrote it. */
  readonly text: string
  /** A turn's reply wakes only those that it mentions. */
  readonly isReply?: boolean
}

/** Queues the turns for a message that the scope's actor has just posted. */
export async function route(scope: WriteScope, sent: Sent): Promise<Routed> {
  const { id, topic_id, kind } = sent.message
  if (kind === PUBLIC)
    scope.happened.push({
      kind: 'message',
      id,
      topic_id,
      author: scope.actor.name,
      content: sent.text,
      ...causeOf(sent),
    })

  let access: Access | undefined
  const accessOf = async () => (access ??= await loadAccess(scope.tx, [sent.creative]))
  const { agents, wereAsked } = await addressees(scope, sent, accessOf)
  if (agents.length === 0) return { dispatched: [] }

  const rule = await accessOf()
  const able = agents.filter((agent) => canAnswer(rule, agent, sent))
  const warnings = agents
    .filter((agent) => wereAsked && !able.includes(agent))
    .map(
      ({ name }) =>
        `${name} was not woken: it lacks feedback access to Creative ${sent.creative.id}.`,
    )
  const routed = await wake(scope, sent, able)
  const all = [...warnings, ...(routed.warnings ?? [])]
  return { dispatched: routed.dispatched, ...(all.length > 0 && { warnings: all }) }
}

/** Gives each agent the message, as far as the limits of its chain allow. */
export async function wake(
  scope: WriteScope,
  sent: Addressed & Partial<Cause>,
  agents: readonly StoredActor[],
): Promise<Routed> {
  const { message, audiences } = sent
  const dispatched: Dispatched[] = []
  for (const agent of agents) {
    const { cause, refusal } = await admit(scope, causeOf(sent))
    const request = {
      topic_id: message.topic_id,
      agent_id: agent.id,
      message_ids: [message.id],
      message_chars: message.length,
      audiences,
      ...cause,
    }
    if (refusal) {
      const { reason, isFirst } = refusal
      const warning = `Message ${message.id} woke no one${dispatched.length > 0 ? ' more' : ''}. ${reason}`
      if (isFirst) {
        await addTurn(scope, { ...request, reason }, 'cancelled')
        await announceEnd(scope, warning, request)
      }
      return { dispatched, warnings: [warning] }
    }
    dispatched.push({ task_id: (await enqueue(scope, request)).id, agent: agent.name })
  }
  return { dispatched }
}

/** Those mentioned; failing that, the pinned agent alone; failing that, those whose rule matches. */
async function addressees(
  { tx, actor }: WriteScope,
  { text, topic, creative, audiences, isReply }: Sent,
  accessOf: () => Promise<Access>,
): Promise<{ agents: StoredActor[]; wereAsked: boolean }> {
  const isPublic = audiences.includes(PUBLIC)
  const isOtherAgent = (one: StoredActor) =>
    one.kind === 'agent' && one.id !== actor.id && (isPublic || audiences.includes(one.id))
  const asked = (found: readonly StoredActor[]) => ({
    agents: found.filter(isOtherAgent),
    wereAsked: true,
  })

  if (text.includes('@')) {
    const access = await accessOf()
    const known = (await allActors(tx)).filter(
      (one) =>
        !isPublic || one.id === topic.primary_agent_id || isKnownAt(actor, one, access, creative),
    )
    const names = mentionedNames(
      text,
      known.map(({ name }) => name),
    )
    const mentioned = asked(names.flatMap((name) => known.find((one) => one.name === name) ?? []))
    if (mentioned.agents.length > 0) return mentioned
  }
  if (isReply) return asked([])
  if (!isPublic) return asked(await actors.get(tx, audiences))
  if (topic.primary_agent_id !== 0) return asked(await actors.get(tx, [topic.primary_agent_id]))

  const listening = (await actors.find(tx, { index: 'rule', equal: [true] })).filter(isOtherAgent)
  const matching = listening.filter((agent) => agent.always || holdsKeyword(text, agent.keywords))
  const access = matching.length > 0 ? await accessOf() : undefined
  return {
    agents: matching.filter((agent) => access && isKnownAt(actor, agent, access, creative)),
    wereAsked: false,
  }
}
