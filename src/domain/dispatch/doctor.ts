import { actors } from '../access/index.js'
import { type Findings, groupBy, type Services } from '../core/index.js'
import { cronJobs } from './cron/cron-jobs.js'
import { scheduleFault } from './cron/next-time.js'
import { OPEN_STATES, type Turn, turns } from './queue/turns.js'

export async function checkDispatch(findings: Findings, services: Services): Promise<void> {
  await checkSlots(findings)
  await checkCronJobs(findings, services)
}

/** A tick passes over a job that it cannot read. */
async function checkCronJobs(findings: Findings, services: Services): Promise<void> {
  const { tx } = findings
  for (const job of await cronJobs.find(tx, { index: 'id' })) {
    const hasCreator = await actors.getOne(tx, job.created_by)
    const fault = hasCreator ? await scheduleFault(services, job) : 'Its creator is missing.'
    if (fault) findings.lost(cronJobs.schema.name, job.id, fault, 'cancel it and create it again')
  }
}

/** In each topic with open turns, exactly one has the slot. */
async function checkSlots(findings: Findings): Promise<void> {
  const open = await turns.find(findings.tx, { index: 'state', equal: [OPEN_STATES] })
  const pairs = [...groupBy(open, (turn) => turn.topic_id).values()].flatMap((own) =>
    own.sort(inSlotOrder).map((turn, place) => [turn, { state: stateAt(place, turn) }] as const),
  )
  await findings.columns(turns, pairs)
}

/** The turn that has come furthest keeps the slot, and among equals the oldest. */
function inSlotOrder(a: Turn, b: Turn): number {
  const stage = (turn: Turn) => OPEN_STATES.findIndex((state) => state === turn.state)
  return stage(b) - stage(a) || a.first_message_id - b.first_message_id || a.id - b.id
}

function stateAt(place: number, turn: Turn): Turn['state'] {
  if (place > 0) return 'queued'
  return turn.state === 'running' ? 'running' : 'ready'
}
