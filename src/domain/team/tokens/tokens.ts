import { PleachError } from '../../../ports/index.js'
import { actors, refuseDeactivated } from '../../access/index.js'
import {
  defineTable,
  integer,
  oneOf,
  type RowOf,
  type Scope,
  text,
  type WriteScope,
} from '../../core/index.js'

const PREFIX = 'pleach_'

/** A token lives in one store, which is its environment. Only its hash is kept. */
export const tokens = defineTable('tokens', {
  columns: {
    hash: text,
    actor_id: integer,
    /** A `setup` token can only be turned into the first account. */
    scope: oneOf<'read' | 'full' | 'setup'>(),
    /** Empty for one that is sent as a bearer token. The other two belong to the console's sign-in. */
    holder: oneOf<'' | 'link' | 'browser'>(),
    /** The token that it was traded for, and ends with; 0 if there is none. */
    parent_id: integer,
    created_at: integer,
    /** 0 for never, here and in `revoked_at`. */
    expires_at: integer,
    revoked_at: integer,
  },
  indexes: { holder: ['holder', 'scope'] },
  unique: { hash: ['hash'] },
})

export type Token = RowOf<typeof tokens>

export type Grant = Pick<Token, 'actor_id' | 'scope'> & Partial<Pick<Token, 'holder' | 'parent_id'>>

export async function issueToken(
  { tx, now, services }: WriteScope,
  grant: Grant,
  lifeMs?: number,
): Promise<{ row: Token; token: string }> {
  refuseDeactivated(await actors.getKnown(tx, grant.actor_id))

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
      holder: '',
      parent_id: 0,
      ...grant,
      ...times,
    }),
  }
}

export function statusOf(
  { revoked_at, expires_at }: Token,
  now: number,
  parent?: Token,
): 'active' | 'revoked' | 'expired' {
  if (parent && statusOf(parent, now) !== 'active') return statusOf(parent, now)
  if (revoked_at !== 0) return 'revoked'
  return expires_at !== 0 && expires_at <= now ? 'expired' : 'active'
}

export function findToken({ tx, services }: Scope, token: string): Promise<Token | undefined> {
  return tokens.first(tx, { index: 'hash', equal: [services.digest.of(token)] })
}

export async function requireToken(
  scope: Scope,
  token: string,
  scopes: readonly Token['scope'][],
  holder: Token['holder'] = '',
): Promise<Token> {
  const found = await findToken(scope, token)
  const row = found?.holder === holder ? found : undefined
  if (!row) throw badToken('does not belong to this environment')

  const parent = row.parent_id ? await tokens.getKnown(scope.tx, row.parent_id) : undefined
  const status = statusOf(row, scope.now, parent)
  if (status !== 'active') throw badToken(`is ${status}`)
  if (scopes.includes(row.scope)) return row
  throw badToken(row.scope === 'setup' ? 'is only for "pleach setup"' : 'is not a setup token')
}

function badToken(why: string): PleachError {
  return new PleachError(
    'unauthenticated',
    `The token ${why}. An operator makes one with "pleach token create".`,
  )
}
