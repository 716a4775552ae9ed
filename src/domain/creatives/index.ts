import { batchCommand } from './batch.js'
import { completeCommand } from './complete.js'
import { createCommand } from './create.js'
import { trashCommand, undeleteCommand } from './trash-commands.js'
import { updateCommand } from './update.js'

export const creativeCommands = [
  createCommand,
  updateCommand,
  batchCommand,
  completeCommand,
  trashCommand,
  undeleteCommand,
] as const
