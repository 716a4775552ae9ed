import { type Row, timeOf, timingOf } from './measure.js'
import { seededPeers } from './rivals/index.js'
import { seededPleach } from './rivals/pleach.js'
import { type Job, JOBS, type Seeded } from './rivals/rival.js'
import { type Result, standingOf } from './standing.js'
import { StdioClient } from './stdio-client.js'

/** Each server's rounds are spread over this many turns, so that a busy moment slows all alike. */
const TURNS = 3

interface Running extends Seeded {
  readonly client: StdioClient
}

export async function* peerRows(): AsyncGenerator<Row> {
  const seeded = [await seededPleach(10_000), ...seededPeers(10_000)]
  const large = run(await seededPleach(100_000))
  const servers = seeded.map(run)
  try {
    await Promise.all([large, ...servers].map(({ client }) => client.initialize()))
    for (const job of JOBS) {
      const { own, fastest, figures } = standingOf(await race(servers, job))
      const work = `${job} over MCP at 10,000 tasks: times as fast as the fastest peer`
      yield { group: 'Peers', work, figures, ratio: fastest / own, atLeast: 20 }
    }

    for (const job of JOBS) await race([large], job)
    yield memoryRow(large, servers.slice(1))
  } finally {
    await Promise.all([large, ...servers].map(({ client }) => client.close()))
  }
}

function run(seeded: Seeded): Running {
  return { ...seeded, client: new StdioClient(seeded.server) }
}

async function race(servers: readonly Running[], job: Job): Promise<Result[]> {
  const racers = servers.flatMap(({ name, client, calls, rounds }) => {
    const callOf = calls[job]
    const times: number[] = []
    let task = 0
    return callOf ? { name, rounds, times, next: () => client.call(callOf(++task)) } : []
  })

  for (const { rounds, next } of racers) for (let at = 0; at < rounds / 5; at++) await next()
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { rounds, times, next } of racers)
      for (let at = 0; at < rounds / TURNS; at++) times.push(await timeOf(next))
  }
  return racers.map(({ name, times }) => ({ name, ...timingOf(times) }))
}

function memoryRow(own: Running, peers: readonly Running[]): Row {
  const used = own.client.megabytes()
  const others = peers.map(({ name, client }) => ({ name, megabytes: client.megabytes() }))
  const listed = others.map(({ name, megabytes }) => `${name} ${megabytes.toFixed(0)} MB`)
  return {
    group: 'Memory',
    work: 'The stdio server after these calls at 100,000 Creatives, against the smallest peer at 10,000',
    figures: `${used.toFixed(0)} MB against ${listed.join(', ')}`,
    ratio: used / Math.min(...others.map(({ megabytes }) => megabytes)),
    under: 1,
  }
}
