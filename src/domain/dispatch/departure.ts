import { type Consequence, consequence, type Departure, type WriteScope } from '../core/index.js'
import { cronJobs } from './cron/cron-jobs.js'
import { dropTriggers, endLoop, loops } from './drop-triggers/drop-triggers.js'
import { turns } from './queue/turns.js'
import { cancelTurn } from './turns/endings.js'
import { passOnFailures } from './turns/failures.js'
import { sessions } from './turns/sessions.js'

type Leaver = Departure['leaver']

/** The Drop Triggers go before the turns, so that no turn's end starts another round. */
export async function endDispatch(
  scope: WriteScope,
  { leaver }: Departure,
): Promise<Consequence[]> {
  await passOnFailures(scope, leaver.id)
  return [
    await clearDropTriggers(scope, leaver),
    await cancelOpenTurns(scope, leaver),
    await cancelCronJobs(scope, leaver),
    await endSession(scope, leaver),
  ]
}

/** Those that prompt the leaver, and those that prompt in the leaver's name. */
async function clearDropTriggers(scope: WriteScope, leaver: Leaver): Promise<Consequence> {
  const { tx } = scope
  const all = await dropTriggers.find(tx, { index: 'id' })
  const own = all.filter((one) => one.agent_id === leaver.id || one.created_by === leaver.id)
  const ids = own.map(({ id }) => id)

  for (const loop of await loops.find(tx, { index: 'trigger', equal: [ids] }))
    await endLoop(scope, loop, `${leaver.name} was deactivated`)
  await dropTriggers.delete(tx, own)

  const labels = ids.map((id) => `#${id}`)
  return consequence('ended', { what: 'drop_triggers', noun: 'Drop Trigger', labels })
}

async function cancelOpenTurns(scope: WriteScope, leaver: Leaver): Promise<Consequence> {
  const labels: number[] = []
  // The queued ones first, so that none of them is handed the slot on the way.
  for (const state of ['queued', 'ready', 'running'] as const) {
    for (const turn of await turns.find(scope.tx, { index: 'agent', equal: [leaver.id, state] })) {
      await cancelTurn(scope, turn, `${leaver.name} was deactivated.`)
      labels.push(turn.id)
    }
  }
  return consequence('ended', { what: 'turns', noun: 'turn', labels })
}

async function cancelCronJobs({ tx }: WriteScope, leaver: Leaver): Promise<Consequence> {
  const all = await cronJobs.find(tx, { index: 'id' })
  const own = all.filter((job) => job.created_by === leaver.id)
  await cronJobs.delete(tx, own)

  const labels = own.map((job) => `"${job.schedule}" in topic ${job.topic_id}`)
  return consequence('ended', { what: 'cron_jobs', noun: 'cron job', labels })
}

async function endSession({ tx, now }: WriteScope, leaver: Leaver): Promise<Consequence> {
  const own = await sessions.find(tx, { index: 'agent', equal: [leaver.id] })
  const live = own.filter((session) => session.live_until > now)
  await sessions.update(
    tx,
    live.map(({ id }) => ({ id, live_until: 0 })),
  )

  const labels = live.map(({ id }) => `topic ${id}`)
  return consequence('ended', { what: 'sessions', noun: 'session', labels })
}
