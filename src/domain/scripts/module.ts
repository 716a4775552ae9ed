import { addColumn, addIndex, backfill, defineModule, rewrite } from '../core/index.js'
import { ScheduleWatch } from '../dispatch/index.js'
import { openRunQuestions } from '../questions/index.js'
import { applyCommand } from './definitions/apply.js'
import { unreadyConnections } from './definitions/attention.js'
import {
  enableConnection,
  listConnections,
  setCredential,
} from './definitions/connection-commands.js'
import { entities, entityVersions, NEVER } from './definitions/entities.js'
import { entityCommand, lockCommand } from './definitions/entity-commands.js'
import { probeCommand } from './definitions/probe.js'
import { endScripts } from './departure.js'
import { checkScripts } from './doctor.js'
import { entityEvents, fileEvents, runEvents } from './events.js'
import { chunkBytes, fileChunks, files, fileStores } from './files/files.js'
import { listFiles, listStores, removeFile } from './files/store-commands.js'
import { readFile, writeFile } from './files/transfer-commands.js'
import { eraseFromScripts } from './erase-person.js'
import { condemnRuns, purgeRuns } from './purge.js'
import { runAttention } from './runs/attention.js'
import { authoringPack } from './runs/authoring-pack.js'
import { continueCommand, resumeRun } from './runs/continue.js'
import { abortCommand, openRunsCommand, positionCommand } from './runs/debugger.js'
import { describeCommand } from './runs/describe.js'
import { Driver, dueRuns } from './runs/driver.js'
import { inputCommand, inspectCommand, journalCommand } from './runs/journal-commands.js'
import { askedByRuns, countQuestions, listQuestions } from './runs/questions.js'
import { retryCommand } from './runs/retry.js'
import { runCommand, waitForRun } from './runs/run-command.js'
import { runs } from './runs/run-table.js'
import { attentionFor, runDocuments, runSteps } from './runs/runs.js'
import {
  cronsAfter,
  fireDueCrons,
  fireOnHappenings,
  hookCommand,
  nextCron,
} from './runs/script-triggers.js'

/** Durable scripts: their definitions, their runs, and the file stores that they use. */
export const scriptsModule = defineModule({
  name: 'scripts',
  tables: [
    entities,
    entityVersions,
    runs,
    runDocuments,
    runSteps,
    fileStores,
    files,
    fileChunks,
    chunkBytes,
  ],
  migrations: [
    { format: 2, name: 'chains', changes: [addColumn(runs, 'chain', '')] },
    {
      format: 2,
      name: 'retries',
      changes: [
        addColumn(runs, 'attempt', 1),
        addColumn(runSteps, 'version', 0),
        addColumn(runSteps, 'note', ''),
        addColumn(runSteps, 'standing', ''),
      ],
    },
    { format: 2, name: 'assumed', changes: [addColumn(runSteps, 'assumed', false)] },
    {
      format: 2,
      name: 'attention',
      changes: [
        addColumn(runs, 'questions', 0),
        addColumn(runs, 'last_answer', null),
        addColumn(runs, 'attention', ''),
        addColumn(runs, 'watched_until', 0),
        addIndex(runs, 'attention'),
        addIndex(runs, 'starter_attention'),
        backfill(runs, 'questions', countQuestions),
        backfill(runs, 'attention', ({ wait }) => attentionFor(wait)),
      ],
    },
    {
      format: 2,
      name: 'questions',
      changes: [rewrite(async (tx) => openRunQuestions(tx, await askedByRuns(tx)))],
    },
  ],
  events: [entityEvents, runEvents, fileEvents],
  commands: [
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
    retryCommand,
    inputCommand,
    listQuestions,
    listConnections,
    enableConnection,
    setCredential,
    hookCommand,
    listStores,
    listFiles,
    writeFile,
    readFile,
    removeFile,
  ],
  attention: [...runAttention, unreadyConnections],
  start: ({ system, actAs, captureContext }) => ({
    system,
    driver: new Driver(actAs, captureContext),
    watch: new ScheduleWatch(system, cronsAfter),
  }),
  stop: ({ driver }) => driver.close(),
  async dueAt(scope, { watch }) {
    const [checkAt, cron, { due, next = NEVER }] = await Promise.all([
      watch.dueAt(scope),
      nextCron(scope.tx),
      dueRuns(scope),
    ])
    const at = due.length > 0 ? scope.now : Math.min(checkAt, cron?.due_at ?? NEVER, next)
    return at === NEVER ? Infinity : at
  },
  async carryOn({ system, driver, watch }) {
    await watch.look()
    const nextAt = Math.min(
      (await fireDueCrons(system)) ?? NEVER,
      (await driver.takeUpDue()) ?? NEVER,
    )
    return nextAt === NEVER ? undefined : nextAt
  },
  beforeCommit: fireOnHappenings,
  afterCommit(happened, { driver }) {
    for (const one of happened) if (one.kind === 'run') driver.attend(one.id)
  },
  resumeRun,
  doctor: checkScripts,
  deactivate: endScripts,
  condemn: condemnRuns,
  purge: async (scope, erasure) => ({
    ...(await purgeRuns(scope, erasure)),
    ...(erasure.person && (await eraseFromScripts(scope, erasure.person))),
  }),
})
