import type { NextStep } from '../../../ports/index.js'
import { actors } from '../../access/index.js'
import { isoTime, parseJson, type Scope, shorten, step, toJson } from '../../core/index.js'
import { entities } from '../definitions/entities.js'
import type { RunStatus } from './run-table.js'
import { isOver, openQuestion, type Run, runDocuments } from './runs.js'

/** A run that has been due for longer than this has nobody looking after it. */
const UNATTENDED_MS = 2000
const INPUT_LENGTH = 4000

export const NO_PROCESS =
  'No process is running it. It resumes once "pleach serve" or a worker runs, or with'

export interface RunSummary {
  readonly run: number
  readonly script: string
  readonly version: number
  readonly status: RunStatus
  readonly steps: number
  readonly trigger?: string
  readonly waiting_for?: string
  /** What an answer to that gives as its `question`. */
  readonly question_number?: number
  /** From the first retry on. */
  readonly attempt?: number
  readonly error?: string
  readonly line?: number
  readonly created_at: string
}

export interface RunPayload extends RunSummary {
  readonly result?: unknown
  readonly pending?: { readonly call: string; readonly arguments: unknown }
  /** Of a failed run's script, unless that was removed. */
  readonly newest_version?: number
  readonly next: readonly NextStep[]
}

export interface RunOrigin {
  readonly starter: string
  readonly input?: unknown
  /** In place of a long input, the start of its JSON. `run_input` has all of it. */
  readonly input_start?: string
}

export function summarise(run: Run): RunSummary {
  const waiting_for = isOver(run) || run.status === 'running' ? undefined : waitText(run)
  const question_number = openQuestion(run)
  const line = run.error_line || run.pending?.line
  return {
    run: run.id,
    script: run.script,
    version: run.version,
    status: run.status,
    steps: run.steps,
    ...(run.trigger !== '' && { trigger: run.trigger }),
    ...(waiting_for && { waiting_for }),
    ...(question_number && { question_number }),
    ...(run.attempt > 1 && { attempt: run.attempt }),
    ...(run.error !== '' && { error: run.error }),
    ...(line ? { line } : {}),
    created_at: isoTime(run.created_at),
  }
}

export async function runPayload({ tx, now }: Scope, run: Run): Promise<RunPayload> {
  const { pending } = run
  const script =
    run.status === 'failed'
      ? await entities.first(tx, { index: 'name', equal: ['script', run.script] })
      : undefined
  const newest_version = script && !script.removed ? script.version : undefined
  return {
    ...summarise(run),
    ...(run.status === 'succeeded' && {
      result: parseJson((await runDocuments.getKnown(tx, run.id)).result),
    }),
    ...(pending && {
      pending: {
        call: `ctx.${pending.method}`,
        arguments: parseJson(pending.args) ?? pending.args,
      },
    }),
    ...(newest_version && { newest_version }),
    next: [...nextSteps(run, now), ...(newest_version ? retrySteps(run, newest_version) : [])],
  }
}

export async function originOf({ tx }: Scope, run: Run): Promise<RunOrigin> {
  const { input } = await runDocuments.getKnown(tx, run.id)
  return {
    starter: (await actors.getKnown(tx, run.starter_id)).name,
    ...(input.length > INPUT_LENGTH
      ? { input_start: shorten(input, INPUT_LENGTH) }
      : { input: parseJson(input) }),
  }
}

export function originText({
  starter,
  trigger,
  input,
  input_start,
}: RunOrigin & RunSummary): string {
  const who = trigger ? `the trigger ${trigger}, as ${starter}` : starter
  return `Started by ${who}, with ${shorten(input_start ?? toJson(input), 300)}`
}

export function runLine({ run, script, status, waiting_for, error, line }: RunSummary): string {
  const why = error ?? (waiting_for && withFullStop(`It waits for ${waiting_for}`))
  return `Run ${run} of ${script}: ${status}${line ? ` at line ${line}` : ''}.${why ? ` ${why}` : ''}`
}

/** A question brings its own closing mark, perhaps inside quotes. */
function withFullStop(text: string): string {
  return /[.?!…。？！]["'”’)]*$/.test(text) ? text : `${text}.`
}

export function runText(payload: RunPayload): string {
  const { pending, result } = payload
  return [
    runLine(payload),
    pending && `Next: ${pending.call} ${shorten(toJson(pending.arguments), 300)}`,
    result !== undefined && toJson(result, 2),
  ]
    .filter(Boolean)
    .join('\n')
}

function waitText({ wait }: Run): string | undefined {
  switch (wait.for) {
    case 'continue':
      return 'continue'
    case 'sleep':
      return `the end of a sleep, at ${isoTime(wait.until)}`
    case 'approval':
      return `approval ${wait.approval_id}`
    case 'answer':
      return `a person's answer, in topic ${wait.topic_id}, to: ${shorten(wait.question, 300)}`
    case 'lost':
      return `a decision: a write was sent and its outcome was lost, so it may or may not have happened${wait.why ? `. ${wait.why}` : ''}`
    default:
      return undefined
  }
}

function nextSteps(row: Run, now: number): NextStep[] {
  const run = String(row.id)
  const history = step(isOver(row) ? 'See its calls' : 'Read its outcome later', 'history', { run })
  if (isOver(row)) return [history]
  if (row.due_at < now - UNATTENDED_MS) return [step(NO_PROCESS, 'continue', { run }), history]
  if (row.status === 'running') return [history]

  const { wait } = row
  switch (wait.for) {
    case 'continue':
      return [
        step('Take this step', 'continue', { run }),
        step('Or run to the end', 'continue', { run, 'to-end': true }),
      ]
    case 'answer':
      return [...answerSteps(row), history]
    case 'approval':
      return [{ why: `A person decides, with: pleach approve ${wait.approval_id}` }, history]
    case 'lost':
      return answerSteps(row)
    default:
      return [history]
  }
}

/** The ways to settle a run's open question. Each names it, so that it settles no later one. */
export function answerSteps({ id, questions, wait }: Run): NextStep[] {
  const which = { run: String(id), question: String(questions) }
  const answer = { ...which, answer: '…' }
  if (wait.for === 'answer') return [step('A person answers', 'continue', answer)]
  return [
    step(
      'Check the outside service. If the request arrived, go on with its answer',
      'continue',
      answer,
    ),
    step('If not, send it again', 'continue', which),
    step('Or give up', 'abort', { run: which.run }),
  ]
}

export function retrySteps({ id: run, version, attempt }: Run, newest: number): NextStep[] {
  if (newest === version)
    return [step('Retry from the step that failed', 'run_retry', { run, attempt })]
  return [
    step('Retry with the newest version', 'run_retry', { run, attempt, version: newest }),
    step('Or with the one that failed', 'run_retry', { run, attempt, version }),
  ]
}
