import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import { type Row, rowOf, timingOf } from '../measure.js'
import { cpuMillisecondsOf } from '../program.js'
import { type Client, withServer } from './client.js'

const ROUNDS = 3
const POSTS = 15
const POST_MS = 200
const PATIENCE_MS = 60_000

/** It reads /proc, so needs Linux. */
export function liveRow(): Promise<Row> {
  return withServer(async (client) => {
    for (let count = 0; count < 100; count++) await say(client, `Earlier note ${count}`)

    const many: number[] = []
    const one: number[] = []
    await cpuWith(client, 100, 'warm')
    for (let round = 0; round < ROUNDS; round++) {
      one.push(await cpuWith(client, 1, `one ${round}`))
      many.push(await cpuWith(client, 100, `many ${round}`))
    }
    const work = `The server's CPU for ${POSTS} posts, 5 a second, with 100 streams of the same viewer and calls against 1`
    return rowOf('Live', work, [timingOf(many), timingOf(one)], 3)
  })
}

/** Every stream has each post before the next is made, so neither side saves work by skipping one. */
async function cpuWith(client: Client, count: number, label: string): Promise<number> {
  const fromId = await say(client, 'The newest so far')
  const left = new AbortController()
  setMaxListeners(2 * count, left.signal)
  const timer = setTimeout(() => left.abort(new Error('A stream fell behind')), PATIENCE_MS)
  try {
    const streams = await Promise.all(
      Array.from({ length: count }, () => watch(client, fromId, left.signal)),
    )
    await Promise.all(streams.map((readUntil) => readUntil('event: answer')))
    // The streams rest after opening, and would take many posts in one look.
    await say(client, 'All are here')
    await Promise.all(streams.map((readUntil) => readUntil('All are here')))

    const before = cpuMillisecondsOf(client.pid)
    const start = performance.now()
    for (let post = 1; post <= POSTS; post++) {
      await sleep(Math.max(0, start + post * POST_MS - performance.now()))
      const content = `Note ${post} of ${label}`
      await say(client, content)
      await Promise.all(streams.map((readUntil) => readUntil(content)))
    }
    return cpuMillisecondsOf(client.pid) - before
  } finally {
    clearTimeout(timer)
    left.abort()
  }
}

async function say({ post, topicId }: Client, content: string): Promise<number> {
  const response = await post('/api/message_post', { topic_id: topicId, content })
  return z.object({ id: z.number() }).parse(await response.json()).id
}

/** Watches what the console does on a topic's page. */
async function watch({ post, topicId: topic_id }: Client, from_id: number, signal: AbortSignal) {
  const calls = Object.entries({
    whoami: {},
    actor_list: {},
    attention_list: {},
    topic_recent: { limit: 100 },
    topic_list: { topic_ids: [topic_id] },
    topic_stretch: { topic_id, from_id },
    topic_unread: { topic_id, limit: 1 },
    topic_recipients: { topic_id },
    task_list: { topic_id },
  }).map(([command, args]) => ({ command, arguments: args }))
  const reader = (await post('/events', { calls }, signal)).body?.getReader()

  return async (wanted: string): Promise<void> => {
    for (let text = ''; !text.includes(wanted);) {
      const chunk: unknown = (await reader?.read())?.value
      if (!(chunk instanceof Uint8Array)) throw new Error('A stream ended')
      text = text.slice(-wanted.length) + Buffer.from(chunk).toString('latin1')
      if (/"status":(?!200)\d{3},/.test(text))
        throw new Error(`A watched call was refused: ${text}`)
    }
  }
}
