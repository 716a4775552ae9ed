import { allows } from '../../access/index.js'
import { defineCommand, field, RANGES, type Scope, step } from '../../core/index.js'
import { seeTopics } from '../../topics/index.js'
import { runs } from './run-table.js'
import { maySee, type Run } from './runs.js'

const PAGE = RANGES.pageRows.usual

export interface Question {
  readonly run: number
  readonly script: string
  readonly topic_id: number
  /** Its first 2,000 characters. The message in the topic has all of it. */
  readonly question: string
}

export const listQuestions = defineCommand({
  name: 'run_questions',
  description: "List the scripts' questions that you may answer, oldest first.",
  reach: 'person',
  input: () => ({ after_id: field.id(`Go on after this run; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ after_id = 0 }, scope) {
    const waiting = await runs.find(scope.tx, {
      index: 'status',
      equal: ['waiting'],
      gt: [after_id],
    })
    const found = await questionsFor(scope, waiting)
    const more = step('There are more', 'run_questions', { after_id: found[PAGE - 1]?.run })
    return { questions: found.slice(0, PAGE), ...(found.length > PAGE && { next: [more] }) }
  },
  render: ({ questions }) =>
    questions
      .map(({ run, script, question }) => `Run ${run} of ${script}: ${question}`)
      .join('\n') || 'No script is waiting for an answer.',
})

/** Whoever may post where a question was asked may answer it, without seeing the run. */
export async function questionsFor(scope: Scope, rows: readonly Run[]): Promise<Question[]> {
  const asked = rows.flatMap((row) => (row.wait.for === 'answer' ? { row, wait: row.wait } : []))
  const seen = await seeTopics(
    scope,
    asked.map(({ wait }) => wait.topic_id),
  )
  return asked
    .filter(
      ({ row, wait }) =>
        maySee(scope.actor, row) ||
        allows(seen.get(wait.topic_id)?.level ?? 'no_access', 'feedback'),
    )
    .map(({ row, wait: { topic_id, question } }) => ({
      run: row.id,
      script: row.script,
      topic_id,
      question,
    }))
}
