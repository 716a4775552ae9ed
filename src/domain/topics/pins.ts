import { PleachError, type Reader } from '../../ports/index.js'
import { type Access, isDeactivated, loadAccess, resolveActor } from '../access/index.js'
import { type Actor, type Scope, step } from '../core/index.js'
import type { Creative } from '../tree/index.js'
import type { SeenTopic } from './topics.js'

export async function hasFeedbackAccess(
  tx: Reader,
  agent: Actor,
  creative: Creative,
): Promise<boolean> {
  return (await loadAccess(tx, [creative], agent)).allows(agent, creative, 'feedback')
}

/** With feedback access, or as the agent of a session topic. */
export function canAnswer(
  access: Access,
  agent: Actor,
  { topic, creative }: Pick<SeenTopic, 'topic' | 'creative'>,
): boolean {
  if (isDeactivated(agent)) return false
  return (
    (topic.agent_locked && topic.primary_agent_id === agent.id) ||
    access.allows(agent, creative, 'feedback')
  )
}

/** The id of the agent to pin, or 0 for `none`. */
export async function requirePin(
  scope: Scope,
  reference: string,
  creative: Creative,
): Promise<number> {
  if (reference.toLowerCase() === 'none') return 0

  const agent = await resolveActor(scope, reference, creative)
  if (agent.kind !== 'agent') {
    throw new PleachError(
      'invalid',
      `${agent.name} is a person. Only an agent can be pinned on a topic.`,
    )
  }
  if (await hasFeedbackAccess(scope.tx, agent, creative)) return agent.id

  const share = { id: creative.id, actor: agent.name, level: 'feedback' } as const
  throw new PleachError(
    'conflict',
    `${agent.name} cannot be pinned: without feedback access to Creative ${creative.id} it could ` +
      'not answer, and the pin would silence every other agent.',
    { next: [step('Give it access first', 'creative_share', share)] },
  )
}
