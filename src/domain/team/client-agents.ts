import { fingerprint } from '../core/index.js'
import { type Agent, ensureAgent, hasCode } from './agents.js'

const KEY_PREFIX = 'pleach:'
const MOST_STEM_CHARS = 60

interface Calls<Name, Args, Answer = unknown> {
  call(name: Name, args: Args): Promise<Answer>
}

/** The little that this needs of a workspace, which acts as its owner. */
type Team = Calls<'actor_find', { external_id: string }, { actor: Agent | null }> &
  Calls<'actor_update', { actor: string; external_id: string }> &
  Calls<'actor_add', { name: string; kind: 'agent'; external_id?: string }> & {
    as(name: string): { call(name: 'whoami'): Promise<{ actor: Agent }> }
  }

/** A coding client in one worktree. */
export interface Seat {
  readonly client: string
  /** Tells the worktree from every other. */
  readonly workTree: string
  /** What people call the worktree. */
  readonly label: string
  /** Only a main worktree's agent may have the client's bare name. */
  readonly isMain: boolean
  /** The name that it was given. */
  readonly name?: string
  /** Whether the name is kept for another. */
  isReserved(name: string): boolean
  /** Whether an agent that has its name, and belongs to no worktree, is meant for it. */
  mayAdopt(agent: Agent): boolean
}

/**
 * The seat's agent, created on first use. The agent's external id names the seat, so the store
 * settles who gets a name, also between machines and between two that start at once.
 */
export async function ensureClientAgent(team: Team, seat: Seat): Promise<Agent> {
  const key = `${KEY_PREFIX}${seat.client}:${fingerprint(seat.workTree)}`
  if (seat.name !== undefined) {
    const named = await ensureAgent(team, seat.name)
    // Its name is enough for now, so a store that can only be read is no fault.
    return bind(team, named, key).catch(() => named)
  }

  for (let attempt = 0; ; attempt++) {
    // Also one that was deactivated, which is then refused and not replaced.
    const own = await holderOf(team, key)
    if (own) return own

    const name = nameFor(seat, attempt)
    if (seat.isReserved(name)) continue

    const actor = await activeActor(team, name)
    if (
      actor?.kind === 'agent' &&
      !actor.external_id?.startsWith(KEY_PREFIX) &&
      seat.mayAdopt(actor)
    )
      return bind(team, actor, key)
    if (!actor) await team.call('actor_add', { name, kind: 'agent', external_id: key }).catch(lost)
  }
}

/** `claude`, then `claude-shop`, `claude-shop-2` and so on. */
function nameFor({ client, label, isMain }: Seat, attempt: number): string {
  const count = isMain ? attempt : attempt + 1
  if (count === 0) return client

  const words = label.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['worktree']
  const stem = Array.from([client, ...words].join('-'))
    .slice(0, MOST_STEM_CHARS)
    .join('')
  return count === 1 ? stem : `${stem}-${count}`
}

/** Hands the key to an agent that has no external id, so that it is found after a move. */
async function bind(team: Team, agent: Agent, key: string): Promise<Agent> {
  if (agent.external_id !== undefined) return agent

  const earlier = await holderOf(team, key)
  if (earlier && earlier.id !== agent.id)
    await team.call('actor_update', { actor: String(earlier.id), external_id: '' })
  await team.call('actor_update', { actor: String(agent.id), external_id: key }).catch(lost)
  return agent
}

async function holderOf(team: Team, key: string): Promise<Agent | null> {
  return (await team.call('actor_find', { external_id: key })).actor
}

async function activeActor(team: Team, name: string): Promise<Agent | undefined> {
  try {
    return (await team.as(name).call('whoami')).actor
  } catch (error) {
    if (hasCode(error, 'unauthenticated')) return undefined
    throw error
  }
}

/** The name or the key is another's. */
function lost(error: unknown): void {
  if (!hasCode(error, 'conflict')) throw error
}
