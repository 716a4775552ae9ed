import { type NextStep, PleachError } from '../../../ports/index.js'
import {
  defineCommand,
  field,
  isoTime,
  parseJson,
  type Scope,
  shorten,
  step,
  toJson,
} from '../../core/index.js'
import { problemOf, statusOf } from './journal.js'
import {
  originOf,
  originText,
  runLine,
  type RunOrigin,
  type RunPayload,
  runPayload,
  type RunSummary,
  runText,
  summarise,
} from './payload.js'
import { runs } from './run-table.js'
import { requireRun, runDocuments, type RunStep, runSteps } from './runs.js'

const RUNS_PER_PAGE = 50
const CALLS_PER_PAGE = 100
const EXCERPT = 120

interface Remarks {
  /** Of a request that was answered. */
  readonly status?: number
  /** What went wrong. An error status counts, though the call gave the script an answer and is `ok`. */
  readonly problem?: string
  /** Where its outcome came from, if not from the call itself. */
  readonly note?: string
  /** Its outcome was lost, and someone gave one in its place. */
  readonly assumed?: true
  /** It is of an earlier attempt, and a retry has gone back before it. */
  readonly set_aside?: true
}

export interface CallSummary extends Remarks {
  readonly step: number
  readonly call: string
  readonly line: number
  readonly ok: boolean
  /** The start of the JSON; `inspect` has all of it. */
  readonly arguments: string
  readonly result: string
}

export type Journal =
  | (RunPayload & RunOrigin & { readonly calls: readonly CallSummary[] })
  | { readonly runs: readonly RunSummary[]; readonly next?: readonly NextStep[] }

export const journalCommand = defineCommand({
  name: 'history',
  description: "A run's status, result and calls; with no run, the recent runs.",
  group: 'scripts',
  input: () => ({ run: field.numberAsText().optional(), after: field.numberAsText().optional() }),
  kind: 'read',
  async run({ run: id, after }, scope): Promise<Journal> {
    if (id === undefined) return recentRuns(scope, after)

    const run = await requireRun(scope, id)
    const rows = await runSteps.find(scope.tx, {
      index: 'run',
      equal: [id],
      gt: [after ?? 0],
      limit: CALLS_PER_PAGE,
    })
    const calls = rows.map((row) => ({
      step: row.step,
      call: `ctx.${row.method}`,
      line: row.line,
      ok: row.ok,
      arguments: shorten(row.args, EXCERPT),
      result: shorten(row.outcome, EXCERPT),
      ...remarksOn(row),
    }))
    const payload = await runPayload(scope, run)
    const last = rows.at(-1)?.step ?? run.steps
    const more =
      last < run.steps
        ? [step('There are more calls', 'history', { run: String(id), after: String(last) })]
        : []
    const whole =
      calls.length > 0
        ? [step('See a call whole', 'inspect', { run: String(id), step: String(last) })]
        : []
    return {
      ...payload,
      ...(await originOf(scope, run)),
      calls,
      next: [...payload.next.filter(({ tool }) => tool !== 'history'), ...more, ...whole],
    }
  },
  render: (answer) =>
    'runs' in answer
      ? answer.runs.map(runLine).join('\n') || 'No runs.'
      : [originText(answer), ...answer.calls.map(callLine), runText(answer)].join('\n'),
})

export const inspectCommand = defineCommand({
  name: 'inspect',
  description: "One call's whole arguments and result.",
  group: 'scripts',
  input: () => ({ run: field.numberAsText(), step: field.numberAsText() }),
  kind: 'read',
  async run(input, scope) {
    const run = await requireRun(scope, input.run)
    const row = await runSteps.first(scope.tx, { index: 'run', equal: [run.id, input.step] })
    if (!row)
      throw new PleachError(
        'not_found',
        `Run ${run.id} has no step ${input.step}: it has taken ${run.steps}.`,
      )
    const outcome = parseJson(row.outcome)
    return {
      run: run.id,
      step: row.step,
      call: `ctx.${row.method}`,
      line: row.line,
      at: isoTime(row.at),
      ok: row.ok,
      arguments: parseJson(row.args),
      ...remarksOn(row),
      ...(row.ok ? { result: outcome } : { refusal: outcome }),
    }
  },
  render: (answer) => toJson(answer, 2),
})

export const inputCommand = defineCommand({
  name: 'run_input',
  description: 'The whole input that a run was started with.',
  group: 'scripts',
  reach: 'unlisted',
  input: () => ({ run: field.id('The run') }),
  kind: 'read',
  async run(input, scope) {
    const { id } = await requireRun(scope, input.run)
    return { run: id, input: parseJson((await runDocuments.getKnown(scope.tx, id)).input) }
  },
  render: ({ input }) => toJson(input, 2),
})

function remarksOn(row: RunStep): Remarks {
  const [status, problem] = [statusOf(row), problemOf(row)]
  return {
    ...(row.assumed ? { assumed: true } : status && { status }),
    ...(problem && { problem }),
    ...(row.note !== '' && { note: row.note }),
    ...(row.standing !== '' && { set_aside: true }),
  }
}

function callLine(one: CallSummary): string {
  const failure = one.ok ? `failed with ${one.status}:` : 'failed:'
  const outcome = `${one.problem ? failure : '→'} ${one.result}`
  const remarks = [one.note, one.set_aside && 'Set aside by a retry.'].filter(Boolean).join(' ')
  return `${one.step}. line ${one.line}: ${one.call} ${one.arguments} ${outcome}${remarks && ` (${remarks})`}`
}

async function recentRuns({ tx, actor }: Scope, after = Number.MAX_SAFE_INTEGER): Promise<Journal> {
  const range = actor.operator
    ? ({ index: 'id' } as const)
    : ({ index: 'starter', equal: [actor.id] } as const)
  const rows = await runs.find(tx, {
    ...range,
    lt: [after],
    descending: true,
    limit: RUNS_PER_PAGE + 1,
  })
  const more = step('There are older ones', 'history', {
    after: String(rows[RUNS_PER_PAGE - 1]?.id),
  })
  return {
    runs: rows.slice(0, RUNS_PER_PAGE).map(summarise),
    ...(rows.length > RUNS_PER_PAGE && { next: [more] }),
  }
}
