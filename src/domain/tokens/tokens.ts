import { PleachError } from '../commands/refusal.js'
import type { Scope, WriteScope } from '../commands/scope.js'
import { integer, oneOf, text } from '../storage/columns.js'
import { defineTable, type RowOf } from '../storage/table.js'

const PREFIX = 'pleach_'

/** A token lives in one store, which is its environment. Only its hash is kept. */
export const tokens = defineTable('tokens', {
  columns: {
    hash: text,
    actor_id: integer,
    /** A `setup` token can only be turned into the first account. */
    scope: oneOf<'read' | 'full' | 'setup'>(),
    created_at: integer,
    /** 0 for never, here and in `revoked_at`. */
    expires_at: integer,
    revoked_at: integer,
  },
  indexes: { scope: ['scope'] },
  unique: { hash: ['hash'] },
})

export type Token = RowOf<typeof tokens>

export async function issueToken(
  { tx, now, services }: WriteScope,
  actorId: number,
  scope: Token['scope'],
  lifeMs?: number,
): Promise<{ row: Token; token: string }> {
  const token = PREFIX + services.random.token() + services.random.token()
  const times = {
    created_at: now,
    expires_at: lifeMs === undefined ? 0 : now + lifeMs,
    revoked_at: 0,
  }
  return {
    token,
    row: await tokens.insertOne(tx, {
      hash: services.digest.of(token),
      actor_id: actorId,
      scope,
      ...times,
    }),
  }
}

export function statusOf(
  { revoked_at, expires_at }: Token,
  now: number,
): 'active' | 'revoked' | 'expired' {
  return revoked_at !== 0 ? 'revoked' : expires_at !== 0 && expires_at <= now ? 'expired' : 'active'
}

export async function requireToken(
  { tx, now, services }: Scope,
  token: string,
  scopes: readonly Token['scope'][],
): Promise<Token> {
  const row = await tokens.first(tx, { index: 'hash', equal: [services.digest.of(token)] })
  const status = row && statusOf(row, now)
  if (row && status === 'active' && scopes.includes(row.scope)) return row

  const why = !row
    ? 'is not one of this environment'
    : status !== 'active'
      ? `is ${status}`
      : row.scope === 'setup'
        ? 'is only for "pleach setup"'
        : 'is no setup token'
  throw new PleachError(
    'unauthenticated',
    `The token ${why}. An operator makes one with "pleach token create".`,
  )
}
