import { type Happening, unique, type WriteScope } from '../core/index.js'
import { leaveNotice } from '../topics/index.js'
import { creatives, isFinished } from '../tree/index.js'
import {
  choicesText,
  isOpen,
  type Question,
  questions,
  questionsOfTask,
  setOpenCount,
  startOf,
} from './questions.js'
import { resumeTask } from './resume.js'

/** Keeps the questions in step with what a write did to their tasks and their messages. */
export async function followChanges(scope: WriteScope): Promise<void> {
  for (const one of scope.happened) {
    if (one.kind === 'finished_asking') await dropQuestions(scope, one.id)
    if (one.kind === 'message_changed') await followMessage(scope, one)
  }
}

/** Removes questions whose messages are gone. Their tasks wait for them no longer. */
export async function withdraw(scope: WriteScope, gone: readonly Question[]): Promise<void> {
  await questions.delete(scope.tx, gone)
  const taskIds = unique(gone.filter((one) => one.run_id === 0).map((one) => one.topic_id))
  for (const task of await creatives.get(scope.tx, taskIds)) await resumeTask(scope, task.id)
}

async function dropQuestions(scope: WriteScope, taskId: number): Promise<void> {
  const task = await creatives.getOne(scope.tx, taskId)
  if (!task || !isFinished(task) || task.open_questions === 0) return

  const all = await questionsOfTask(scope.tx, taskId)
  await questions.delete(scope.tx, all)
  await setOpenCount(scope, taskId, 0)

  const why = task.progress === 1 ? 'done' : 'put away'
  for (const { message_id } of all.filter(isOpen)) {
    const notice = `The question in message ${message_id} needs no answer any more: Creative ${taskId} is ${why}.`
    await leaveNotice(scope, { topic_id: taskId }, notice)
  }
}

/** A run keeps its own copy of what it asked, so only a task's question follows its message. */
async function followMessage(
  scope: WriteScope,
  { id, content }: Extract<Happening, { kind: 'message_changed' }>,
): Promise<void> {
  const question = await questions.first(scope.tx, { index: 'message', equal: [id] })
  if (question?.run_id !== 0) return
  if (content === undefined) return withdraw(scope, [question])

  const listed = choicesText(question.choices)
  const edited = content.endsWith(listed)
    ? { text: startOf(content.slice(0, content.length - listed.length)) }
    : { text: startOf(content), choices: [] }
  await questions.update(scope.tx, [{ id: question.id, ...edited }])
}
