import { addTable, defineModule } from '../core/index.js'
import { attempts } from './attempts.js'
import { endAttemptsOf } from './departure.js'
import { checkAttempts } from './doctor.js'
import { attemptEvents } from './events.js'
import { heartbeat } from './heartbeat.js'
import { followHappenings } from './interruptions.js'
import { nextAttempt } from './next.js'
import {
  attemptAttention,
  checkRecords,
  condemnRecords,
  followFailures,
  purgeRecords,
  recordCommands,
  recordTables,
} from './records/index.js'
import { reportCommand } from './report.js'
import { reviewCommand } from './review.js'
import { stopCommand } from './stop.js'

/** Agents' work on tasks, from the claim through check and review to landing. */
export const attemptsModule = defineModule({
  name: 'attempts',
  tables: [attempts, ...recordTables],
  migrations: [
    { format: 2, name: 'attempts', changes: [addTable(attempts)] },
    { format: 2, name: 'records', changes: recordTables.map((table) => addTable(table)) },
  ],
  events: [attemptEvents],
  commands: [nextAttempt, heartbeat, reportCommand, reviewCommand, stopCommand, ...recordCommands],
  attention: attemptAttention,
  condemn: condemnRecords,
  purge: purgeRecords,
  deactivate: endAttemptsOf,
  async doctor(findings) {
    await checkAttempts(findings)
    await checkRecords(findings)
  },
  async beforeCommit(scope) {
    await followHappenings(scope)
    await followFailures(scope)
  },
})
