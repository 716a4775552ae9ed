import * as z from 'zod'
import { type NextStep, PleachError } from '../../../ports/index.js'
import {
  byteLength,
  charsWithin,
  defineCommand,
  field,
  type Scope,
  step,
  toJson,
  unique,
  type WriteScope,
} from '../../core/index.js'
import { messages, requireOpenTopic, type SeenTopic, seeTopics } from '../../topics/index.js'
import { cronJobs } from '../cron/cron-jobs.js'
import { findStandstill, getMoving } from '../queue/passing-over.js'
import { type Turn, turns } from '../queue/turns.js'
import { cancelTurn, narrowTurn } from './endings.js'
import { buildTurn, type HandedTurn, turnText } from './hand-over.js'

export interface NoTurn {
  readonly task_id: null
  readonly next: readonly NextStep[]
}

export const nextTurn = defineCommand({
  name: 'task_next',
  description:
    'Take your next turn: messages in a topic that wait for your answer, and those ' +
    'around them. End it with task_finish. If the lease runs out, the turn goes back to the ' +
    'queue; task_heartbeat renews it. With nothing to do, task_id is null.',
  group: 'tasks',
  routine: true,
  input: () => ({
    wait: field.wait('Seconds to wait for one').optional(),
    lease: z.number().min(1).max(86_400).default(600).describe('Seconds that it is yours'),
    max_chars: field.maxChars(),
  }),
  kind: 'outside',
  readOnly: false,
  abortable: true,
  countsBytes: true,
  async run({ wait = 0, lease, max_chars }, outside): Promise<HandedTurn | NoTurn> {
    await outside.read(async (scope) => requireAgent(scope))
    const tables = [turns.schema.name, cronJobs.schema.name]
    const turn = await outside.waitFor({ tables, seconds: wait, pollMs: 1000 }, async () => {
      if (outside.options.signal?.aborted) return undefined
      await outside.tick?.()
      if (outside.options.signal?.aborted || !(await outside.read(hasWork))) return undefined
      return outside.write((scope) => take(scope, Math.round(lease * 1000), max_chars))
    })
    return (
      turn ?? {
        task_id: null,
        next: [step('No message waits for you. See the open tasks in the plan', 'creative_ready')],
      }
    )
  },
  render: (answer) => (answer.task_id === null ? 'No turn is waiting.' : turnText(answer)),
})

/** A topic in which the agent may still post, or why it may not. */
export function answerableTopic(scope: Scope, turn: Turn): Promise<SeenTopic | string> {
  return requireOpenTopic(scope, turn.topic_id).catch((error: unknown) => {
    if (!(error instanceof PleachError)) throw error
    return error.code === 'conflict' ? error.message : 'It no longer has feedback access here.'
  })
}

function requireAgent({ actor }: Scope): void {
  if (actor.kind === 'agent') return
  throw new PleachError(
    'forbidden',
    `Only agents take turns, and ${actor.name} is a person. Make the call as an agent.`,
  )
}

function firstReady({ tx, actor }: Scope): Promise<Turn | undefined> {
  return turns.first(tx, { index: 'agent', equal: [actor.id, 'ready'] })
}

async function hasWork(scope: Scope): Promise<boolean> {
  return ((await firstReady(scope)) ?? (await findStandstill(scope))) !== undefined
}

async function take(
  scope: WriteScope,
  leaseMs: number,
  maxChars: number,
): Promise<HandedTurn | undefined> {
  const { tx, now } = scope
  if (!(await firstReady(scope))) await getMoving(scope)

  for (let turn = await firstReady(scope); turn; turn = await firstReady(scope)) {
    const [seen, rows] = await Promise.all([
      answerableTopic(scope, turn),
      messages.get(tx, turn.message_ids),
    ])
    // A message may have been moved since, to a topic that then went out of the agent's sight.
    const homes = await seeTopics(scope, unique(rows.map((message) => message.topic_id)))
    const causes = rows.filter((message) => homes.has(message.topic_id))
    if (typeof seen === 'string' || causes.length === 0) {
      await cancelTurn(
        scope,
        turn,
        typeof seen === 'string' ? seen : 'What it was to answer is gone.',
      )
      continue
    }

    const lease = {
      id: turn.id,
      state: 'running',
      started_at: now,
      lease_ms: leaseMs,
      lease_until: now + leaseMs,
    } as const
    const narrowed = await narrowTurn(scope, turn, causes)
    await turns.update(tx, [lease])
    return withinBytes(scope, maxChars, (most) =>
      buildTurn(scope, { ...narrowed, ...lease }, seen, causes, most),
    )
  }
  return undefined
}

/** In a script that takes several bytes a character, the turn is built again with fewer. */
async function withinBytes(
  { maxBytes }: Scope,
  maxChars: number,
  build: (maxChars: number) => Promise<HandedTurn>,
): Promise<HandedTurn> {
  const turn = await build(maxChars)
  if (maxBytes === undefined || byteLength(toJson(turn)) <= maxBytes) return turn

  return build(charsWithin(maxChars, maxBytes)).catch((error: unknown) => {
    if (!(error instanceof PleachError) || error.min_chars === undefined) throw error
    return build(error.min_chars)
  })
}
