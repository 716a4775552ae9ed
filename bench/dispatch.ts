import { type ChildProcess, fork } from 'node:child_process'
import { on, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import { defineCommand, openWorkspace, type Workspace } from '../src/composition/index.js'
import { addTurn } from '../src/domain/dispatch/queue/queue.js'
import { addMessages } from '../src/domain/topics/message-writes.js'
import { PUBLIC } from '../src/domain/topics/messages.js'
import {
  interleave,
  type Outcome,
  ratioOf,
  type Row,
  rowOf,
  timingOf,
  unmeasured,
} from './measure.js'
import { benchPostgres, newSqlitePath, NO_POSTGRES } from './stores.js'

const WARM_UP = 20
const POSTS = 100
const BULK = 20_000
const IDLE_MS = 10_000

/** With the warm-up, fewer than the short queue holds. */
const TURNS = 80

const queue = defineCommand({
  name: 'queue',
  description: 'Queue many turns at once, none of them merged.',
  input: { topic_id: z.int(), agent_id: z.int(), count: z.int() },
  kind: 'write',
  async run({ topic_id, agent_id, count }, scope) {
    const audiences = [PUBLIC]
    const draft = {
      topic_id,
      author_id: scope.actor.id,
      content: 'Go',
      created_at: scope.now,
      audiences,
    }
    const drafts = Array.from({ length: count }, () => draft)
    for (const { id, length } of await addMessages(scope.tx, drafts)) {
      const work = { topic_id, agent_id, message_ids: [id], message_chars: length, audiences }
      await addTurn(scope, { ...work, hops: 0 }, 'queued')
    }
  },
})

interface Team {
  readonly workspace: Workspace
  /** Queues turns behind one that was posted. */
  fill(count: number): Promise<unknown>
  post(): Promise<unknown>
}

/** Waits for the next report of the worker, which must be this one. */
type Hear = (report: string) => Promise<void>
type Measure = (side: Team, hear: Hear, worker: ChildProcess) => Promise<Outcome>

export async function* dispatchRows(): AsyncGenerator<Row> {
  const work = 'From a post to a worker in another process holding the turn, against the post'
  yield* onBothEngines(work, 20, handOver)
  yield await queueRow()
}

export function idleRows(): AsyncGenerator<Row> {
  return onBothEngines("An idle worker's share of a core, in percent", 1, idleShare)
}

async function* onBothEngines(work: string, atMost: number, measure: Measure): AsyncGenerator<Row> {
  const rowOn = async (engine: string, store: string): Promise<Row> => ({
    ...(await withWorker(store, measure)),
    group: 'Dispatch',
    work: `${work}, ${engine}`,
    atMost,
  })
  yield await rowOn('SQLite', newSqlitePath())

  const server = await benchPostgres()
  if (!server) return yield unmeasured('Dispatch', `${work}, Postgres`, NO_POSTGRES, { atMost })
  try {
    yield await rowOn('Postgres', server.newUrl())
  } finally {
    await server.remove()
  }
}

async function team(store: string): Promise<Team> {
  const workspace = await openWorkspace({ store, commands: [queue] })
  const { id: agent_id } = await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
  const { id } = await workspace.call('creative_create_service', { description: 'Plan' })
  await workspace.call('creative_share', { id, actor: 'bot', level: 'write' })
  const topic = { creative_id: id, name: 'Work', primary_agent: 'bot' }
  const { id: topic_id } = await workspace.call('topic_create', topic)
  return {
    workspace,
    fill: (count) => workspace.call('queue', { topic_id, agent_id, count }),
    post: () => workspace.call('topic_message_create', { topic_id, content: 'Go' }),
  }
}

async function withWorker(store: string, measure: Measure): Promise<Outcome> {
  const side = await team(store)
  const worker = fork(new URL('dispatch-worker.ts', import.meta.url), [store])
  const exited = once(worker, 'exit')
  const reports = on(worker, 'message', { close: ['exit'] })
  const hear = async (report: string) => {
    const { value } = await reports.next()
    if (String(value?.[0]) !== report) throw new Error(`The worker did not report "${report}"`)
  }
  try {
    await hear('started')
    return await measure(side, hear, worker)
  } finally {
    if (worker.connected) worker.disconnect()
    await exited
    await side.workspace.close()
  }
}

async function handOver(side: Team, hear: Hear): Promise<Outcome> {
  const [held, posted]: [number[], number[]] = [[], []]
  for (let round = 0; round < WARM_UP + POSTS; round++) {
    // Long enough for the worker to be waiting again.
    await sleep(25)
    const start = performance.now()
    await side.post()
    posted.push(performance.now() - start)
    await hear('held')
    held.push(performance.now() - start)
    await hear('finished')
  }
  return ratioOf([timingOf(held.slice(WARM_UP)), timingOf(posted.slice(WARM_UP))])
}

async function idleShare(_side: Team, _hear: Hear, worker: ChildProcess): Promise<Outcome> {
  const cpuMs = async () => {
    worker.send('cpu')
    return Number((await once(worker, 'message'))[0])
  }
  await sleep(1000)
  const before = await cpuMs()
  await sleep(IDLE_MS)
  const used = (await cpuMs()) - before
  return { figures: `${used.toFixed(0)} of ${IDLE_MS}`, ratio: (100 * used) / IDLE_MS }
}

async function queueRow(): Promise<Row> {
  const [long, short] = [await queued(100_000), await queued(100)]
  const timings = await interleave(
    () => takeTurn(long),
    () => takeTurn(short),
    TURNS,
  )
  await Promise.all([long.close(), short.close()])
  return rowOf('Dispatch', 'Claim and finish, 100,000 against 100 turns queued, SQLite', timings, 2)
}

async function queued(count: number): Promise<Workspace> {
  const side = await team(newSqlitePath())
  await side.post()
  for (let done = 1; done < count; done += BULK) await side.fill(Math.min(BULK, count - done))
  return side.workspace
}

async function takeTurn(workspace: Workspace): Promise<void> {
  const agent = workspace.as('bot')
  const { task_id } = await agent.call('task_next', {})
  if (task_id === null) throw new Error('The queue is empty')
  await agent.call('task_finish', { task_id, reply: 'Done' })
}
