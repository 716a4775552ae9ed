import type { Reader } from '../../../ports/index.js'
import {
  byId,
  defineCommand,
  field,
  RANGES,
  type Scope,
  step,
  WITH_OTHERS_QUESTIONS,
} from '../../core/index.js'
import { listAnswerable, type RunQuestion } from '../../questions/index.js'
import { stepsOf } from './journal.js'
import { runs } from './run-table.js'
import { isQuestion, maySee, type Run } from './runs.js'

const PAGE = RANGES.pageRows.usual

export interface Question {
  readonly run: number
  readonly script: string
  readonly topic_id: number
  /** Its first 2,000 characters. The message in the topic has all of it. */
  readonly question: string
  readonly choices?: readonly string[]
  /** What an answer gives as its `question`. */
  readonly question_number: number
  /** The caller started it, or is an operator. */
  readonly may_see_run?: true
}

export const listQuestions = defineCommand({
  name: 'run_questions',
  description: "List the scripts' questions that you may answer, oldest first.",
  reach: 'person',
  grows: [{ ...WITH_OTHERS_QUESTIONS, in: ['questions.run', 'topics.id'] }],
  input: () => ({ after_id: field.id(`Go on after this run; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ after_id = 0 }, scope) {
    const found = await openQuestions(scope, after_id)
    const more = step('There are more', 'run_questions', { after_id: found[PAGE - 1]?.run })
    return { questions: found.slice(0, PAGE), ...(found.length > PAGE && { next: [more] }) }
  },
  render: ({ questions }) =>
    questions
      .map(
        (one) =>
          `Run ${one.run} of ${one.script}, question ${one.question_number}: ${one.question}`,
      )
      .join('\n') || 'No script is waiting for an answer.',
})

async function openQuestions(scope: Scope, after: number): Promise<Question[]> {
  const found = await listAnswerable(scope, { after, limit: PAGE + 1 }, { by: 'run_id' })
  const asked = found.map(({ question }) => question)
  const askers = byId(
    await runs.get(
      scope.tx,
      asked.map(({ run_id }) => run_id),
    ),
  )
  return asked.flatMap(({ run_id, topic_id, text, choices }) => {
    const run = askers.get(run_id)
    if (!run) return []
    return {
      run: run_id,
      script: run.script,
      topic_id,
      question: text,
      ...(choices.length > 0 && { choices }),
      question_number: run.questions,
      ...(maySee(scope.actor, run) && { may_see_run: true }),
    }
  })
}

/** What the waiting runs themselves know of their questions, which in format 1 was all. */
export async function askedByRuns(tx: Reader): Promise<RunQuestion[]> {
  const waiting = await runs.find(tx, { index: 'status', equal: ['waiting'] })
  return waiting.flatMap(({ id, script, starter_id, wait, created_at }) => {
    if (wait.for !== 'answer') return []
    const asked = { topic_id: wait.topic_id, message_id: 0, text: wait.question, choices: [] }
    return { ...asked, run_id: id, script, asker_id: starter_id, created_at }
  })
}

/** For a run from before they were numbered. One that has ended for good needs no count. */
export async function countQuestions({ id, status, wait }: Run, tx: Reader): Promise<number> {
  if (status === 'succeeded' || status === 'aborted') return 0

  let count = isQuestion(wait) || wait.for === 'answered' ? 1 : 0
  for await (const chunk of stepsOf(tx, id))
    count += chunk.filter(({ method }) => method === 'ask').length
  return count
}
