import type { Reader, ScriptCall } from '../../../ports/index.js'
import { isRecord, parseJson, shorten, toJson, type WriteScope } from '../../core/index.js'
import { type Run, type RunStep, runSteps } from './runs.js'

const CHUNK = 200

/** A run's steps after the one given, a chunk at a time. */
export async function* stepsOf(tx: Reader, runId: number, after = 0): AsyncGenerator<RunStep[]> {
  for (let from: number | undefined = after; from !== undefined;) {
    const query = { index: 'run', equal: [runId], limit: CHUNK } as const
    const rows: RunStep[] = await runSteps.find(tx, { ...query, gt: [from] })
    yield rows
    from = rows[CHUNK - 1]?.step
  }
}

/** The status with which a request was answered. */
export function statusOf({ method, ok, outcome }: RunStep): number | undefined {
  const response = method === 'http' && ok ? parseJson(outcome) : undefined
  return isRecord(response) && typeof response.status === 'number' ? response.status : undefined
}

/** What went wrong in a step. A request's error status counts, though `ctx.http` does not throw. */
export function problemOf(step: RunStep): string | undefined {
  if (step.ok) {
    const status = statusOf(step) ?? 0
    return status >= 300 ? `The service answered ${status}.` : undefined
  }

  const refusal = parseJson(step.outcome)
  const message = isRecord(refusal) && refusal.message
  return typeof message === 'string' ? shorten(message, 300) : 'It was refused.'
}

/** A run that ends in the middle of a request gets a step for it. Gives the run's new count. */
export async function recordCutOff({ tx, now }: WriteScope, run: Run): Promise<number> {
  const { wait, pending } = run
  const maybe_sent = wait.for === 'sent' || wait.for === 'lost'
  if (!pending || !(maybe_sent || wait.for === 'response')) return run.steps

  const message = maybe_sent
    ? 'The run ended with no answer to this, so it may or may not have happened.'
    : 'The run ended before the answer came.'
  await runSteps.insertOne(tx, {
    ...pending,
    run_id: run.id,
    step: run.steps + 1,
    version: run.version,
    ok: false,
    outcome: toJson({ message, maybe_sent }),
    at: now,
    note: wait.for === 'lost' ? (wait.why ?? '') : '',
    assumed: false,
    standing: '',
  })
  return run.steps + 1
}

export type Call = Pick<ScriptCall, 'method' | 'args' | 'line'>
