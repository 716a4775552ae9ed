import { requireLevel } from '../access/levels.js'
import { defineCommand, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { PleachError } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { isFor, isOpen, OPEN_STATES, type Task, tasks } from '../dispatch/tasks.js'
import { counted } from '../text/words.js'
import { requireTopic, seeTopics } from '../topics/topics.js'
import { cancelTask } from './endings.js'

export const cancelTasks = defineCommand({
  name: 'task_cancel',
  description:
    "Cancel an open task: your own, or with write access any agent's. With admin access, topic_id cancels all of a topic's.",
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    task_id: field.id('The task').optional(),
    topic_id: field.id('Or every open task of this topic').optional(),
  }),
  kind: 'write',
  async run({ task_id, topic_id }, scope) {
    if ((task_id === undefined) === (topic_id === undefined))
      throw new PleachError(
        'invalid',
        'task_cancel needs either task_id or topic_id, and not both.',
      )

    const topic =
      topic_id === undefined ? undefined : (await requireTopic(scope, topic_id, 'admin')).topic
    // The queued ones first, so that none of them is handed the slot on the way.
    const doomed = topic
      ? await tasks.find(scope.tx, { index: 'topic', equal: [topic.id, OPEN_STATES] })
      : [await requireCancellable(scope, task_id ?? 0)]
    for (const task of doomed) await cancelTask(scope, task, `${scope.actor.name} cancelled it.`)
    return {
      success: true,
      cancelled: doomed.filter((task) => isFor(scope.actor, task)).map(({ id }) => id),
    }
  },
  render: ({ cancelled }) => `Cancelled ${counted(cancelled.length, 'task')}.`,
})

async function requireCancellable(scope: Scope, id: number): Promise<Task> {
  const task = await tasks.getOne(scope.tx, id)
  const isOwn = task?.agent_id === scope.actor.id
  const seen =
    task && isFor(scope.actor, task)
      ? (await seeTopics(scope, [task.topic_id])).get(task.topic_id)
      : undefined
  if (!task || !(isOwn || seen))
    throw new PleachError('not_found', `Task ${id} does not exist, or you may not see it.`)
  if (seen && !isOwn) requireLevel(seen.level, 'write', seen.creative.id)
  if (isOpen(task)) return task
  throw new PleachError('conflict', `Task ${id} is ${task.state} already.`, {
    next: [step('See the open ones', 'task_list')],
  })
}
