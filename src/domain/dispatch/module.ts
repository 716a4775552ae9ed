import { addColumn, addIndex, addTable, backfill, defineModule } from '../core/index.js'
import { cancelCron, createCron, listCrons } from './cron/cron-commands.js'
import { cronJobs, jobsAfter } from './cron/cron-jobs.js'
import { ScheduleWatch } from './cron/schedule-watch.js'
import { endDispatch } from './departure.js'
import { checkDispatch } from './doctor.js'
import { clearDropTrigger, setDropTrigger } from './drop-triggers/commands.js'
import { dropTriggers, loops, resumeLoops } from './drop-triggers/drop-triggers.js'
import { cronEvents, dropTriggerEvents, turnEvents } from './events.js'
import { condemnDispatch, purgeDispatch } from './purge.js'
import { chains } from './queue/chains.js'
import { causeInTurn } from './queue/current-turn.js'
import { followEdits } from './queue/edits.js'
import { createMessage, postMessage } from './queue/post-commands.js'
import { turns } from './queue/turns.js'
import { nextDue, tickDispatch } from './tick.js'
import { cancelTurns } from './turns/cancel.js'
import { failedTurns, turnFailures } from './turns/failures.js'
import { finishTurn, heartbeat } from './turns/finish.js'
import { listTurns } from './turns/list.js'
import { nextTurn } from './turns/next.js'
import { markSession, sessions } from './turns/sessions.js'
import { moveTopic } from './turns/topic-move.js'
import { updateTopic } from './turns/topic-update.js'
import { untakenTurns } from './turns/untaken.js'

/** The queue that hands turns to agents, and what fills it: messages, cron jobs and Drop Triggers. */
export const dispatchModule = defineModule({
  name: 'dispatch',
  tables: [turns, cronJobs, dropTriggers, loops, sessions, chains, turnFailures],
  migrations: [
    {
      format: 2,
      name: 'chains',
      changes: [addTable(chains), addColumn(turns, 'chain', ''), addColumn(loops, 'chain', '')],
    },
    {
      format: 2,
      name: 'passing-over',
      changes: [
        addColumn(turns, 'offered_at', 0),
        addColumn(turns, 'started_at', 0),
        backfill(turns, 'offered_at', (turn) => (turn.state === 'ready' ? turn.created_at : 0)),
        addColumn(loops, 'resume_at', 0),
        addIndex(loops, 'resume'),
      ],
    },
    { format: 2, name: 'failures', changes: [addTable(turnFailures)] },
    {
      format: 2,
      name: 'shortcuts',
      changes: [addIndex(cronJobs, 'creator'), addIndex(turns, 'offered')],
    },
    {
      format: 2,
      name: 'waiting-loops',
      changes: [addColumn(loops, 'waits', false), addColumn(loops, 'answered', false)],
    },
  ],
  events: [turnEvents, cronEvents, dropTriggerEvents],
  commands: [
    createMessage,
    postMessage,
    updateTopic,
    moveTopic,
    nextTurn,
    finishTurn,
    heartbeat,
    listTurns,
    cancelTurns,
    createCron,
    listCrons,
    cancelCron,
    setDropTrigger,
    clearDropTrigger,
    markSession,
  ],
  attention: [untakenTurns, failedTurns],
  start: ({ system }) => new ScheduleWatch(system, jobsAfter),
  dueAt: async (scope, watch) =>
    Math.min(...(await Promise.all([watch.dueAt(scope), nextDue(scope)]))),
  async tick(outside, watch) {
    await watch.look()
    return tickDispatch(outside)
  },
  causeOf: causeInTurn,
  async beforeCommit(scope) {
    await followEdits(scope)
    const freed = scope.happened.flatMap((one) => (one.kind === 'wait_ended' ? one.ids : []))
    if (freed.length > 0) await resumeLoops(scope, freed)
  },
  doctor: checkDispatch,
  deactivate: endDispatch,
  condemn: condemnDispatch,
  purge: purgeDispatch,
})
