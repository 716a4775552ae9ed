import type { NextStep } from '../../../ports/index.js'
import { ancestorIds } from '../../access/index.js'
import {
  budgetTooSmall,
  isoTime,
  longestFit,
  quoted,
  type Scope,
  shorten,
  step,
  toJson,
} from '../../core/index.js'
import {
  address,
  type Message,
  messageEntry,
  type MessageRow,
  messageRows,
  newestOf,
  type PageMessage,
  PUBLIC,
  renderMessage,
  type SeenTopic,
  WHOLE,
} from '../../topics/index.js'
import { seeIds } from '../../tree/index.js'
import type { Turn } from '../queue/turns.js'

const RECENT = 20
const TITLE_LENGTH = 80

/** The least room that a clipped message gets. */
const LEAST_CONTENT = 100

/** What an agent is told for one turn. */
export interface HandedTurn {
  readonly task_id: number
  readonly topic_id: number
  readonly topic_name: string
  readonly creative_id: number
  /** From the highest ancestor that the agent may read, down to the Creative. */
  readonly path: readonly { readonly id: number; readonly title: string }[]
  /** What to answer, oldest first. One that is too long for the budget is clipped. */
  readonly messages: readonly PageMessage[]
  /** The latest other messages, oldest first, as far as the budget goes. */
  readonly recent: readonly PageMessage[]
  readonly attempt: number
  readonly lease_expires_at: string
  readonly next: readonly NextStep[]
}

/** The scope is the agent's own, so nothing gets in that it may not read. */
export async function buildTurn(
  scope: Scope,
  turn: Turn,
  { topic, creative }: SeenTopic,
  causes: readonly Message[],
  maxChars: number,
): Promise<HandedTurn> {
  const [ancestors, rows, latest] = await Promise.all([
    seeIds(scope, ancestorIds(creative)),
    messageRows(scope, causes, Infinity),
    recentOf(scope, turn),
  ])
  const path = [
    ...ancestorIds(creative).flatMap((id) => ancestors.get(id)?.content ?? []),
    creative,
  ]
  const frame: HandedTurn = {
    task_id: turn.id,
    topic_id: topic.id,
    topic_name: topic.name,
    creative_id: creative.id,
    path: path.map(({ id, title }) => ({ id, title: shorten(title, TITLE_LENGTH) })),
    messages: [],
    recent: [],
    attempt: turn.lapses + 1,
    lease_expires_at: isoTime(turn.lease_until),
    next: [
      step(
        turn.audiences.includes(PUBLIC)
          ? 'Reply, which ends your turn'
          : 'Reply, in private to the same parties, which ends your turn',
        'task_finish',
        { task_id: turn.id, reply: '…' },
      ),
      step('Read more, or the rest of a clipped message', 'topic_messages', {
        topic_ids: String(topic.id),
      }),
    ],
  }

  let room = maxChars - 1 - toJson(frame).length
  const least = rows.reduce((sum, row) => sum + leastCost(row), 0)
  if (least > room) throw budgetTooSmall(maxChars + least - room)

  let reserved = least
  const messages = rows.map((row) => {
    reserved -= leastCost(row)
    const entry = clipped(row, room - reserved)
    room -= costOf(entry)
    return entry
  })

  const others = await messageRows(scope, latest, room)
  const recent: PageMessage[] = []
  for (const row of others) {
    if (row.text.length < row.length) break
    const entry = messageEntry(row, WHOLE, row.text)
    room -= costOf(entry)
    if (room < 0) break
    recent.unshift(entry)
  }
  return { ...frame, messages, recent }
}

/** What goes to a program's standard input. */
export function turnText({
  task_id,
  topic_id,
  topic_name,
  path,
  messages,
  recent,
}: HandedTurn): string {
  const place = path.map(({ id, title }) => `[${id}] ${title}`).join(' › ')
  const isClipped = messages.some((message) => message.clip_notice)
  return [
    `# Task ${task_id}, in topic ${topic_id} ${quoted(topic_name, 200)} of ${place}`,
    ...(recent.length > 0 ? ['## The conversation so far', ...recent.map(renderMessage)] : []),
    '## To answer',
    ...messages.map(renderMessage),
    ...(isClipped ? [`The rest of a clipped message: pleach read ${topic_id}`] : []),
  ].join('\n\n')
}

/** Newest first. A reply is prompted only with what all of its readers may read. */
async function recentOf({ tx, actor }: Scope, turn: Turn): Promise<Message[]> {
  const found: Message[] = []
  for (const audience of turn.audiences.includes(PUBLIC) ? [PUBLIC] : [PUBLIC, actor.id]) {
    found.push(
      ...(await newestOf(
        tx,
        { topic_id: turn.topic_id, audience },
        undefined,
        RECENT + turn.message_ids.length,
      )),
    )
  }
  // What others have asked since then belongs to later turns, or would be answered twice.
  const last = turn.message_ids.at(-1) ?? 0
  const isContext = (message: Message) =>
    !turn.message_ids.includes(message.id) && (message.id < last || message.author_id === actor.id)
  const isShared = (audiences: readonly number[]) =>
    audiences.includes(PUBLIC) || turn.audiences.every((party) => audiences.includes(party))
  return (await address(tx, found.filter(isContext)))
    .filter(({ audiences }) => isShared(audiences))
    .map(({ message }) => message)
    .sort((a, b) => b.id - a.id)
    .slice(0, RECENT)
}

function clipped(row: MessageRow, room: number): PageMessage {
  const whole = messageEntry(row, WHOLE, row.text)
  if (costOf(whole) <= room) return whole
  return messageEntry(
    row,
    WHOLE,
    longestFit(row.text.slice(0, room), (part) => costOf(messageEntry(row, WHOLE, part)) <= room),
  )
}

/** A short message costs less whole than with a notice that it was clipped. */
function leastCost(row: MessageRow): number {
  const costUpTo = (length: number) => costOf(messageEntry(row, WHOLE, row.text.slice(0, length)))
  return Math.min(costUpTo(LEAST_CONTENT), costUpTo(row.length))
}

function costOf(message: PageMessage): number {
  return toJson(message).length + 1
}
