import type { Reader } from '../../ports/index.js'
import { type Message, newestOf, oldestOf } from './messages.js'
import type { Total } from './totals.js'

/** The first messages from the id `from` up, over all these audiences of a topic. */
export async function messagesFrom(
  tx: Reader,
  streams: readonly Total[],
  from: number,
  count: number,
): Promise<Message[]> {
  const filled = streams.filter((stream) => stream.count > 0)
  const found = await Promise.all(filled.map((stream) => oldestOf(tx, stream, from, count)))
  return found
    .flat()
    .sort((a, b) => a.id - b.id)
    .slice(0, count)
}

/** The same from the id `from` down, newest first. */
export async function messagesBackFrom(
  tx: Reader,
  streams: readonly Total[],
  from: number,
  count: number,
): Promise<Message[]> {
  const filled = streams.filter((stream) => stream.count > 0)
  const found = await Promise.all(filled.map((stream) => newestOf(tx, stream, from, count)))
  return found
    .flat()
    .sort((a, b) => b.id - a.id)
    .slice(0, count)
}

const FIRST_CHUNK = 20
const LONGEST_CHUNK = 2000

/** Each message from the id `from` on, in growing chunks, so that a short walk is a cheap one. */
export async function* walk(
  tx: Reader,
  streams: readonly Total[],
  from: number,
  way: 'up' | 'down',
  firstChunk = FIRST_CHUNK,
): AsyncGenerator<Message> {
  const load = way === 'up' ? messagesFrom : messagesBackFrom
  for (let count = firstChunk, next = from; ; count = Math.min(LONGEST_CHUNK, count * 4)) {
    const rows = await load(tx, streams, next, count)
    yield* rows

    const last = rows[count - 1]
    if (!last) return
    next = last.id + (way === 'up' ? 1 : -1)
  }
}
