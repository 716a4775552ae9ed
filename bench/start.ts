import { execFileSync } from 'node:child_process'
import { type Row, rowOf, timeOf, timingOf, unmeasured } from './measure.js'
import { HAS_RELEASE_1, NO_RELEASE_1 } from './release-1.js'
import { seededPeers } from './rivals/index.js'
import { seededPleach, seededRelease1 } from './rivals/pleach.js'
import type { Seeded } from './rivals/rival.js'
import { type Result, standingOf } from './standing.js'
import { type Launch, StdioClient } from './stdio-client.js'

/** Few, so that the peers' figures are of starting and not of reading. */
const TASKS = 100
const ROUNDS_WITH_RELEASE_1 = 101
const ROUNDS_WITH_PEERS = 3
const PATIENCE_MS = 120_000

interface Starter {
  readonly name: string
  /** Starts it once, and gives the milliseconds that took. */
  time(): Promise<number>
}

const STARTS = [
  { work: '`pleach ready`', starters: readyCommand },
  { work: 'Start to `initialize`', starters: server },
]

export async function* startRows(): AsyncGenerator<Row> {
  const pleach = await seededPleach(TASKS)
  yield* releaseRows(pleach)

  const all = [pleach, ...seededPeers(TASKS)]
  for (const { work, starters } of STARTS) {
    const results = await inTurns(all.flatMap(starters), ROUNDS_WITH_PEERS)
    const { own, fastest, figures } = standingOf(results)
    const against = `${work}, against the fastest peer`
    yield { group: 'Start', work: against, figures, ratio: own / fastest, under: 1 }
  }
}

async function* releaseRows(pleach: Seeded): AsyncGenerator<Row> {
  if (!HAS_RELEASE_1)
    return yield unmeasured('Start', 'A start, against release 1', NO_RELEASE_1, { atMost: 1 })

  const both = [pleach, await seededRelease1(TASKS)]
  for (const { work, starters } of STARTS) {
    const [now, then] = await inTurns(both.flatMap(starters), ROUNDS_WITH_RELEASE_1)
    if (now && then) yield rowOf('Start', `${work}, against release 1`, [now, then], 1)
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
