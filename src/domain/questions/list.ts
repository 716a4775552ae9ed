import { actorsById } from '../access/index.js'
import {
  type AttentionKind,
  defineCommand,
  field,
  isoTime,
  quoted,
  RANGES,
  type Scope,
  step,
  WITH_OTHERS_QUESTIONS,
} from '../core/index.js'
import { type Answerable, answerable, listAnswerable, maySeeRun } from './answerable.js'
import { choicesText, questionsOfTask } from './questions.js'
import type { Resumer } from './resume.js'

const PAGE = RANGES.pageRows.usual

export interface ListedQuestion {
  readonly question: number
  /** Where it was asked. A task's question is in the topic that has the task's id. */
  readonly topic_id: number
  readonly message_id?: number
  /** The name of an actor, or with `run` of a script. */
  readonly asker: string
  /** Its first 2,000 characters. The message has all of it. */
  readonly text: string
  readonly choices: readonly string[]
  readonly asked_at: string
  /** The task that waits for the answer. */
  readonly task?: { readonly id: number; readonly title: string }
  /** Or the run that does. */
  readonly run?: number
  /** The caller started that run, or is an operator. */
  readonly may_see_run?: true
}

export const listCommand = (resumer: () => Resumer | undefined) =>
  defineCommand({
    name: 'question_list',
    description: 'List the questions of agents and scripts that you may answer, oldest first.',
    reach: 'person',
    grows: [WITH_OTHERS_QUESTIONS],
    input: () => ({
      id: field.id('Only those that this task waits for').optional(),
      after_id: field.id(`Go on after this question; a list holds ${PAGE}`).optional(),
    }),
    kind: 'read',
    async run({ id, after_id = 0 }, scope) {
      const page = { after: after_id, limit: PAGE + 1 }
      const found = await (id === undefined
        ? listAnswerable(scope, page, { withRuns: resumer() !== undefined })
        : answerable(
            scope,
            (await questionsOfTask(scope.tx, id)).filter((one) => one.id > after_id),
          ))
      const shown = await describe(scope, found.slice(0, PAGE))
      const more = step('There are more', 'question_list', {
        ...(id && { id }),
        after_id: shown.at(-1)?.question,
      })
      return { questions: shown, ...(found.length > PAGE && { next: [more] }) }
    },
    render: ({ questions }) =>
      questions
        .map((one) => `[${one.question}] ${leadOf(one)} ${one.text}${choicesText(one.choices)}`)
        .join('\n\n') || 'Nobody is waiting for an answer.',
  })

export const waitingQuestions = (resumer: () => Resumer | undefined): AttentionKind => ({
  kind: 'question',
  heading: 'Questions',
  async find(scope, page) {
    if (scope.actor.kind !== 'person') return []

    const found = await listAnswerable(scope, page, { withRuns: resumer() !== undefined })
    return (await describe(scope, found)).map((one) => {
      const { question, topic_id, message_id, text, choices, task } = one
      return {
        id: question,
        title: leadOf(one),
        detail: text,
        ...(choices.length > 0 && { choices }),
        since: Date.parse(one.asked_at),
        about: {
          ...(task && { creative_id: task.id }),
          topic_id,
          ...(message_id && { message_id }),
          ...(one.may_see_run && { run: one.run }),
        },
        next: [step('Answer it', 'question_answer', { id: topic_id, answer: '…', question })],
      }
    })
  },
})

function leadOf({ asker, task, topic_id }: ListedQuestion): string {
  return task
    ? `${asker} asks about Creative ${task.id}, ${quoted(task.title, 80)}:`
    : `The script ${asker} asks in topic ${topic_id}:`
}

async function describe(
  { tx, actor }: Scope,
  found: readonly Answerable[],
): Promise<ListedQuestion[]> {
  const askers = await actorsById(
    tx,
    found.map(({ question }) => question.asker_id),
  )
  return found.map(({ question, place }) => {
    const { id, topic_id, message_id, asker_id, run_id, script, text, choices } = question
    return {
      question: id,
      topic_id,
      ...(message_id !== 0 && { message_id }),
      asker: script || (askers.get(asker_id)?.name ?? ''),
      text,
      choices,
      asked_at: isoTime(question.created_at),
      ...(run_id === 0
        ? { task: { id: topic_id, title: place?.creative.title ?? '' } }
        : { run: run_id }),
      ...(maySeeRun(actor, question) && { may_see_run: true }),
    }
  })
}
