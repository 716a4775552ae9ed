import { PleachError } from '../../../ports/index.js'
import { actors, isDeactivated } from '../../access/index.js'
import {
  causeOf,
  type Command,
  defineCommand,
  field,
  type InputOf,
  type Scope,
  step,
  unique,
  type WriteScope,
} from '../../core/index.js'
import { admit } from '../../dispatch/index.js'
import {
  type EntityVersion,
  entityVersions,
  NEVER,
  requireEntity,
  requireFolderAccess,
} from '../definitions/entities.js'
import { isDoubtful, isEffect, setAside } from './earlier-attempts.js'
import { problemOf, stepsOf } from './journal.js'
import { retrySteps, runPayload, runText } from './payload.js'
import { followRun } from './run-command.js'
import { runs } from './run-table.js'
import { NO_WAIT, PURGED, requireRun, type Run, runDocuments, runSteps, UNHELD } from './runs.js'

const retryInput = () => ({
  run: field.id('The failed run'),
  version: field.id('The version of the script to go on with, if it has changed').optional(),
  from_step: field.id('Take this step again, even if it went well').optional(),
  attempt: field.id('Refuse unless this is still the attempt that failed').optional(),
  wait: field.wait('Seconds to wait for its outcome').optional(),
})

export const retryCommand = defineCommand({
  name: 'run_retry',
  description:
    'Try a failed run again from the step that failed. What its other steps did is not done again.',
  group: 'scripts',
  reach: 'unlisted',
  destructive: true,
  input: retryInput,
  kind: 'outside',
  readOnly: false,
  abortable: true,
  async run(input, outside) {
    const retried = await outside.write(async (scope) =>
      runPayload(scope, await retry(scope, input, outside.commands)),
    )
    return input.wait ? followRun(outside, input.run, input.wait) : retried
  },
  render: runText,
})

async function retry(
  scope: WriteScope,
  input: InputOf<ReturnType<typeof retryInput>>,
  commands: readonly Command[],
): Promise<Run> {
  const { tx, now } = scope
  const run = await requireFailed(scope, input)
  const version = await requireVersion(scope, run, input.version)
  const limited_by = unique([...run.limited_by, version.author_id]).filter(
    (id) => id !== run.starter_id,
  )
  const gone = (await actors.get(tx, [run.starter_id, ...limited_by])).find(isDeactivated)
  if (gone)
    throw new PleachError(
      'conflict',
      `Run ${run.id} acts for ${gone.name}, who is deactivated, so it cannot go on. Start it again.`,
    )

  const { cause, refusal } = await admit(scope, causeOf(scope))
  if (refusal) throw new PleachError('conflict', `Run ${run.id} was not retried. ${refusal.reason}`)

  const isFixed = version.id !== run.version_id
  const from = input.from_step ?? (await failedStep(scope, run, commands, isFixed))
  if (from !== undefined) await rewind(scope, run, from)

  const retried = {
    ...run,
    ...UNHELD,
    ...cause,
    version_id: version.id,
    version: version.version,
    limited_by,
    attempt: run.attempt + 1,
    status: 'running',
    due_at: now,
    allowed_steps: NEVER,
    wait: NO_WAIT,
    watched_until: 0,
    error: '',
    error_line: 0,
    ended_at: 0,
  } as const
  await runs.update(tx, [retried])
  scope.happened.push({ kind: 'run', id: run.id })
  return retried
}

async function requireFailed(
  scope: Scope,
  input: InputOf<ReturnType<typeof retryInput>>,
): Promise<Run> {
  const run = await requireRun(scope, input.run)
  requireFolderAccess(scope.actor, 'read')
  const conflict = (why: string) =>
    new PleachError('conflict', `Run ${run.id} ${why}`, {
      next: [step('See its calls', 'history', { run: String(run.id) })],
    })

  if (run.status !== 'failed')
    throw conflict(`is ${run.status}, and only a failed run can be retried.`)
  if ((input.attempt ?? run.attempt) !== run.attempt)
    throw conflict(
      `has failed in attempt ${run.attempt}, not ${input.attempt}. Read it again first.`,
    )
  if ((await runDocuments.getKnown(scope.tx, run.id)).input === PURGED)
    throw conflict('held text that a purge erased, so it cannot be replayed. Start it again.')
  return run
}

/** A newer version gets all that the run has read, and its author may be another, so it is never assumed. */
async function requireVersion(scope: Scope, run: Run, wanted?: number): Promise<EntityVersion> {
  const script = await requireEntity(scope.tx, run.script, 'script')
  const next = retrySteps(run, script.version)
  if (wanted === undefined && script.version !== run.version)
    throw new PleachError(
      'invalid',
      `Run ${run.id} failed in version ${run.version} of ${run.script}, which is at version ${script.version} by now. Say which version to go on with.`,
      { next },
    )

  const equal = [script.id, wanted ?? run.version]
  const version = await entityVersions.first(scope.tx, { index: 'entity', equal })
  if (version) return version
  throw new PleachError('not_found', `The script ${run.script} has no version ${wanted}.`, { next })
}

/**
 * The first step that failed since the last effect, or else the last read, whose answer may differ by
 * now. A failure before that effect counts only if no fix of the script can be what helps.
 */
async function failedStep(
  { tx }: Scope,
  run: Run,
  commands: readonly Command[],
  isFixed: boolean,
): Promise<number | undefined> {
  let sinceEffect: { failed?: number; read?: number } = {}
  let lastFailed: number | undefined
  for await (const chunk of stepsOf(tx, run.id)) {
    for (const one of chunk.filter(({ standing }) => standing === '')) {
      if (problemOf(one) !== undefined) {
        sinceEffect.failed ??= one.step
        lastFailed = one.step
      } else if (isEffect(one, commands)) sinceEffect = {}
      else if (one.method !== 'log' && one.method !== 'sleep') sinceEffect.read = one.step
    }
  }
  return sinceEffect.failed ?? sinceEffect.read ?? (isFixed ? undefined : lastFailed)
}

async function rewind(scope: WriteScope, run: Run, from: number): Promise<void> {
  const first = await runSteps.first(scope.tx, { index: 'run', equal: [run.id, from] })
  if (!first)
    throw new PleachError(
      'not_found',
      `Run ${run.id} has no step ${from}: it has taken ${run.steps}.`,
    )
  if (first.standing === 'reused')
    throw new PleachError(
      'conflict',
      `A later step of run ${run.id} stands for step ${from}, and its note says so. Retry from that one.`,
    )

  if (first.standing === '') await setAside(scope, run.id, from, 'spare')
  if (!isDoubtful(first)) await runSteps.update(scope.tx, [{ id: first.id, standing: 'redone' }])
}
