import type { Reader } from '../../../ports/index.js'
import { allows } from '../../access/index.js'
import {
  type AttentionPage,
  defineCommand,
  field,
  firstById,
  ifFewer,
  inOrder,
  RANGES,
  type Scope,
  step,
  takeFirst,
  WITH_OTHERS_QUESTIONS,
} from '../../core/index.js'
import { fewTopicIds, seeTopics } from '../../topics/index.js'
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
  /** What an answer gives as its `question`. */
  readonly question_number: number
  /** The caller started it, or is an operator. */
  readonly may_see_run?: true
}

export const listQuestions = defineCommand({
  name: 'run_questions',
  description: "List the scripts' questions that you may answer, oldest first.",
  reach: 'person',
  grows: [WITH_OTHERS_QUESTIONS],
  input: () => ({ after_id: field.id(`Go on after this run; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ after_id = 0 }, scope) {
    const found = await openQuestions(scope, { after: after_id, limit: PAGE + 1 })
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

/** Those that a person may answer, oldest first. */
export function openQuestions(scope: Scope, { after, limit }: AttentionPage): Promise<Question[]> {
  const all = inOrder<{ id: number }, Run, Question>({
    stretch: (last, most) =>
      runs.find(scope.tx, {
        index: 'attention',
        equal: ['question'],
        gt: [last?.id ?? 0],
        limit: most,
      }),
    compare: (a, b) => a.id - b.id,
    keep: (rows) => questionsFor(scope, rows),
    after: { id: after },
    count: limit,
    shortcuts: scope.actor.operator ? [] : [(most) => askedInReach(scope, most)],
  })
  return takeFirst(all, limit)
}

/** The runs that ask in a guest's topics, or that it started. */
async function askedInReach(scope: Scope, most: number): Promise<Run[] | undefined> {
  const { tx, actor } = scope
  const topicIds = await fewTopicIds(scope, { sessionIds: async () => [] }, most)
  if (!topicIds) return undefined

  const found = await Promise.all([
    runs.find(tx, { index: 'asked', equal: ['question', topicIds], limit: most }),
    runs.find(tx, { index: 'starter_attention', equal: [actor.id, 'question'], limit: most }),
  ])
  return ifFewer(firstById(found), most)
}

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
      question_number: row.questions,
      ...(maySee(scope.actor, row) && { may_see_run: true }),
    }))
}

/** For a run from before they were numbered. One that has ended for good needs no count. */
export async function countQuestions({ id, status, wait }: Run, tx: Reader): Promise<number> {
  if (status === 'succeeded' || status === 'aborted') return 0

  let count = isQuestion(wait) || wait.for === 'answered' ? 1 : 0
  for await (const chunk of stepsOf(tx, id))
    count += chunk.filter(({ method }) => method === 'ask').length
  return count
}
