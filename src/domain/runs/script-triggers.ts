import * as z from 'zod'
import { limited } from '../access/levels.js'
import { isWithin } from '../access/place.js'
import { actors } from '../actors/actors.js'
import { defineCommand, type OutsideScope } from '../commands/command.js'
import { PleachError } from '../commands/refusal.js'
import type { Happening, WriteScope } from '../commands/scope.js'
import { type Trigger, triggerOf } from '../entities/definitions.js'
import { entities, type Entity, entityVersions, NEVER } from '../entities/entities.js'
import { nextTime } from '../schedules/cron-jobs.js'
import { foldText } from '../text/fold.js'
import { parseJson, toJson } from '../text/json.js'
import { isoTime } from '../text/words.js'
import { seeTopics } from '../topics/topics.js'
import { seeIds } from '../tree/seen.js'
import { type Run, startRun } from './runs.js'

/** A trigger, with a scope that acts as its author. */
interface Armed {
  readonly entity: Entity
  readonly trigger: Trigger
  readonly scope: WriteScope
}

/** Starts the runs of what has happened in a transaction, in that same transaction. */
export async function fireOnHappenings(scope: WriteScope): Promise<void> {
  const happenings = scope.happened.filter(
    (one) => one.kind === 'message' || one.kind === 'completed',
  )
  const events = happenings.flatMap((one) =>
    one.kind === 'message' ? ['message 0', `message ${one.topic_id}`] : ['completed'],
  )

  for (const entity of await entities.find(scope.tx, { index: 'event', equal: [events] })) {
    const armed = await arm(scope, entity)
    for (const happening of happenings) {
      const input = await inputFor(armed, happening)
      if (input)
        await fire(armed, input, happening.kind === 'message' ? happening.hops : (scope.hops ?? 0))
    }
  }
}

/** Resolves to when the next one is due. */
export async function fireDueCrons(outside: OutsideScope): Promise<number | undefined> {
  const first = { index: 'event', equal: ['cron'] } as const
  for (;;) {
    const { next, now } = await outside.read(async (scope) => ({
      next: await entities.first(scope.tx, first),
      now: scope.now,
    }))
    if (!next || next.due_at > now) return next?.due_at

    await outside.write(async (scope) => {
      for (const entity of await entities.find(scope.tx, {
        ...first,
        lte: [scope.now],
        limit: 20,
      })) {
        const armed = await arm(scope, entity)
        const { trigger } = armed
        const due_at =
          trigger.on === 'cron' ? await nextTime(scope.services, trigger, scope.now) : undefined
        await entities.update(scope.tx, [{ id: entity.id, due_at: due_at ?? NEVER }])
        if (trigger.on === 'cron')
          await fire(armed, trigger.input ?? { at: isoTime(entity.due_at) }, 0)
      }
    })
  }
}

export const hookCommand = defineCommand({
  name: 'hook_fire',
  description:
    "Start the run of a webhook. The remote door does this for a POST to the trigger's URL.",
  reach: 'local',
  input: {
    token: z.string().min(1).describe('What follows /hooks/'),
    body: z.string().describe('JSON, or any other text'),
  },
  kind: 'write',
  async run({ token, body }, scope) {
    const entity = await entities.first(scope.tx, { index: 'hook', equal: [token] })
    const run = entity && (await fire(await arm(scope, entity), parseJson(body) ?? body, 0))
    if (!run) throw new PleachError('not_found', 'No webhook has this URL.')
    return { run: run.id, status: run.status }
  },
})

async function arm(scope: WriteScope, entity: Entity): Promise<Armed> {
  const { content, author_id } = await entityVersions.getKnown(scope.tx, entity.version_id)
  return {
    entity,
    trigger: triggerOf(content),
    scope: { ...scope, actor: await actors.getKnown(scope.tx, author_id) },
  }
}

/** The input is shown to the script, so its author has to be allowed to read it too. */
async function inputFor(armed: Armed, happening: Happening): Promise<object | undefined> {
  const { trigger } = armed
  const script = await scriptOf(armed)
  if (!script) return undefined
  const author = await actors.getKnown(
    armed.scope.tx,
    (await entityVersions.getKnown(armed.scope.tx, script.version_id)).author_id,
  )
  const scope = { ...armed.scope, actor: limited(armed.scope.actor, [author]) }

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

async function scriptOf({ scope, trigger }: Armed): Promise<Entity | undefined> {
  const script = await entities.first(scope.tx, {
    index: 'name',
    equal: ['script', trigger.script],
  })
  return script?.removed ? undefined : script
}

async function fire(armed: Armed, input: unknown, hops: number): Promise<Run | undefined> {
  const script = await scriptOf(armed)
  if (!script || armed.scope.actor.access === 'no_access') return undefined

  const run = await startRun(armed.scope, {
    script,
    input: toJson(input),
    hops,
    trigger: armed.entity.name,
  })
  armed.scope.happened.push({ kind: 'run', id: run.id })
  return run
}
