import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { approvals } from '../../approvals/index.js'
import {
  causeOf,
  checkLimit,
  defineCommand,
  field,
  LIMITS,
  type OutsideScope,
  parseJson,
  toJson,
  type WriteScope,
} from '../../core/index.js'
import { admit, announceEnd } from '../../dispatch/index.js'
import { requireEntity, requireFolderAccess } from '../definitions/entities.js'
import { runLine, type RunPayload, runPayload, runText } from './payload.js'
import { runs } from './run-table.js'
import { isOver, requireRun, type Run, startRun } from './runs.js'

/** A document, as JSON text or as the value itself. */
const documentField = () =>
  field
    .parsed<string, unknown>("must be a JSON document, such as a file's contents", (value) => {
      const json = typeof value === 'string' ? parseJson(value) : value
      return json === undefined ? undefined : toJson(json)
    })
    .meta({ type: 'string', description: 'The JSON document itself' })

const shape = () => ({
  script: z.string(),
  input: documentField().optional(),
  debug: field.flag('Pause before each ctx call').optional(),
  'no-wait': z.boolean().optional(),
  wait: field.waitAsText().optional(),
})

export const runFields = z.lazy(() => z.object(shape()))

export const runCommand = defineCommand({
  name: 'run',
  description: 'Start a script. It answers at once unless given wait. Asking twice starts twice.',
  group: 'scripts',
  destructive: true,
  input: shape,
  kind: 'outside',
  readOnly: false,
  abortable: true,
  async run(input, outside) {
    if (input['no-wait'] && input.wait)
      throw new PleachError('invalid', 'Give wait or no-wait, not both.')
    const started = await outside.write((scope) => beginRun(scope, input))
    return input.wait ? followRun(outside, started.run, input.wait) : started
  },
  render: runText,
})

export async function beginRun(
  scope: WriteScope,
  { script: name, input = '{}', debug, 'no-wait': isLeft }: z.output<typeof runFields>,
): Promise<RunPayload> {
  requireFolderAccess(scope.actor, 'read')
  checkLimit(LIMITS.stepChars, 'The input', input.length)
  const script = await requireEntity(scope.tx, name, 'script')
  const { cause, refusal } = await admit(scope, causeOf(scope))
  // What a turn or another run starts outlives it.
  const isWatched = !isLeft && cause.hops === 0
  const error = refusal?.reason
  const run = await startRun(scope, { script, input, debug, cause, error, isWatched })
  if (refusal?.isFirst) await announceEnd(scope, `Run ${run.id} was not started. ${refusal.reason}`)
  scope.happened.push({ kind: 'run', id: run.id })
  return runPayload(scope, run)
}

export const waitForRun = defineCommand({
  name: 'run_wait',
  description:
    'Wait until a run has ended or needs someone. One that failed is then refused as run_failed.',
  group: 'scripts',
  reach: 'unlisted',
  input: () => ({
    run: field.id('The run'),
    wait: field.wait('Seconds to wait').optional(),
    past_step: z
      .int()
      .min(0)
      .optional()
      .describe('Keep waiting while it is stopped after this many steps'),
  }),
  kind: 'outside',
  readOnly: true,
  async run({ run, wait = 0, past_step }, outside) {
    await outside.read((scope) => requireRun(scope, run))
    return followRun(outside, run, wait, past_step)
  },
  render: runText,
})

export async function followRun(
  outside: OutsideScope,
  id: number,
  seconds: number,
  pastStep?: number,
): Promise<RunPayload> {
  const isAtRest = (run: Run) =>
    isOver(run) || (run.status !== 'running' && run.wait.for !== 'sleep' && !run.needs_approval)
  // Polled, since a run writes at every step and each would wake a watcher.
  await outside.waitFor({ tables: [], seconds, pollMs: 20 }, () =>
    outside.read(async ({ tx }) => {
      const run = await runs.getKnown(tx, id)
      const approval =
        run.wait.for === 'approval' ? await approvals.getOne(tx, run.wait.approval_id) : undefined
      if (run.steps === pastStep && !isOver(run)) return undefined
      return isAtRest(run) || approval?.status === 'pending' || undefined
    }),
  )
  return refuseIfFailed(
    await outside.read(async (scope) => runPayload(scope, await runs.getKnown(scope.tx, id))),
  )
}

function refuseIfFailed(payload: RunPayload): RunPayload {
  if (payload.status !== 'failed' && payload.status !== 'aborted') return payload
  const { next, ...details } = payload
  throw new PleachError('run_failed', runLine(payload), { details, next })
}
