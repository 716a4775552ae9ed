import { createMessage, postMessage } from '../dispatch/post-commands.js'
import { tasks } from '../dispatch/tasks.js'
import { cancelCron, createCron, listCrons } from '../schedules/cron-commands.js'
import { cronJobs } from '../schedules/cron-jobs.js'
import { clearTrigger, setTrigger } from '../triggers/trigger-commands.js'
import { loops, triggers } from '../triggers/triggers.js'
import { markSession, sessions } from './sessions.js'
import { cancelTasks } from './task-cancel.js'
import { finishTask, heartbeat } from './task-finish.js'
import { listTasks } from './task-list.js'
import { nextTask } from './task-next.js'
import { tickCommand } from './tick.js'
import { moveTopic } from './topic-move.js'

export const turnTables = [tasks, cronJobs, triggers, loops, sessions]

export const turnCommands = [
  createMessage,
  postMessage,
  moveTopic,
  nextTask,
  finishTask,
  heartbeat,
  listTasks,
  cancelTasks,
  createCron,
  listCrons,
  cancelCron,
  setTrigger,
  clearTrigger,
  markSession,
  tickCommand,
] as const
