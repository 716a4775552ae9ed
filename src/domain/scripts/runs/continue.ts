import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import {
  defineCommand,
  field,
  parseJson,
  quoted,
  type Scope,
  step,
  type WriteScope,
} from '../../core/index.js'
import { answerable, closeRunQuestion, questions } from '../../questions/index.js'
import { NEVER } from '../definitions/entities.js'
import { answerSteps, type RunPayload, runText } from './payload.js'
import { followRun } from './run-command.js'
import { runs, type Wait } from './run-table.js'
import { maySee, NO_WAIT, openQuestion, refuseEnded, requireRun, type Run, UNHELD } from './runs.js'

const WAIT_SECONDS = 30

export const continueCommand = defineCommand({
  name: 'continue',
  description: "Take a run one step on, or to its end. Only a person answers a script's question.",
  group: 'scripts',
  destructive: true,
  input: () => ({
    run: field.numberAsText(),
    'to-end': z.boolean().optional(),
    answer: field.longText('').optional(),
    question: field.numberAsText().optional(),
  }),
  kind: 'outside',
  readOnly: false,
  abortable: true,
  async run(
    { run: id, 'to-end': toEnd, answer, question },
    outside,
  ): Promise<RunPayload | { success: true; run: number }> {
    const isOwn = await outside.write(async (scope) => {
      const run =
        (answer !== undefined && (await askedOf(scope, id))) || (await requireRun(scope, id))
      await release(scope, run, { toEnd, answer, question })
      return maySee(scope.actor, run)
    })
    return isOwn ? followRun(outside, id, WAIT_SECONDS) : { success: true, run: id }
  },
  render: (answer) => ('status' in answer ? runText(answer) : `Run ${answer.run} has your answer.`),
})

export async function resumeRun(scope: WriteScope, id: number, answer: string): Promise<void> {
  const run = await runs.getKnown(scope.tx, id)
  await release(scope, run, { answer, question: run.questions })
}

async function release(
  scope: WriteScope,
  run: Run,
  { toEnd, answer, question }: { toEnd?: boolean; answer?: string; question?: number },
): Promise<void> {
  const { tx, actor, now } = scope
  const wait = releasedWait(scope, refuseEnded(run), answer, question)
  const allowed_steps =
    maySee(actor, run) && toEnd ? NEVER : Math.max(run.allowed_steps, run.steps + 1)
  const last_answer = { actor_id: actor.id, to: run.wait.for, is_named: question !== undefined }
  await runs.update(tx, [
    {
      id: run.id,
      allowed_steps,
      ...(openQuestion(run) !== undefined && { last_answer }),
      ...(wait && { ...UNHELD, wait, status: 'running', due_at: now }),
    },
  ])
  if (wait && run.wait.for === 'answer') await closeRunQuestion(tx, run.id)
  scope.happened.push({ kind: 'run', id: run.id })
}

async function askedOf(scope: Scope, id: number): Promise<Run | undefined> {
  const asked = await questions.find(scope.tx, { index: 'run', equal: [id] })
  return (await answerable(scope, asked)).length > 0 ? runs.getOne(scope.tx, id) : undefined
}

/** What the run goes on with; nothing if it waits for something that `continue` cannot give. */
function releasedWait(
  { actor }: Scope,
  run: Run,
  answer?: string,
  question?: number,
): Wait | undefined {
  const wait = run.holder === '' ? run.wait.for : 'nothing'
  if (wait === 'answer' && actor.kind !== 'person')
    throw new PleachError(
      'forbidden',
      `Run ${run.id} asks a person, so no agent may answer. A person answers in the console, or with "pleach continue ${run.id}".`,
    )
  if (wait === 'answer' && answer === undefined && question === undefined) throw noAnswer(run)
  if (question !== undefined || mayBeLate(run, actor.id, answer)) refuseOtherQuestion(run, question)

  if (wait === 'answer') {
    if (answer === undefined) throw noAnswer(run)
    return { for: 'answered', value: answer, note: `${actor.name} answered.` }
  }
  if (run.wait.for === 'lost' && wait === 'lost') {
    const lost = run.wait.why ?? 'Its outcome was lost.'
    if (answer === undefined)
      return { for: 'again', note: `${lost} ${actor.name} had it sent again.` }

    const value = { status: 200, ok: true, headers: {}, body: answer, json: parseJson(answer) }
    const note = `${lost} ${actor.name} said that it arrived, and gave this answer in its place.`
    return { for: 'answered', value, note }
  }
  if (answer !== undefined)
    throw new PleachError('conflict', `Run ${run.id} has asked nothing. Leave answer out.`)
  return wait === 'continue' ? NO_WAIT : undefined
}

/**
 * Whether an answer that names no question may be meant for the one before. One caller who answers
 * question after question, and never names one, is taken to mean the open one.
 */
function mayBeLate({ wait, last_answer: last }: Run, actorId: number, answer?: string): boolean {
  if (!last) return false
  if (wait.for === 'lost' && last.to === 'answer') return answer !== undefined
  return last.is_named || last.actor_id !== actorId
}

function refuseOtherQuestion(run: Run, named: number | undefined): void {
  const open = openQuestion(run)
  if (named === open) return

  const asks =
    run.wait.for === 'answer'
      ? `asks ${quoted(run.wait.question, 300)}`
      : 'asks whether a write arrived whose outcome was lost'
  const next = open
    ? answerSteps(run)
    : [step('See where it stands', 'position', { run: String(run.id) })]
  if (named === undefined)
    throw new PleachError(
      'conflict',
      `Run ${run.id} has asked more than once, so say which question you mean. Question ${open} ${asks}. Nothing was changed.`,
      { next },
    )

  const why =
    named > run.questions ? 'has not been asked' : 'was settled already, so this came too late'
  const now = open ? ` Question ${open} is open, and ${asks}.` : ''
  throw new PleachError('conflict', `Question ${named} of run ${run.id} ${why}.${now}`, { next })
}

function noAnswer(run: Run): PleachError {
  return new PleachError(
    'invalid',
    `Run ${run.id} waits for an answer. Pass it in the answer argument.`,
    { next: answerSteps(run) },
  )
}
