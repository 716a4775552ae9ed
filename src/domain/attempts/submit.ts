import { PleachError } from '../../ports/index.js'
import { actors } from '../access/index.js'
import { type Scope, step } from '../core/index.js'
import { agentAmong, type Creative } from '../tree/index.js'

/**
 * Whether the caller, by completing this task, only submits it. An agent that is not the attempt's
 * is refused, and a person's completion stands.
 */
export async function onlySubmits({ tx, actor }: Scope, task: Creative): Promise<boolean> {
  if (task.attempt_id === 0 || !agentAmong(actor)) return false
  if (agentAmong(actor, task.assignee_id)) return true

  const { name } = await actors.getKnown(tx, task.assignee_id)
  throw new PleachError(
    'conflict',
    `${name} has Creative ${task.id} in an attempt, and it is done when that work lands. Take another task.`,
    { next: [step('Take the next ready task', 'creative_ready', { claim: true })] },
  )
}

export function submittedWarning({ id }: Creative): string {
  return `Creative ${id} is submitted, and not done yet. End your run now: what you left is then committed, checked and reviewed, and the task is done when it lands.`
}

export function unlandedWarning({ id }: Creative): string {
  return `Creative ${id} was in an attempt, which is now abandoned. Its work has not landed, and stays on its branch.`
}
