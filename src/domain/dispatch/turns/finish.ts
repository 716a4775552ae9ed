import { type NextStep, PleachError } from '../../../ports/index.js'
import {
  causedBy,
  defineCommand,
  field,
  isoTime,
  present,
  type Scope,
  step,
} from '../../core/index.js'
import { addMessages, loadRecipients, type Recipients } from '../../topics/index.js'
import { route, type Routed } from '../queue/routing.js'
import { type Turn, turns } from '../queue/turns.js'
import { completeTurn, failTurn } from './endings.js'
import { answerableTopic } from './next.js'

export interface Finished extends Routed, Recipients {
  readonly success: true
  readonly task_id: number
  readonly topic_id: number
  readonly status: 'done' | 'failed'
  readonly reply_id?: number
  readonly next: readonly NextStep[]
}

export const finishTurn = defineCommand({
  name: 'task_finish',
  description:
    'End your turn with a reply, which is posted in the topic, or with an error, which leaves a ' +
    'notice. A reply wakes only the agents that it @mentions.',
  group: 'tasks',
  input: () => ({
    task_id: field.id("The turn's id, from task_next"),
    reply: field.longText('Your answer, in Markdown').optional(),
    error: field.longText('Or why you give up').optional(),
  }),
  kind: 'write',
  async run({ task_id, reply, error }, scope): Promise<Finished> {
    if ((reply === undefined) === (error === undefined))
      throw new PleachError('invalid', 'task_finish needs either reply or error, and not both.')
    const turn = await requireHeld(scope, task_id)
    const { topic_id, audiences } = turn
    const answer = {
      success: true,
      task_id,
      topic_id,
      next: [step('Take the next', 'task_next')],
    } as const

    const seen = await answerableTopic(scope, turn)
    if (reply === undefined || typeof seen === 'string') {
      const lost = typeof seen === 'string' ? `Its reply could not be posted. ${seen}` : ''
      // Without access, not even the words of an error may get into the topic.
      await failTurn(scope, turn, lost || (error ?? ''))
      return {
        ...answer,
        status: 'failed',
        dispatched: [],
        ...(reply !== undefined && { warnings: [`Turn ${task_id} failed. ${lost}`] }),
      }
    }

    const draft = {
      topic_id,
      author_id: scope.actor.id,
      content: reply,
      created_at: scope.now,
      audiences,
    }
    const message = present((await addMessages(scope.tx, [draft]))[0], 'reply')
    const routed = await route(scope, {
      ...seen,
      message,
      audiences,
      text: reply,
      ...causedBy(turn),
      isReply: true,
    })
    await completeTurn(scope, turn, message.id)

    const recipientsOf = await loadRecipients(scope.tx, [message])
    return { ...answer, status: 'done', reply_id: message.id, ...recipientsOf(message), ...routed }
  },
  render: ({ task_id, status }) => `Turn ${task_id}: ${status}.`,
})

export const heartbeat = defineCommand({
  name: 'task_heartbeat',
  description:
    'Renew the lease of a turn that you hold. It is refused once the turn has been cancelled or has lapsed, and then you should stop.',
  group: 'tasks',
  reach: 'unlisted',
  routine: true,
  input: () => ({ task_id: field.id("The turn's id, from task_next") }),
  kind: 'write',
  async run({ task_id }, scope) {
    const lease_until = scope.now + (await requireHeld(scope, task_id)).lease_ms
    await turns.update(scope.tx, [{ id: task_id, lease_until }])
    return { success: true, task_id, lease_expires_at: isoTime(lease_until) }
  },
  render: ({ task_id, lease_expires_at }) => `Turn ${task_id} is yours until ${lease_expires_at}.`,
})

async function requireHeld({ tx, actor, now }: Scope, id: number): Promise<Turn> {
  const turn = await turns.getOne(tx, id)
  if (turn?.agent_id !== actor.id)
    throw new PleachError(
      'not_found',
      `You have no turn ${id}. Use the task_id that task_next gave you.`,
    )
  if (turn.state === 'running' && turn.lease_until > now) return turn

  const status = turn.state === 'running' ? 'lapsed' : turn.state
  throw new PleachError(
    'conflict',
    `You do not hold turn ${id}: it is ${status}. Nothing was posted.`,
    {
      details: { status },
      next: [step('Take the next', 'task_next')],
    },
  )
}
