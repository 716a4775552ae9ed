import {
  type Access,
  actors,
  isDeactivated,
  isKnownAt,
  loadAccessOf,
  type StoredActor,
} from '../../access/index.js'
import { type Cause, causeOf, type WriteScope } from '../../core/index.js'
import {
  addMentions,
  type Addressed,
  canAnswer,
  PUBLIC,
  type SeenTopic,
} from '../../topics/index.js'
import { holdsKeyword, mentionsIn, namedBy } from './addressing.js'
import { admit, announceEnd } from './chains.js'
import { mentionable } from './mentionable.js'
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

const WITH_A_RULE = { index: 'rule', equal: [true] } as const

const NO_SUCH_NAME =
  'Nobody was woken: no one here has the name after the first @. Check the name, or add that agent and post again.'

/** What `route` will read for a message that names nobody. */
export function prefetchListeners({ tx }: WriteScope, { topic }: SeenTopic): void {
  const pinned = { index: 'id', equal: [topic.primary_agent_id] } as const
  actors.prefetch(tx, topic.primary_agent_id === 0 ? WITH_A_RULE : pinned)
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

  const accessOf = accessLoader(scope, sent)
  const { named, opensWithStranger } = await mentionedIn(scope, sent, accessOf)
  await addMentions(scope.tx, sent.message, await peopleToTell(scope, sent, named, accessOf))

  const mentioned = named.filter((one) => one.kind === 'agent' && one.id !== scope.actor.id)
  const { agents, wereAsked } = await addressees(scope, sent, mentioned, accessOf)
  if (agents.length + mentioned.length === 0)
    return { dispatched: [], ...(opensWithStranger && { warnings: [NO_SUCH_NAME] }) }

  const rule = await accessOf(agents)
  const able = agents.filter((agent) => canAnswer(rule, agent, sent))
  const warnings = agents
    .filter((agent) => wereAsked && !able.includes(agent))
    .map((agent) =>
      isDeactivated(agent)
        ? `${agent.name} was not woken: it is deactivated.`
        : `${agent.name} was not woken: it lacks feedback access to Creative ${sent.creative.id}.`,
    )
  const leftOut = mentioned
    .filter((agent) => !isSentTo(agent, sent))
    .map(({ name }) => `${name} was not woken: the message is private, and not to it.`)
  const routed = await wake(scope, sent, able)
  const all = [...warnings, ...leftOut, ...(routed.warnings ?? [])]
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

type AccessOf = (some: readonly StoredActor[]) => Promise<Access>

/** Routing narrows its candidates step by step, so its first look-up usually serves the next. */
function accessLoader({ tx }: WriteScope, { creative }: Sent): AccessOf {
  let last: { readonly some: ReadonlySet<StoredActor>; readonly access: Access } | undefined
  return async (some) => {
    if (!last || !some.every((one) => last?.some.has(one)))
      last = { some: new Set(some), access: await loadAccessOf(tx, [creative], some) }
    return last.access
  }
}

function isSentTo({ id }: StoredActor, { audiences }: Addressed): boolean {
  return audiences.includes(PUBLIC) || audiences.includes(id)
}

/** The ids of the people who are named in a text, and see its message. */
export async function mentionedPeople(scope: WriteScope, sent: Sent): Promise<number[]> {
  const accessOf = accessLoader(scope, sent)
  const { named } = await mentionedIn(scope, sent, accessOf)
  return peopleToTell(scope, sent, named, accessOf)
}

/** Not the author, unless a script wrote in their name. */
async function peopleToTell(
  { actor, hops }: WriteScope,
  sent: Sent,
  named: readonly StoredActor[],
  accessOf: AccessOf,
): Promise<number[]> {
  const people = named.filter(
    (one) =>
      one.kind === 'person' &&
      !isDeactivated(one) &&
      isSentTo(one, sent) &&
      (one.id !== actor.id || Boolean(hops)),
  )
  if (people.length === 0) return []

  const access = await accessOf(people)
  return people.filter((one) => access.allows(one, sent.creative, 'read')).map(({ id }) => id)
}

/** Only an opening @ is surely meant as a name, and not as `@types/node`. */
async function mentionedIn(
  { tx, actor }: WriteScope,
  { text, topic, creative, audiences }: Sent,
  accessOf: AccessOf,
): Promise<{ named: StoredActor[]; opensWithStranger: boolean }> {
  const mentions = mentionsIn(text)
  const opening = text.startsWith('@') ? mentions.slice(0, 1) : []
  const candidates = await mentionable(tx, mentions)
  if (opening.length === 0 && candidates.length === 0)
    return { named: [], opensWithStranger: false }

  const access = await accessOf(candidates)
  const known = candidates.filter(
    (one) =>
      audiences.includes(one.id) ||
      one.id === topic.primary_agent_id ||
      isKnownAt(actor, one, access, creative),
  )
  return {
    named: namedBy(mentions, known),
    opensWithStranger: namedBy(opening, known).length < opening.length,
  }
}

/** Those mentioned; failing that, the pinned agent alone; failing that, those whose rule matches. */
async function addressees(
  { tx, actor }: WriteScope,
  sent: Sent,
  mentioned: readonly StoredActor[],
  accessOf: AccessOf,
): Promise<{ agents: StoredActor[]; wereAsked: boolean }> {
  const { text, topic, creative, audiences, isReply } = sent
  const isPublic = audiences.includes(PUBLIC)
  const isOtherAgent = (one: StoredActor) =>
    one.kind === 'agent' && one.id !== actor.id && isSentTo(one, sent)
  const asked = (found: readonly StoredActor[]) => ({
    agents: found.filter(isOtherAgent),
    wereAsked: true,
  })

  if (mentioned.some(isOtherAgent)) return asked(mentioned)
  if (isReply) return asked([])
  if (!isPublic) return asked(await actors.get(tx, audiences))
  if (topic.primary_agent_id !== 0) return asked(await actors.get(tx, [topic.primary_agent_id]))

  const listening = (await actors.find(tx, WITH_A_RULE)).filter(isOtherAgent)
  const matching = listening.filter((agent) => agent.always || holdsKeyword(text, agent.keywords))
  const access = matching.length > 0 ? await accessOf(matching) : undefined
  return {
    agents: matching.filter((agent) => access && isKnownAt(actor, agent, access, creative)),
    wereAsked: false,
  }
}
