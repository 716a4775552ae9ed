import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import { allows } from '../access/index.js'
import { field, LIMITS, type Scope } from '../core/index.js'
import { seeIds } from '../tree/index.js'
import { type Attempt, attempts } from './attempts.js'

/** A worker that has been taken over may still report what it spent. */
const TOKENS_KEPT = 8

export const leaseFields = () => ({
  id: field.id("The attempt's id"),
  token: field.secret('From attempt_next'),
})

export const logField = () =>
  z.string().check(field.within(LIMITS.logChunk)).optional().describe('Text to add to its log')

/** The columns of a new lease. Its token is the first. */
export function newLease(
  { now, services }: Scope,
  earlier: readonly string[],
  leaseMs: number,
): Pick<Attempt, 'tokens' | 'lease_ms' | 'lease_until'> {
  return {
    tokens: [services.random.token(), ...earlier].slice(0, TOKENS_KEPT),
    lease_ms: leaseMs,
    lease_until: now + leaseMs,
  }
}

/** The caller's own attempt, for which it has or had this token. */
export async function requireOwn(
  { tx, actor }: Scope,
  id: number,
  token: string,
): Promise<Attempt> {
  const attempt = await attempts.getOne(tx, id)
  if (attempt?.agent_id === actor.id && attempt.tokens.includes(token)) return attempt
  throw new PleachError(
    'conflict',
    `You hold no attempt ${id} with that token. Stop working on it, and take one with attempt_next.`,
  )
}

/** A lease that has run out still holds, until another takes the attempt. */
export function isHeldWith({ tokens, lease_until }: Attempt, token: string): boolean {
  return tokens[0] === token && lease_until !== 0
}

/** Whether the caller still has the access that it needed to begin the attempt. */
export async function mayGoOn(scope: Scope, { creative_id }: Attempt): Promise<boolean> {
  const seen = (await seeIds(scope, [creative_id])).get(creative_id)
  return seen !== undefined && allows(seen.contentLevel, 'write')
}
