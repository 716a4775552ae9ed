import { fork } from 'node:child_process'
import { once } from 'node:events'
import { openWorkspace, type Workspace } from '../src/composition/index.js'
import { fill } from '../test/support/filled-store.js'
import { postgresProxy } from '../test/support/postgres-proxy.js'
import { type Row, timeOf, timingOf, unmeasured } from './measure.js'
import { benchPostgres, NO_POSTGRES } from './stores.js'

const GROUP = 'Postgres'
const DELAY_MS = 10
const WRITERS = 8
const ROUNDS = 3
const ROUND_MS = 1500
/** Longer, since a crowd is not at full speed while it starts and stops. */
const CROWD_ROUND_MS = 5000
const BATCH = 300
const BATCHES = 9

/** An agent with connections of its own, as in a process of its own. */
interface Writer {
  readonly workspace: Workspace
  readonly topicId: number
}

type Job = (writer: Writer) => Promise<unknown>

export async function* writerRows(): AsyncGenerator<Row> {
  const server = await benchPostgres()
  if (!server) {
    yield unmeasured(GROUP, 'Writers at the same time', NO_POSTGRES, { atLeast: 6 })
    return
  }

  const proxy = await postgresProxy(server.newUrl())
  const writers: Writer[] = []
  try {
    const rootId = await fill(proxy.url, { tasks: 10_000, messages: 50_000 })
    const owner = await openWorkspace({ store: proxy.url })
    for (let at = 0; at < WRITERS; at++)
      writers.push(await addWriter(owner, `agent-${at}`, rootId, proxy.url))
    const other = await owner.call('creative_create_service', { description: 'Another plan' })
    await owner.call('creative_share', { id: other.id, actor: 'agent-0', level: 'write' })
    await owner.close()

    proxy.delayMs = DELAY_MS
    yield await scalingRow('Posts a second by 8 writers in 8 topics', writers, post, 6)
    yield await scalingRow(
      'Tasks claimed and completed a second by 8 agents under one root',
      writers,
      (writer) => claimAndComplete(writer, rootId),
      3,
    )
    yield await besideBatchRow(writers, proxy.url, rootId, other.id)
  } finally {
    await Promise.all(writers.map(({ workspace }) => workspace.close()))
    proxy.close()
    await server.remove()
  }
}

async function addWriter(
  owner: Workspace,
  name: string,
  rootId: number,
  store: string,
): Promise<Writer> {
  await owner.call('actor_add', { name, kind: 'agent' })
  await owner.call('creative_share', { id: rootId, actor: name, level: 'write' })
  const topic = await owner.call('topic_create', { creative_id: rootId, name })
  return { workspace: (await openWorkspace({ store })).as(name), topicId: topic.id }
}

function post({ workspace, topicId }: Writer): Promise<unknown> {
  return workspace.call('topic_message_create', { topic_id: topicId, content: 'The tests pass.' })
}

async function claimAndComplete({ workspace }: Writer, under: number): Promise<void> {
  const { claimed } = await workspace.call('creative_ready', { under, claim: true })
  if (!claimed) throw new Error('No task was left to claim')
  await workspace.call('creative_update_service', { id: claimed.id, progress: 1 })
}

async function scalingRow(
  work: string,
  writers: readonly Writer[],
  job: Job,
  atLeast: number,
): Promise<Row> {
  const rates: [number[], number[]] = [[], []]
  await rateOf(writers, job, ROUND_MS)
  for (let round = 0; round < ROUNDS; round++) {
    rates[0].push(await rateOf(writers, job, CROWD_ROUND_MS))
    rates[1].push(await rateOf(writers.slice(round, round + 1), job, ROUND_MS))
  }

  const [many, one] = [timingOf(rates[0]).median, timingOf(rates[1]).median]
  return {
    group: GROUP,
    work: `${work} against 1, at ${DELAY_MS} ms a round trip`,
    figures: `${many.toFixed(1)} against ${one.toFixed(1)} a second`,
    ratio: many / one,
    atLeast,
  }
}

/** Jobs a second, with each writer doing one after another. */
async function rateOf(writers: readonly Writer[], job: Job, forMs: number): Promise<number> {
  const end = performance.now() + forMs
  let done = 0
  const time = await timeOf(() =>
    Promise.all(
      writers.map(async (writer) => {
        for (; performance.now() < end; done++) await job(writer)
      }),
    ),
  )
  return (done * 1000) / time
}

async function besideBatchRow(
  [single]: readonly Writer[],
  store: string,
  batchRootId: number,
  otherRootId: number,
): Promise<Row> {
  if (!single) throw new Error('It takes a writer')
  const create = () =>
    single.workspace.call('creative_create_service', { parent_id: otherRootId, description: 'One' })
  const operations = Array.from({ length: BATCH }, (_, at) => ({
    action: 'create',
    parent_id: batchRootId,
    description: `Step ${at}`,
  }))

  const batcher = fork(new URL('batch-writer.ts', import.meta.url), [store])
  const exited = once(batcher, 'exit')
  const report = async (): Promise<void> => {
    const [said] = await Promise.race([once(batcher, 'message'), exited])
    if (typeof said !== 'string') throw new Error('The batch failed')
  }

  const [alone, longest]: [number[], number[]] = [[], []]
  try {
    await report()
    for (let round = 0; round < BATCHES; round++) {
      alone.push(await timeOf(create))
      batcher.send(operations)
      longest.push(await slowestDuring(report(), create))
    }
  } finally {
    if (batcher.connected) batcher.disconnect()
    await exited
  }

  const [slowest, usual] = [timingOf(longest).median, timingOf(alone).median]
  return {
    group: GROUP,
    work: `The slowest create beside a batch of ${BATCH} under another root, against one alone`,
    figures: `${slowest.toFixed(0)} against ${usual.toFixed(0)}`,
    ratio: slowest / usual,
    atMost: 3,
  }
}

async function slowestDuring(other: Promise<void>, job: () => Promise<unknown>): Promise<number> {
  const state = { isRunning: true }
  const times: number[] = []
  const repeat = async (): Promise<void> => {
    while (state.isRunning) times.push(await timeOf(job))
  }
  await Promise.all([other.finally(() => (state.isRunning = false)), repeat()])
  return Math.max(...times)
}
