import { applyCommand } from '../entities/apply.js'
import {
  enableConnection,
  listConnections,
  setCredential,
} from '../entities/connection-commands.js'
import { entities, entityVersions } from '../entities/entities.js'
import { entityCommand, lockCommand } from '../entities/entity-commands.js'
import { probeCommand } from '../entities/probe.js'
import { authoringPack } from './authoring-pack.js'
import { abortCommand, continueCommand, positionCommand, openRunsCommand } from './debugger.js'
import { describeCommand } from './describe.js'
import { inspectCommand, journalCommand } from './history.js'
import { listQuestions } from './questions.js'
import { runCommand, waitForRun } from './run-command.js'
import { runDocuments, runs, runSteps } from './runs.js'
import { hookCommand } from './script-triggers.js'

export const scriptTables = [entities, entityVersions, runs, runDocuments, runSteps]

export const scriptCommands = [
  entityCommand,
  applyCommand,
  describeCommand,
  lockCommand,
  runCommand,
  probeCommand,
  openRunsCommand,
  positionCommand,
  continueCommand,
  abortCommand,
  journalCommand,
  inspectCommand,
  authoringPack,
  waitForRun,
  listQuestions,
  listConnections,
  enableConnection,
  setCredential,
  hookCommand,
] as const
