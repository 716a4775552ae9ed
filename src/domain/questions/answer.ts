import { PleachError } from '../../ports/index.js'
import { requireLevel } from '../access/index.js'
import {
  checkLimit,
  defineCommand,
  field,
  firstFew,
  LIMITS,
  onceField,
  quoted,
  type Scope,
  step,
  type WriteScope,
} from '../core/index.js'
import { requireOpenTopic, requireTopic, seeTopics } from '../topics/index.js'
import { answerable, maySeeRun } from './answerable.js'
import { isOpen, type Question, questions } from './questions.js'
import { type Resumer, resumeTask } from './resume.js'
import { say } from './say.js'

/** How many of a topic's questions are looked at for an answer that names none. */
const MOST_SEEN = 50
const MOST_OFFERED = 5

export interface Answered {
  readonly success: true
  readonly question: number
  readonly topic_id: number
  /** The answer to a task's question is a message. */
  readonly message_id?: number
  /** That to a script's goes to its run. */
  readonly run?: number
  /** The caller started that run, or is an operator. */
  readonly may_see_run?: true
  /** What follows from it. */
  readonly note: string
}

export const answerCommand = (resumer: () => Resumer | undefined) =>
  defineCommand({
    name: 'question_answer',
    description:
      'Answer the question of an agent or a script, so that its work goes on. Needs feedback access where it was asked.',
    reach: 'person',
    input: () => ({
      id: field.id('The task, or the topic in which a script asked').optional(),
      answer: field.longText('One of its choices, or any other text'),
      question: field.id('Or the question, which is needed where several are open').optional(),
      once: onceField(),
    }),
    kind: 'write',
    async run({ id, answer, question: named }, scope): Promise<Answered> {
      if (answer.trim() === '…')
        throw new PleachError('invalid', 'Put your answer in place of the "…".')
      const question = await (id === undefined
        ? requireNamed(scope, named)
        : requireOpen(scope, id, named))
      const { topic_id, run_id } = question
      const done = { success: true, question: question.id, topic_id } as const
      if (run_id === 0) return { ...done, ...(await answerTask(scope, question, answer)) }

      const resume = resumer()
      if (!resume)
        throw new PleachError(
          'conflict',
          `A script asks question ${question.id}, and scripts are turned off here.`,
        )
      await resume(scope, run_id, answer)
      const maySee = maySeeRun(scope.actor, question)
      return {
        ...done,
        run: run_id,
        ...(maySee && { may_see_run: true }),
        note: `Run ${run_id} has your answer.`,
      }
    },
    render: ({ question, note }) => `Answered question ${question}. ${note}`,
  })

async function answerTask(
  scope: WriteScope,
  { id, topic_id }: Question,
  answer: string,
): Promise<Pick<Answered, 'message_id' | 'note'>> {
  checkLimit(LIMITS.question, 'The answer', answer.length)
  const message = await say(scope, await requireOpenTopic(scope, topic_id), answer)
  await questions.update(scope.tx, [{ id, answer_id: message.id }])
  return { message_id: message.id, note: await resumeTask(scope, topic_id) }
}

async function requireNamed(scope: Scope, named: number | undefined): Promise<Question> {
  const next = [step('See the open questions', 'attention_list', { kind: 'question' })]
  if (named === undefined)
    throw new PleachError('invalid', 'Say what you answer: give id, question or both.', { next })

  const [found] = await answerable(scope, await questions.get(scope.tx, [named]))
  if (found) return found.question
  throw new PleachError(
    'conflict',
    `Question ${named} is not open, or is not yours to answer. It may have been answered already, or its work has ended. Nothing was changed.`,
    { next },
  )
}

async function requireOpen(scope: Scope, id: number, named?: number): Promise<Question> {
  const { tx } = scope
  const topicId = (await seeTopics(scope, [id])).get(id)?.topic.id ?? id
  const rows =
    named === undefined
      ? await questions.find(tx, { index: 'topic', equal: [topicId], limit: MOST_SEEN })
      : (await questions.get(tx, [named])).filter((row) => row.topic_id === topicId)
  const found = (await answerable(scope, rows)).map(({ question }) => question)
  if (found.length > 1) throw several(id, found)
  if (found[0]) return found[0]

  const { level, creative } = await requireTopic(scope, id, 'read')
  requireLevel(level, 'feedback', creative.id)
  // Only an archive hides an open question from one who may post, and this names it.
  if (rows.some(isOpen)) await requireOpenTopic(scope, id)

  const what = named === undefined ? 'No question is open' : `Question ${named} is not open`
  throw new PleachError(
    'conflict',
    `${what} in topic ${topicId}. It may have been answered already, or its work has ended. Nothing was changed.`,
    {
      next: [
        step('See what was said', 'topic_messages', {
          topic_ids: String(topicId),
          include_system: true,
        }),
        step('See the open questions', 'attention_list', { kind: 'question' }),
      ],
    },
  )
}

function several(id: number, open: readonly Question[]): PleachError {
  const ids = open.map((one) => one.id)
  return new PleachError(
    'conflict',
    `Several questions are open there (${firstFew(ids, MOST_OFFERED)}), so say which you mean. Nothing was changed.`,
    {
      next: open
        .slice(0, MOST_OFFERED)
        .map((one) =>
          step(quoted(one.text, 100), 'question_answer', { id, answer: '…', question: one.id }),
        ),
    },
  )
}
