import { PleachError } from '../../ports/index.js'
import {
  type Actor,
  type Consequence,
  consequence,
  type Departure,
  step,
  type WriteScope,
} from '../core/index.js'
import { actors, allActors, isDeactivated } from './actors.js'

/** For one who is to be given something: a task, a message, a share or a token. */
export function refuseDeactivated(actor: Actor): void {
  if (!isDeactivated(actor)) return
  throw new PleachError(
    'conflict',
    `${actor.name} is deactivated. Choose someone else, or have an operator reactivate them.`,
    { next: [step('See who is here', 'actor_list')] },
  )
}

/** A private agent is known only to its maker, so it needs a new one. */
export async function handOverAgents(
  { tx }: WriteScope,
  { leaver, successor }: Departure,
): Promise<Consequence[]> {
  const made = (await allActors(tx)).filter((one) => one.private && one.created_by === leaver.id)
  await actors.update(
    tx,
    made.map(({ id }) => ({ id, created_by: successor.id })),
  )

  const labels = made.map(({ name }) => name)
  return [consequence('handed_over', { what: 'private_agents', noun: 'private agent', labels })]
}
