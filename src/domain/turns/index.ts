import { createMessage, postMessage } from '../dispatch/post-commands.js'
import { turns } from '../dispatch/tasks.js'
import { cancelCron, createCron, listCrons } from '../schedules/cron-commands.js'
import { cronJobs } from '../schedules/cron-jobs.js'
import { clearDropTrigger, setDropTrigger } from '../triggers/trigger-commands.js'
import { loops, dropTriggers } from '../triggers/triggers.js'
import { markSession, sessions } from './sessions.js'
import { cancelTurns } from './task-cancel.js'
import { finishTurn, heartbeat } from './task-finish.js'
import { listTurns } from './task-list.js'
import { nextTurn } from './task-next.js'
import { tickCommand } from './tick.js'
import { moveTopic } from './topic-move.js'

export const turnTables = [turns, cronJobs, dropTriggers, loops, sessions]

export const turnCommands = [
  createMessage,
  postMessage,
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
  tickCommand,
] as const
