import { actors, loadAccessOf } from '../access/index.js'
import { resumeWithAnswer } from '../attempts/index.js'
import { byId, causeOf, type Module, type WriteScope } from '../core/index.js'
import { passAnswerToLoop, resumeLoops, wake } from '../dispatch/index.js'
import { canAnswer, loadContents, type Message, messages, PUBLIC, topics } from '../topics/index.js'
import { type Creative, creatives, loadHolders, noteActivity } from '../tree/index.js'
import { isOpen, type Question, questions, questionsOfTask, setOpenCount } from './questions.js'

export type Resumer = NonNullable<Module['resumeRun']>

const WITHDRAWN = 'Your question was withdrawn, and gets no answer. Go on as you think best.'

/**
 * For a task one of whose questions has been answered or removed. After the last, the work goes on
 * with all the answers. Gives a sentence on what follows.
 */
export async function resumeTask(scope: WriteScope, taskId: number): Promise<string> {
  const { tx } = scope
  const all = await questionsOfTask(tx, taskId)
  const open = all.filter(isOpen)
  if (open.length > 0) {
    await setOpenCount(scope, taskId, open.length)
    return `Creative ${taskId} still waits for question ${open.map(({ id }) => id).join(', ')}.`
  }

  // The wait was not the holder's silence, so its claim starts afresh.
  const before = await creatives.getKnown(tx, taskId)
  if (before.claimed)
    await noteActivity({ ...scope, actor: await actors.getKnown(tx, before.assignee_id) })

  await questions.delete(tx, all)
  const task = await setOpenCount(scope, taskId, 0)
  const ids = all.flatMap(({ message_id, answer_id }) => [message_id, answer_id])
  const said = byId(await messages.get(tx, ids))
  if (await resumeWithAnswer(scope, task, await transcript(scope, all, said)))
    return `The attempt at Creative ${taskId} goes on.`

  const answers = all.flatMap(({ answer_id }) => said.get(answer_id) ?? [])
  const woken = await tellAgent(scope, task, all, answers)
  await resumeLoops(scope, [taskId])
  return `Creative ${taskId} no longer waits for an answer${woken ? `, and ${woken} is told` : ''}.`
}

async function transcript(
  { tx }: WriteScope,
  all: readonly Question[],
  said: ReadonlyMap<number, Message>,
): Promise<string> {
  const contentOf = await loadContents(tx, [...said.values()])
  const pairs = all.flatMap(({ text, answer_id }) => {
    const answer = said.get(answer_id)
    return answer ? `You asked: ${text}\n\nThe answer: ${contentOf(answer)}` : []
  })
  return pairs.join('\n\n') || WITHDRAWN
}

/** The agent that has the task now, or else those that asked and never had it. Gives their names. */
async function tellAgent(
  scope: WriteScope,
  task: Creative,
  all: readonly Question[],
  answers: readonly Message[],
): Promise<string> {
  const { tx } = scope
  if (answers.length === 0) return ''

  const holderId = (await loadHolders(scope, [task]))(task)
  const askerIds = all.filter((one) => !one.had_task).map((one) => one.asker_id)
  const found = await actors.get(tx, holderId === 0 ? [...new Set(askerIds)] : [holderId])
  const place = { topic: await topics.getKnown(tx, task.id), creative: task }
  const access = await loadAccessOf(tx, [task], found)
  const agents = found.filter((one) => one.kind === 'agent' && canAnswer(access, one, place))

  for (const agent of agents) {
    if (await passAnswerToLoop(scope, task.id, agent.id)) continue
    for (const message of answers)
      await wake(scope, { message, audiences: [PUBLIC], ...causeOf(scope) }, [agent])
  }
  return agents.map(({ name }) => name).join(', ')
}
