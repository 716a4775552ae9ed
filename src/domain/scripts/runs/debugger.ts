import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, field, parseJson, type Scope, shorten, step } from '../../core/index.js'
import { entityVersions, NEVER } from '../definitions/entities.js'
import { abortRun } from './abort.js'
import { runLine, type RunPayload, runPayload, runText, summarise } from './payload.js'
import { questionsFor } from './questions.js'
import { followRun } from './run-command.js'
import { runs, type Wait } from './run-table.js'
import { isOver, maySee, NO_WAIT, requireRun, type Run, UNHELD } from './runs.js'

const CONTINUE_WAIT_SECONDS = 30
const PAGE = 100

export const openRunsCommand = defineCommand({
  name: 'sessions',
  description: 'List paused and parked runs, and what each waits for.',
  group: 'scripts',
  input: () => ({ after: field.numberAsText().optional() }),
  kind: 'read',
  async run({ after = 0 }, { tx, actor }) {
    const rows = await runs.find(tx, {
      index: 'status',
      equal: [['paused', 'waiting']],
      gt: [after],
    })
    const own = rows.filter((run) => maySee(actor, run)).sort((a, b) => a.id - b.id)
    const more = step('There are more', 'sessions', { after: String(own[PAGE - 1]?.id) })
    return {
      sessions: own.slice(0, PAGE).map(summarise),
      ...(own.length > PAGE && { next: [more] }),
    }
  },
  render: ({ sessions }) => sessions.map(runLine).join('\n') || 'No run is paused or waiting.',
})

export const positionCommand = defineCommand({
  name: 'position',
  description: 'Show the line and the call that a run has reached.',
  group: 'scripts',
  input: () => ({ run: field.numberAsText() }),
  kind: 'read',
  async run(input, scope) {
    const run = await requireRun(scope, input.run)
    const payload = await runPayload(scope, run)
    const { content } = await entityVersions.getKnown(scope.tx, run.version_id)
    return {
      ...payload,
      ...(payload.line && { source: shorten(content.split('\n')[payload.line - 1] ?? '', 300) }),
    }
  },
  render: (answer) =>
    [runText(answer), answer.source && `${answer.line} | ${answer.source}`]
      .filter(Boolean)
      .join('\n'),
})

export const continueCommand = defineCommand({
  name: 'continue',
  description: "Take a run one step on, or to its end. Only a person answers a script's question.",
  group: 'scripts',
  destructive: true,
  input: () => ({
    run: field.numberAsText(),
    'to-end': z.boolean().optional(),
    answer: field.longText('').optional(),
  }),
  kind: 'outside',
  readOnly: false,
  async run(
    { run: id, 'to-end': toEnd, answer },
    outside,
  ): Promise<RunPayload | { success: true; run: number }> {
    const isOwn = await outside.write(async (scope) => {
      const run =
        (answer !== undefined && (await askedOf(scope, id))) || (await requireRun(scope, id))
      const own = maySee(scope.actor, run)
      const wait = releasedWait(scope, run, answer)
      const allowed_steps = own && toEnd ? NEVER : Math.max(run.allowed_steps, run.steps + 1)
      await runs.update(scope.tx, [
        {
          id,
          allowed_steps,
          ...(wait && { ...UNHELD, wait, status: 'running', due_at: scope.now }),
        },
      ])
      scope.happened.push({ kind: 'run', id })
      return own
    })
    return isOwn ? followRun(outside, id, CONTINUE_WAIT_SECONDS) : { success: true, run: id }
  },
  render: (answer) => ('status' in answer ? runText(answer) : `Run ${answer.run} has your answer.`),
})

export const abortCommand = defineCommand({
  name: 'abort',
  description: 'Stop a run for good.',
  group: 'scripts',
  destructive: true,
  input: () => ({ run: field.numberAsText() }),
  kind: 'write',
  async run(input, scope) {
    const run = refuseEnded(await requireRun(scope, input.run))
    const aborted = await abortRun(scope, run, `${scope.actor.name} aborted it.`)
    return { success: true, ...(await runPayload(scope, aborted)) }
  },
  render: runLine,
})

async function askedOf(scope: Scope, id: number): Promise<Run | undefined> {
  const found = await runs.get(scope.tx, [id])
  return (await questionsFor(scope, found)).length > 0 ? found[0] : undefined
}

/** What the run goes on with; nothing if it waits for something that `continue` cannot give. */
function releasedWait({ actor }: Scope, run: Run, answer: string | undefined): Wait | undefined {
  const wait = refuseEnded(run).holder === '' ? run.wait.for : 'nothing'
  if (wait === 'answer') {
    if (actor.kind !== 'person')
      throw new PleachError(
        'forbidden',
        `Run ${run.id} asks a person, so no agent may answer. A person answers in the console, or with "pleach continue ${run.id}".`,
      )
    if (answer === undefined)
      throw new PleachError(
        'invalid',
        `Run ${run.id} waits for an answer. Pass it in the answer argument.`,
      )
    return { for: 'answered', value: answer }
  }
  if (wait === 'lost') {
    return answer === undefined
      ? NO_WAIT
      : {
          for: 'answered',
          value: { status: 200, ok: true, headers: {}, body: answer, json: parseJson(answer) },
        }
  }
  if (answer !== undefined)
    throw new PleachError('conflict', `Run ${run.id} has asked nothing. Leave answer out.`)
  return wait === 'continue' ? NO_WAIT : undefined
}

function refuseEnded(run: Run): Run {
  if (!isOver(run)) return run
  throw new PleachError('conflict', `Run ${run.id} has ended: it is ${run.status}.`, {
    next: [step('See its calls', 'history', { run: String(run.id) })],
  })
}
