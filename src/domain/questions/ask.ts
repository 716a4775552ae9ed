import * as z from 'zod'
import { type NextStep, PleachError } from '../../ports/index.js'
import { actors, isInbox, requireLevel } from '../access/index.js'
import { noteQuestion } from '../attempts/index.js'
import {
  checkLimit,
  cleanText,
  defineCommand,
  field,
  firstFew,
  LIMITS,
  onceField,
  type Scope,
  step,
  unique,
} from '../core/index.js'
import { currentTurns } from '../dispatch/index.js'
import { requireOpenTopic, type SeenTopic, seeTopics } from '../topics/index.js'
import { isFinished, loadHolders, openTasksOf, see } from '../tree/index.js'
import {
  choicesText,
  isOpen,
  OPEN,
  type Question,
  questions,
  questionsOfTask,
  setOpenCount,
  startOf,
} from './questions.js'
import { say } from './say.js'

const MOST_NAMED = 10

export interface Asked {
  readonly success: true
  /** The task that waits. */
  readonly id: number
  readonly question: number
  readonly message_id: number
  /** What the asker should do meanwhile. */
  readonly note: string
  readonly next: readonly NextStep[]
}

export const askCommand = defineCommand({
  name: 'question_ask',
  description:
    'Ask a person a question that your task cannot go on without. The task waits, and stays yours. ' +
    'The question and its answer are messages in its topic.',
  group: 'topics',
  reach: 'unlisted',
  input: () => ({
    text: field.longText('The question, in Markdown'),
    choices: z
      .array(field.line('A choice'))
      .check(field.within(LIMITS.choices))
      .optional()
      .describe('Answers to pick from. The person may also give another'),
    id: field.id('The task; unless given, that of your turn, or the one that you have').optional(),
    once: onceField(),
  }),
  kind: 'write',
  async run(input, scope): Promise<Asked> {
    const { tx, actor, now } = scope
    checkLimit(LIMITS.question, 'The question', input.text.length)
    const seen = await requireOpenTopic(scope, input.id ?? (await ownTaskId(scope)))
    const task = seen.creative
    const had_task = await requireMayStop(scope, seen)

    const text = cleanText(input.text).trim()
    const choices = unique((input.choices ?? []).map(cleanText))
    const earlier = await questionsOfTask(tx, task.id)
    const open = earlier.filter(isOpen)
    const same = open.find((one) => one.asker_id === actor.id && isSame(one, text, choices))
    if (same) return asked(scope, same)
    if (earlier.length >= LIMITS.questions.max) {
      throw new PleachError(
        'conflict',
        `Creative ${task.id} has ${earlier.length} questions already, which is the limit. Wait for their answers.`,
      )
    }

    const main = seen.topic.id === task.id ? seen : await requireOpenTopic(scope, task.id)
    const message = await say(scope, main, text + choicesText(choices))
    await setOpenCount(scope, task.id, open.length + 1)

    // An attempt waits once for all the questions, and gets their answers together.
    const isNoted = earlier.some(
      ({ attempt_id }) => attempt_id !== 0 && attempt_id === task.attempt_id,
    )
    const isInAttempt = isNoted || (await noteQuestion(scope, task))
    const question = await questions.insertOne(tx, {
      topic_id: task.id,
      message_id: message.id,
      asker_id: actor.id,
      had_task,
      attempt_id: isInAttempt ? task.attempt_id : 0,
      run_id: 0,
      script: '',
      text: startOf(text),
      choices,
      answer_id: OPEN,
      created_at: now,
    })
    return asked(scope, question)
  },
  render: ({ id, question, note }) => `Asked question ${question} about Creative ${id}. ${note}`,
})

function isSame(question: Question, text: string, choices: readonly string[]): boolean {
  return question.text === text && choicesText(question.choices) === choicesText(choices)
}

async function ownTaskId(scope: Scope): Promise<number> {
  const turns = await currentTurns(scope)
  const places = await seeTopics(
    scope,
    turns.map((turn) => turn.topic_id),
  )
  const inTurns = Array.from(places.values(), ({ creative }) => creative).filter(
    (creative) => !isFinished(creative) && !isInbox(creative),
  )
  const ids = unique(inTurns.length > 0 ? inTurns.map(({ id }) => id) : await heldIds(scope))
  if (ids.length === 1 && ids[0] !== undefined) return ids[0]

  throw new PleachError(
    'invalid',
    ids.length === 0
      ? 'You have no task, so say in id which one the question is about. For a question about no task, @mention a person in a message.'
      : `You have several tasks (${firstFew(ids, MOST_NAMED)}), so say in id which one the question is about.`,
  )
}

async function heldIds(scope: Scope): Promise<number[]> {
  const seen = await see(scope, await openTasksOf(scope, scope.actor.id, MOST_NAMED))
  const rows = seen.map(({ node }) => node)
  const holderOf = await loadHolders(scope, rows)
  return rows.filter((row) => holderOf(row) !== 0).map(({ id }) => id)
}

/** A question stops the task, so it is for whoever has it or could take it. Gives whether the caller has it. */
async function requireMayStop(scope: Scope, { creative, level }: SeenTopic): Promise<boolean> {
  const { id } = creative
  const instead = 'To ask without stopping a task, @mention a person in a message.'
  if (isFinished(creative) || isInbox(creative))
    throw new PleachError(
      'conflict',
      `Creative ${id} is no open task, so it cannot wait. ${instead}`,
    )

  const holderId = (await loadHolders(scope, [creative]))(creative)
  if (holderId === scope.actor.id) return true

  if (holderId !== 0) {
    const { name } = await actors.getKnown(scope.tx, holderId)
    throw new PleachError(
      'conflict',
      `${name} has Creative ${id}, so only they can make it wait. ${instead}`,
    )
  }
  requireLevel(level, 'write', id)
  return false
}

async function asked(scope: Scope, question: Question): Promise<Asked> {
  const { id, topic_id, message_id } = question
  const answer = { success: true, id: topic_id, question: id, message_id } as const
  if (question.attempt_id !== 0) {
    const note = 'End your turn now. Your work is kept, and you are started again with the answer.'
    return { ...answer, note, next: [] }
  }
  if ((await currentTurns(scope)).length > 0)
    return { ...answer, note: 'End your turn now. The answer gives you a new one.', next: [] }

  const wait = step('Wait for the answer', 'topic_wait', {
    topic_id,
    after_id: message_id,
    wait: 50,
  })
  const note =
    'The task waits until a person answers. Wait for that, or do other work: the answer shows in your brief.'
  return { ...answer, note, next: [wait] }
}
