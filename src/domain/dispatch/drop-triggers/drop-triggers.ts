import { actors, loadAccessOf } from '../../access/index.js'
import {
  boolean,
  byId,
  causeOf,
  counted,
  defineTable,
  integer,
  present,
  quoted,
  type RowOf,
  text,
  unique,
  type WriteScope,
} from '../../core/index.js'
import {
  addMessages,
  addTopic,
  canAnswer,
  freeName,
  leaveNotice,
  newTopic,
  PUBLIC,
  topics,
} from '../../topics/index.js'
import {
  type Creative,
  creatives,
  isFinished,
  isLink,
  isWaiting,
  loadArchivers,
  type WorkingSet,
} from '../../tree/index.js'
import { isCutOff } from '../queue/chains.js'
import { wake } from '../queue/routing.js'
import { isOverdue, OFFER_MS, OPEN_STATES, slotHolder, type Turn, turns } from '../queue/turns.js'

/** By the id of the Creative under which things are dropped. */
export const dropTriggers = defineTable('drop_triggers', {
  columns: { agent_id: integer, prompt: text, max_rounds: integer, created_by: integer },
})

/** By the id of its topic, for as long as it runs. */
export const loops = defineTable('trigger_loops', {
  columns: {
    trigger_id: integer,
    creative_id: integer,
    round: integer,
    hops: integer,
    chain: text,
    /** While its next round waits for other turns: when to see whether anybody takes them. */
    resume_at: integer,
    /** Its next round waits for its Creative's blockers, hold or questions. */
    waits: boolean,
    /** Its agent's question has an answer, of which the next round tells. */
    answered: boolean,
  },
  indexes: { trigger: ['trigger_id'], creative: ['creative_id'], resume: ['resume_at'] },
})

export type Loop = RowOf<typeof loops>

/**
 * Starts a loop for each open Creative that a saved change has put directly under a Drop Trigger.
 */
export async function fireDropTriggers(scope: WriteScope, set: WorkingSet): Promise<void> {
  const { tx, now } = scope
  const isDropped = (row: Creative) =>
    set.before(row)?.parent_id !== row.parent_id &&
    set.has(row.parent_id) &&
    set.before(set.get(row.parent_id))
  const dropped = set.all().filter((row) => isDropped(row) && !isFinished(row) && !isLink(row))
  const fired = byId(await dropTriggers.get(tx, unique(dropped.map((row) => row.parent_id))))
  if (fired.size === 0) return

  const archiverOf = await loadArchivers(tx, dropped)
  for (const creative of dropped) {
    const trigger = fired.get(creative.parent_id)
    if (!trigger || archiverOf(creative)) continue

    // Dropped back while a turn of its last loop was still open, it gets no second one.
    const running = await loops.find(tx, { index: 'creative', equal: [creative.id] })
    if (running.some((loop) => loop.trigger_id === trigger.id)) continue

    // The first that is refused gets its topic, to hold the notice.
    if (await isCutOff(tx, causeOf(scope))) return

    const name = await freeName(tx, creative.id, 1, (number) =>
      number === 1 ? 'Drop Trigger' : `Drop Trigger ${number}`,
    )
    const topic = await addTopic(tx, {
      ...newTopic(creative.id, name, now),
      primary_agent_id: trigger.agent_id,
    })
    const loop = {
      id: topic.id,
      trigger_id: trigger.id,
      creative_id: creative.id,
      round: 0,
      resume_at: 0,
      waits: false,
      answered: false,
      hops: scope.hops ?? 0,
      chain: scope.chain || scope.services.random.token(),
    }
    await nextRound(scope, await loops.insertOne(tx, loop))
  }
}

/** For a topic in which a turn has just ended. `hasMore` says that others are open there. */
export async function continueLoop(
  scope: WriteScope,
  ended: Turn,
  hasMore: boolean,
): Promise<void> {
  const loop = await loops.getOne(scope.tx, ended.topic_id)
  if (!loop) return
  if (ended.state === 'cancelled' && !hasMore) return endLoop(scope, loop, 'its turn was cancelled')

  // Another agent that was called in cannot give up for it.
  const { agent_id } = await dropTriggers.getKnown(scope.tx, loop.trigger_id)
  const gaveUp = ended.state === 'failed' && ended.agent_id === agent_id
  if (gaveUp) await endLoop(scope, loop, 'the agent gave up')
  else if (!hasMore) await nextRound(scope, loop)
  else if (ended.state !== 'cancelled')
    await loops.update(scope.tx, [{ id: loop.id, resume_at: scope.now + OFFER_MS }])
}

/** For a loop whose `resume_at` has come. Its next round does not wait for a turn that nobody takes. */
export async function resumeLoop(scope: WriteScope, loop: Loop): Promise<void> {
  const { tx, now } = scope
  const { agent_id } = await dropTriggers.getKnown(tx, loop.trigger_id)
  const own = await turns.first(tx, { index: 'waiting', equal: [loop.id, agent_id, OPEN_STATES] })
  const holder = await slotHolder(tx, loop.id)
  const waitsOn = !own && holder !== undefined && !isOverdue(holder, now)

  await loops.update(tx, [{ id: loop.id, resume_at: waitsOn ? now + OFFER_MS : 0 }])
  if (!own && !waitsOn) await nextRound(scope, loop)
}

/** Takes up the loops that waited for these Creatives. Each sees for itself whether it may go on. */
export async function resumeLoops(
  scope: WriteScope,
  creativeIds: readonly number[],
): Promise<void> {
  const found = await loops.find(scope.tx, { index: 'creative', equal: [unique(creativeIds)] })
  for (const loop of found.filter(({ waits }) => waits)) {
    await loops.update(scope.tx, [{ id: loop.id, waits: false }])
    await resumeLoop(scope, { ...loop, waits: false })
  }
}

/** Whether the agent has a round to come at the Creative. That round then tells it of an answer. */
export async function passAnswerToLoop(
  { tx }: WriteScope,
  creativeId: number,
  agentId: number,
): Promise<boolean> {
  for (const loop of await loops.find(tx, { index: 'creative', equal: [creativeId] })) {
    const { agent_id, max_rounds } = await dropTriggers.getKnown(tx, loop.trigger_id)
    if (agent_id !== agentId || loop.round >= max_rounds) continue

    await loops.update(tx, [{ id: loop.id, answered: true }])
    return true
  }
  return false
}

export async function endLoop(scope: WriteScope, loop: Loop, why: string): Promise<void> {
  await loops.delete(scope.tx, [loop])
  await leaveNotice(
    scope,
    { topic_id: loop.id },
    `The Drop Trigger loop ended after ${counted(loop.round, 'round')}: ${why}.`,
  )
}

async function nextRound(scope: WriteScope, loop: Loop): Promise<void> {
  const { tx, now } = scope
  const trigger = await dropTriggers.getKnown(tx, loop.trigger_id)
  const creative = await creatives.getKnown(tx, loop.creative_id)
  const topic = await topics.getKnown(tx, loop.id)
  const agent = await actors.getKnown(tx, trigger.agent_id)
  const author = await actors.getKnown(tx, trigger.created_by)
  const access = await loadAccessOf(tx, [creative], [agent, author])
  const archiverOf = await loadArchivers(tx, [creative])

  const why = [
    isFinished(creative) &&
      `Creative ${creative.id} is ${creative.progress === 1 ? 'done' : 'put away'}`,
    creative.parent_id !== trigger.id && `Creative ${creative.id} was moved away`,
    archiverOf(creative) !== undefined && `Creative ${creative.id} is put away`,
    topic.archived && 'the topic was archived',
    loop.round >= trigger.max_rounds && 'the rounds ran out',
    !canAnswer(access, agent, { topic, creative }) && `${agent.name} lacks feedback access here`,
    !access.allows(author, creative, 'feedback') &&
      `${author.name}, who set the Drop Trigger, lacks feedback access here`,
  ].find((reason) => reason !== false)
  if (why !== undefined) return endLoop(scope, loop, why)
  if (isWaiting(creative)) return pauseLoop(scope, loop)

  const round = loop.round + 1
  const lead = `Round ${round} of ${trigger.max_rounds}: Creative ${creative.id}, ${quoted(creative.title, 200)}, is ${round === 1 ? 'yours to do' : 'not done yet'}.`
  const close = 'You are asked again until it is done. To give up, end your turn with an error.'
  const news = loop.answered && `Your question has its answer. Read it in topic ${creative.id}.`
  const content = [lead, trigger.prompt, news, close].filter(Boolean).join('\n\n')
  const [message] = await addMessages(tx, [
    { topic_id: topic.id, author_id: author.id, content, created_at: now, audiences: [PUBLIC] },
  ])

  const { dispatched } = await wake(
    scope,
    { message: present(message, 'prompt'), audiences: [PUBLIC], ...causeOf(loop) },
    [agent],
  )
  if (dispatched.length > 0)
    await loops.update(tx, [{ id: loop.id, round, waits: false, answered: false }])
  else if (loop.round === 0) await loops.delete(tx, [loop])
  else await endLoop(scope, loop, 'its chain reached the total limit')
}

async function pauseLoop(scope: WriteScope, loop: Loop): Promise<void> {
  if (loop.waits) return

  await loops.update(scope.tx, [{ id: loop.id, waits: true }])
  await leaveNotice(
    scope,
    { topic_id: loop.id },
    `The Drop Trigger loop waits while Creative ${loop.creative_id} is blocked, on hold or waiting for an answer. That uses no round.`,
  )
}
