import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openWorkspace } from '../src/composition/index.js'
import { type Row, timingOf } from './measure.js'
import { megabytesOf } from './program.js'
import { serve } from './served.js'

const CLIENTS = 100
const SECONDS = 60
const MOST_MB = 200
const PATIENCE_MS = 30_000

interface Client {
  readonly token: string
  readonly id: number
  readonly topic_id: number
}

/** Clients that never pause, against the built program on SQLite. It reads /proc, so needs Linux. */
export async function* serverRows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'pleach-bench-'))
  const store = join(folder, 'pleach.db')
  const clients = await addClients(store)
  const server = await serve(store)
  try {
    const url = server.url
    const end = performance.now() + SECONDS * 1000
    const answers = (await Promise.all(clients.map((one) => keepCalling(url, one, end)))).flat()
    const peak = megabytesOf(server.pid, 'VmHWM')

    const { median, p95 } = timingOf(answers.map(({ ms }) => ms))
    const faults = answers.filter((answer) => answer.status >= 500).length
    const failed = answers.filter(({ isGood }) => !isGood).length
    yield {
      group: 'Server',
      work: `${CLIENTS} clients for ${SECONDS} s: ${answers.length} calls, ${faults} 5xx, ${failed} failed in all`,
      figures: `${median.toFixed(0)} (${p95.toFixed(0)})`,
      ratio: failed,
      atMost: 0,
    }
    yield {
      group: 'Server',
      work: "The server's peak memory",
      figures: `${peak.toFixed(0)} MB against ${MOST_MB} MB`,
      ratio: peak / MOST_MB,
      atMost: 1,
    }
  } finally {
    await server.stop()
    rmSync(folder, { recursive: true })
  }
}

async function addClients(store: string): Promise<Client[]> {
  const workspace = await openWorkspace({ store })
  const clients: Client[] = []
  while (clients.length < CLIENTS) {
    const name = `client-${clients.length}`
    await workspace.call('actor_add', { name, kind: 'person' })
    const own = workspace.as(name)
    const { id } = await own.call('creative_create_service', { description: name })
    const topic = await own.call('topic_create', { creative_id: id, name })
    const { token } = await workspace.call('token_create', { for: name, scope: 'full' })
    clients.push({ token, id, topic_id: topic.id })
  }
  await workspace.close()
  return clients
}

/** Five calls in turn, and MCP and the JSON API in turn, so each call goes through both. */
async function keepCalling(url: string, { token, id, topic_id }: Client, end: number) {
  const calls = [
    { name: 'topic_message_create', arguments: { topic_id, content: 'A note. '.repeat(25) } },
    { name: 'topic_messages', arguments: { topic_ids: String(topic_id) } },
    { name: 'creative_create_service', arguments: { parent_id: id, description: 'A step' } },
    { name: 'creative_retrieval_service', arguments: { id } },
    { name: 'topic_list', arguments: { creative_id: id } },
  ]
  const headers = {
    Authorization: `Bearer ${token}`,
    Accept: 'application/json, text/event-stream',
    'Content-Type': 'application/json',
  }
  const answers: { status: number; isGood: boolean; ms: number }[] = []
  for (let round = id; performance.now() < end; round++) {
    const params = calls[round % calls.length]
    const [path, body] =
      round % 2 === 0
        ? [`/api/${params?.name}`, params?.arguments]
        : ['/mcp', { jsonrpc: '2.0', id: round, method: 'tools/call', params }]
    const start = performance.now()
    const response = await fetch(url + path, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    })
    // MCP refuses with a 200.
    const isRefused = /"isError":true|"error":\{/.test(await response.text())
    const { status } = response
    answers.push({ status, isGood: status === 200 && !isRefused, ms: performance.now() - start })
  }
  return answers
}
