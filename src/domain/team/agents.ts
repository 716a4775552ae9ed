import { PleachError, type RefusalCode } from '../../ports/index.js'
import type { Actor } from '../core/index.js'
import type { ActorPayload } from './payload.js'

export type Agent = Pick<ActorPayload, 'id' | 'name' | 'kind' | 'trusted' | 'external_id'>

/** The little that this needs of a workspace, which acts as an operator. */
interface Team {
  call(name: 'actor_add', args: { name: string; kind: 'agent' }): Promise<unknown>
  as(name: string): { call(name: 'whoami'): Promise<{ actor: Agent }> }
}

/** The agent of this name. It is created on first use, and a person cannot be one. */
export async function ensureAgent(team: Team, name: string): Promise<Agent> {
  const lookUp = () => team.as(name).call('whoami')
  const { actor } = await lookUp().catch(async (error: unknown) => {
    if (!hasCode(error, 'unauthenticated')) throw error
    await team.call('actor_add', { name, kind: 'agent' }).catch((clash: unknown) => {
      // Another process of the same agent was quicker.
      if (!hasCode(clash, 'conflict')) throw clash
    })
    return lookUp()
  })

  if (actor.kind === 'agent') return actor
  throw new PleachError(
    'forbidden',
    `${actor.name} is a person, and only an agent can do this. Use another name.`,
  )
}

/** Anyone may add an agent by using it, but not decide whether it needs approvals. */
export function requireMayTrust({ name, operator }: Pick<Actor, 'name' | 'operator'>): void {
  if (operator) return
  throw new PleachError(
    'forbidden',
    `Only an operator may say who is trusted, and ${name} is not one. Ask the workspace's owner to run this.`,
  )
}

export function hasCode(error: unknown, code: RefusalCode): boolean {
  return error instanceof PleachError && error.code === code
}
