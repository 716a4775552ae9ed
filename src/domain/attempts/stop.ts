import { PleachError } from '../../ports/index.js'
import { defineCommand, field, LIMITS, shorten } from '../core/index.js'
import { agentAmong, requireCreative, saveTree, WorkingSet } from '../tree/index.js'
import { applyEvent } from './apply.js'
import { requireOpenAttempt, tryAgain } from './open-attempt.js'
import { attemptLine, attemptPayload } from './payload.js'

export const stopCommand = defineCommand({
  name: 'attempt_stop',
  description:
    "Abandon a task's attempt, which stops its agent. Its work stays on its branch. " +
    'The task is put on hold, so that no worker takes it again at once.',
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    id: field.id('The task'),
    attempt: field.id('Stop only this attempt, and no later one').optional(),
    reason: field.line('Why', LIMITS.reason).optional(),
    retry: field.flag('Leave the task ready for a new attempt').default(false),
  }),
  kind: 'write',
  async run({ id, attempt: meant, reason, retry }, scope) {
    const task = await requireCreative(scope, id, 'write')
    const why = shorten(
      `${scope.actor.name} stopped the attempt${reason ? `: ${reason}` : '.'}`,
      LIMITS.reason.max,
    )
    const open = await requireOpenAttempt(scope, task)
    if (meant !== undefined && meant !== open.id) {
      throw new PleachError(
        'conflict',
        `The open attempt on Creative ${id} is ${open.id}, not ${meant}. Look at it again first.`,
      )
    }
    if (retry && agentAmong(scope.actor, open.agent_id)) {
      throw new PleachError(
        'forbidden',
        `The attempt on Creative ${id} is yours, so another decides whether it begins afresh. Stop it without retry.`,
      )
    }
    const attempt = await applyEvent(scope, open, { kind: 'abandoned', why })

    if (!retry) {
      const set = new WorkingSet(scope)
      await set.load([task.id])
      set.revise(set.get(task.id)).hold = why
      await saveTree(set)
    }
    return {
      success: true,
      attempt: await attemptPayload(scope, attempt),
      on_hold: !retry,
      ...(!retry && { next: [tryAgain(task.id)] }),
    }
  },
  render: ({ attempt, on_hold }) =>
    `${attemptLine(attempt)}\n${on_hold ? 'The task is on hold.' : 'The task is ready for a new attempt.'}`,
})
