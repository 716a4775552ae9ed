import { actors } from '../../access/index.js'
import { counted, shorten, type WriteScope } from '../../core/index.js'
import { leaveNotice, type Message, messages } from '../../topics/index.js'
import { continueLoop } from '../drop-triggers/drop-triggers.js'
import { addTurn, passSlot } from '../queue/queue.js'
import { type Turn, turns } from '../queue/turns.js'
import { noteOutcome } from './failures.js'

/** How often a turn is requeued after its lease has lapsed. */
const MOST_RETRIES = 3
const REASON_LENGTH = 2000

export async function completeTurn(scope: WriteScope, turn: Turn, replyId: number): Promise<void> {
  await moveOn(scope, await close(scope, turn, { state: 'done', reply_id: replyId }))
}

/** Its own message stays unanswered, with a notice. Those that it had absorbed get their turn. */
export async function failTurn(scope: WriteScope, turn: Turn, reason: string): Promise<void> {
  const ended = await close(scope, turn, {
    state: 'failed',
    reason: shorten(reason, REASON_LENGTH),
  })
  const absorbed = await messages.get(scope.tx, turn.message_ids.slice(1))
  if (absorbed.length > 0) {
    await addTurn(
      scope,
      {
        ...turn,
        message_ids: absorbed.map(({ id }) => id),
        message_chars: charsOf(absorbed),
        lapses: 0,
        restored: true,
      },
      'queued',
    )
  }

  const again =
    absorbed.length > 0 ? ` It gets ${counted(absorbed.length, 'later message')} again.` : ''
  await tell(scope, ended, `failed, so message ${turn.first_message_id} is not answered.${again}`)
  await moveOn(scope, ended)
}

export async function cancelTurn(scope: WriteScope, turn: Turn, reason: string): Promise<void> {
  const ended = await close(scope, turn, { state: 'cancelled', reason })
  await tell(scope, ended, `was cancelled, so ${named(turn.message_ids)} will not be answered.`)
  await moveOn(scope, ended)
}

/** Keeps only the messages that its agent can still be shown, with a notice of the others. */
export async function narrowTurn(
  scope: WriteScope,
  turn: Turn,
  kept: readonly Message[],
): Promise<Turn> {
  const message_ids = kept.map(({ id }) => id)
  const lost = turn.message_ids.filter((id) => !message_ids.includes(id))
  if (lost.length === 0) return turn

  const change = {
    id: turn.id,
    message_ids,
    first_message_id: message_ids[0] ?? 0,
    message_chars: charsOf(kept),
  }
  await turns.update(scope.tx, [change])
  await tell(scope, turn, `can no longer see ${named(lost)}, which will not be answered.`)
  return { ...turn, ...change }
}

export async function lapseTurn(scope: WriteScope, turn: Turn): Promise<void> {
  if (turn.lapses >= MOST_RETRIES)
    return failTurn(scope, turn, `Its lease lapsed ${turn.lapses + 1} times.`)

  await close(scope, turn, { state: 'lapsed' })
  await addTurn(scope, { ...turn, lapses: turn.lapses + 1 }, 'ready')
}

async function close(
  { tx, now }: WriteScope,
  turn: Turn,
  outcome: Partial<Pick<Turn, 'state' | 'reason' | 'reply_id'>>,
): Promise<Turn> {
  const change = { id: turn.id, ended_at: now, ...outcome }
  await turns.update(tx, [change])
  return { ...turn, ...change }
}

async function tell(scope: WriteScope, turn: Turn, what: string): Promise<void> {
  const { name } = await actors.getKnown(scope.tx, turn.agent_id)
  await leaveNotice(scope, turn, `Turn ${turn.id} of ${name} ${what} ${turn.reason}`)
}

function named(ids: readonly number[]): string {
  return `${ids.length === 1 ? 'message' : 'messages'} ${ids.join(', ')}`
}

function charsOf(rows: readonly Message[]): number {
  return rows.reduce((sum, message) => sum + message.length, 0)
}

async function moveOn(scope: WriteScope, ended: Turn): Promise<void> {
  scope.happened.push({ kind: 'turn_ended', id: ended.topic_id })
  if (ended.state !== 'cancelled') await noteOutcome(scope, ended)
  await continueLoop(scope, ended, await passSlot(scope, ended.topic_id))
}
