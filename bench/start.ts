import { execFileSync } from 'node:child_process'
import { type Row, rowOf, timeOf, timingOf } from './measure.js'
import { seededPeers } from './rivals/index.js'
import { seededPleach } from './rivals/pleach.js'
import type { Seeded } from './rivals/rival.js'
import { type Result, standingOf } from './standing.js'
import { type Launch, StdioClient } from './stdio-client.js'

/** Few, so that the peers' figures are of starting and not of reading. */
const TASKS = 100
const ROUNDS_WITH_NODE = 31
const ROUNDS_WITH_PEERS = 3
const PATIENCE_MS = 120_000

interface Starter {
  readonly name: string
  /** Starts it once, and gives the milliseconds that took. */
  time(): Promise<number>
}

const bareNode: Starter = {
  name: 'node',
  time: () => timeOf(() => execFileSync(process.execPath, ['-e', '0'], { env: {} })),
}

const STARTS = [
  { work: '`pleach ready`', atMost: 2.5, starters: readyCommand },
  { work: 'Start to `initialize`', atMost: 3, starters: server },
]

export async function* startRows(): AsyncGenerator<Row> {
  const pleach = await seededPleach(TASKS)
  for (const { work, atMost, starters } of STARTS) {
    const [own, node] = await inTurns([...starters(pleach), bareNode], ROUNDS_WITH_NODE)
    if (own && node) yield rowOf('Start', `${work}, against \`node -e 0\``, [own, node], atMost)
  }

  const all = [pleach, ...seededPeers(TASKS)]
  for (const { work, starters } of STARTS) {
    const results = await inTurns(all.flatMap(starters), ROUNDS_WITH_PEERS)
    const { own, fastest, figures } = standingOf(results)
    const against = `${work}, against the fastest peer`
    yield { group: 'Start', work: against, figures, ratio: own / fastest, under: 1 }
  }
}

async function inTurns(starters: readonly Starter[], rounds: number): Promise<Result[]> {
  const sides = starters.map((starter) => ({ starter, times: Array<number>() }))
  for (const starter of starters) await starter.time()
  for (let round = 0; round < rounds; round++)
    for (const { starter, times } of sides) times.push(await starter.time())
  return sides.map(({ starter, times }) => ({ name: starter.name, ...timingOf(times) }))
}

function readyCommand({ name, ready }: Seeded): Starter[] {
  if (!ready) return []
  const { command, args, cwd, env, expect } = ready
  const run = () => {
    const text = execFileSync(command, args, { cwd, env, stdio: 'pipe', timeout: PATIENCE_MS })
    if (!text.includes(expect)) throw new Error(`${name} did not print "${expect}".`)
  }
  return [{ name, time: () => timeOf(run) }]
}

function server({ name, server: launch }: Seeded): Starter[] {
  return [{ name, time: () => timeToInitialize(launch) }]
}

async function timeToInitialize(launch: Launch): Promise<number> {
  const start = performance.now()
  const client = new StdioClient(launch)
  try {
    await client.initialize()
    return performance.now() - start
  } finally {
    await client.close()
  }
}
