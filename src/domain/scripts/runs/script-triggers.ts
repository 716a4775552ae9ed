import * as z from 'zod'
import { PleachError, type Reader } from '../../../ports/index.js'
import { actors, isWithin, limited } from '../../access/index.js'
import {
  type Actor,
  byId,
  causeOf,
  defineCommand,
  foldText,
  type Happening,
  isoTime,
  LIMITS,
  NO_CAUSE,
  type OutsideScope,
  parseJson,
  toJson,
  type WriteScope,
} from '../../core/index.js'
import {
  admit,
  announceEnd,
  nextTime,
  putBack,
  RETRY_MS,
  type Scheduled,
} from '../../dispatch/index.js'
import { seeTopics } from '../../topics/index.js'
import { seeIds } from '../../tree/index.js'
import { readTrigger, type Trigger } from '../definitions/definitions.js'
import { entities, type Entity, entityVersions, NEVER } from '../definitions/entities.js'
import { refuseDamaged } from '../definitions/versions.js'
import { runs } from './run-table.js'
import { type Run, type Start, startRun } from './runs.js'

/** How many runs of its script are searched for a trigger's last one. */
const RECENT_RUNS = 20

/** A trigger, with a scope that acts as its author. */
interface Armed {
  readonly entity: Entity
  readonly trigger: Trigger
  readonly scope: WriteScope
  /** Missing if it was removed, or is damaged. */
  readonly script?: { readonly entity: Entity; readonly author: Actor }
}

type Heard = Extract<Happening, { kind: 'message' | 'completed' | 'run' }>

/** Starts the runs of what has happened in a transaction, in that same transaction. */
export async function fireOnHappenings(scope: WriteScope): Promise<void> {
  const happenings = scope.happened.filter(
    (one): one is Heard => one.kind === 'message' || one.kind === 'completed',
  )
  const events = happenings.flatMap((one) =>
    one.kind === 'message' ? ['message 0', `message ${one.topic_id}`] : ['completed'],
  )

  for (const entity of await entities.find(scope.tx, { index: 'event', equal: [events] })) {
    const armed = await arm(scope, entity)
    if (!armed) continue

    for (const happening of happenings) {
      const input = await inputFor(armed, happening)
      if (input) await fireInChain(armed, input, happening)
    }
  }
}

async function fireInChain(armed: Armed, input: object, happening: Heard): Promise<void> {
  const { cause, refusal } = await admit(armed.scope, causeOf(happening))
  if (refusal && !refusal.isFirst) return

  const run = await fire(armed, input, { cause, error: refusal?.reason })
  if (!run || !refusal) return
  // A Creative's id is that of its Main topic.
  const [what, topic_id] =
    happening.kind === 'message'
      ? [`Message ${happening.id}`, happening.topic_id]
      : [`Completing Creative ${happening.id}`, happening.id]
  await announceEnd(armed.scope, `${what} did not start a script. ${refusal.reason}`, { topic_id })
}

/** Each call of a webhook or cron trigger begins a chain, so only its backlog stops a flood. */
async function fireAfresh(armed: Armed, input: unknown): Promise<Run | undefined> {
  const { scope, entity } = armed
  const { max } = LIMITS.backlog
  const going = await runs.count(scope.tx, { index: 'trigger', equal: [entity.name, 'running'] })
  const { cause } = await admit(scope, NO_CAUSE)
  const error = going < max ? undefined : `Its trigger already has ${max} unfinished runs.`
  return fire(armed, input, { cause, error })
}

export async function cronsAfter(reader: Reader, after: number): Promise<Scheduled[]> {
  const triggers = await entities.find(reader, { index: 'event', equal: ['cron'], gt: [after] })
  const versions = byId(
    await entityVersions.get(
      reader,
      triggers.map(({ version_id }) => version_id),
    ),
  )

  return triggers.flatMap(({ id, version_id, due_at }): Scheduled[] => {
    const schedule = readTrigger(versions.get(version_id)?.content ?? '')
    const moveTo: Scheduled['moveTo'] = async (tx, time) => {
      if ((await entities.getOne(tx, id))?.due_at === due_at)
        await entities.update(tx, [{ id, due_at: time }])
    }
    return schedule?.on === 'cron' ? [{ schedule, dueAt: due_at, moveTo }] : []
  })
}

/** Resolves to when the next one is due. */
export async function fireDueCrons(outside: OutsideScope): Promise<number | undefined> {
  for (;;) {
    const { next, now } = await outside.read(async (scope) => ({
      next: await nextCron(scope.tx),
      now: scope.now,
    }))
    if (!next || next.due_at > now) return next?.due_at

    const ifDue = (body: (scope: WriteScope, entity: Entity) => Promise<void>) =>
      outside.write(async (scope) => {
        const entity = await entities.getOne(scope.tx, next.id)
        if (entity && entity.due_at <= scope.now) await body(scope, entity)
      })
    // One that fails stops no other. If the fault is the store's, the second write fails too.
    await ifDue(fireCron).catch((error: unknown) => {
      outside.services.onFault?.(error)
      return ifDue(retryLater)
    })
  }
}

export function nextCron(tx: Reader): Promise<Entity | undefined> {
  return entities.first(tx, { index: 'event', equal: ['cron'] })
}

function retryLater({ tx, now }: WriteScope, { id }: Entity): Promise<void> {
  return entities.update(tx, [{ id, due_at: now + RETRY_MS }])
}

/** When it last started a run, or else was applied. */
async function lastFiredAt({ scope: { tx }, entity, trigger }: Armed): Promise<number> {
  const newest = { descending: true, limit: RECENT_RUNS }
  const recent = await runs.find(tx, { index: 'script', equal: [trigger.script], ...newest })
  const last = recent.find((run) => run.trigger === entity.name)
  return (last ?? (await entityVersions.getKnown(tx, entity.version_id))).created_at
}

async function fireCron(scope: WriteScope, entity: Entity): Promise<void> {
  const { tx, services, now } = scope
  const armed = await arm(scope, entity)
  if (armed?.trigger.on !== 'cron') return retryLater(scope, entity)

  const times = { dueAt: entity.due_at, lastAt: await lastFiredAt(armed) }
  const later = await putBack(services, armed.trigger, times, now)
  if (later !== undefined) return entities.update(tx, [{ id: entity.id, due_at: later }])

  const due_at = (await nextTime(services, armed.trigger, now)) ?? NEVER
  await entities.update(tx, [{ id: entity.id, due_at }])
  await fireAfresh(armed, armed.trigger.input ?? { at: isoTime(entity.due_at) })
}

export const hookCommand = defineCommand({
  name: 'hook_fire',
  description: "Start the run of a webhook. The server does this for a POST to the trigger's URL.",
  reach: 'local',
  secrets: ['token'],
  input: () => ({
    token: z.string().min(1).describe('What follows /hooks/'),
    body: z.string().describe('JSON, or any other text'),
  }),
  kind: 'write',
  async run({ token, body }, scope) {
    const entity = await entities.first(scope.tx, { index: 'hook', equal: [token] })
    const armed = entity && ((await arm(scope, entity)) ?? refuseDamaged(entity.version_id))
    const run = armed && (await fireAfresh(armed, parseJson(body) ?? body))
    if (!run) throw new PleachError('not_found', 'No webhook has this URL.')
    return { run: run.id, status: run.status }
  },
})

/** Nothing for a damaged trigger, which must not stop the posts and ticks that it only listens to. */
async function arm(scope: WriteScope, entity: Entity): Promise<Armed | undefined> {
  const { tx } = scope
  const version = await entityVersions.getOne(tx, entity.version_id)
  const trigger = version && readTrigger(version.content)
  const actor = version && (await actors.getOne(tx, version.author_id))
  if (!trigger || !actor) return undefined
  return { entity, trigger, scope: { ...scope, actor }, script: await scriptOf(tx, trigger) }
}

async function scriptOf(tx: Reader, trigger: Trigger): Promise<Armed['script']> {
  const entity = await entities.first(tx, { index: 'name', equal: ['script', trigger.script] })
  if (!entity || entity.removed) return undefined

  const version = await entityVersions.getOne(tx, entity.version_id)
  const author = version && (await actors.getOne(tx, version.author_id))
  return author && { entity, author }
}

/** The input is shown to the script, so its author has to be allowed to read it too. */
async function inputFor(armed: Armed, happening: Happening): Promise<object | undefined> {
  const { trigger, script } = armed
  if (!script) return undefined
  const scope = { ...armed.scope, actor: limited(armed.scope.actor, [script.author]) }

  if (trigger.on === 'message' && happening.kind === 'message') {
    const { id, topic_id, author: from, content } = happening
    const isWanted =
      (trigger.topic_id ?? topic_id) === topic_id &&
      foldText(content).includes(foldText(trigger.contains ?? ''))
    const seen = isWanted ? (await seeTopics(scope, [topic_id])).get(topic_id) : undefined
    return seen && { id, topic_id, creative_id: seen.creative.id, author: from, content }
  }
  if (trigger.on !== 'completed' || happening.kind !== 'completed') return undefined

  const seen = await seeIds(scope, [happening.id, trigger.under ?? happening.id])
  const [done, top] = [seen.get(happening.id), seen.get(trigger.under ?? happening.id)]
  return done && top && isWithin(done.node, top.content)
    ? { id: done.node.id, title: done.content.title, parent_id: done.parentId }
    : undefined
}

async function fire(
  armed: Armed,
  input: unknown,
  verdict: Pick<Start, 'cause' | 'error'>,
): Promise<Run | undefined> {
  const script = armed.script?.entity
  if (!script || armed.scope.actor.access === 'no_access') return undefined

  const run = await startRun(armed.scope, {
    script,
    input: toJson(input),
    ...verdict,
    trigger: armed.entity.name,
  })
  armed.scope.happened.push({ kind: 'run', id: run.id })
  return run
}
