import {
  byId,
  type Consequence,
  consequence,
  type Departure,
  type Erasure,
  type WriteScope,
} from '../../core/index.js'
import { statusOf, type Token, tokens } from './tokens.js'

/** Revoked, and not just refused, so that a reactivation brings none of them back. */
export async function revokeTokens(
  { tx, now }: WriteScope,
  { leaver }: Departure,
): Promise<Consequence[]> {
  const all = await tokens.find(tx, { index: 'id' })
  const own = byId(all.filter((row) => row.actor_id === leaver.id))
  const active = [...own.values()].filter(
    (row) => statusOf(row, now, own.get(row.parent_id)) === 'active',
  )
  await tokens.update(
    tx,
    active.map(({ id }) => ({ id, revoked_at: now })),
  )

  const idsOf = (holders: readonly Token['holder'][]) =>
    active.filter((row) => holders.includes(row.holder)).map(({ id }) => id)
  return [
    consequence('ended', { what: 'tokens', noun: 'token', labels: idsOf(['']) }),
    consequence('ended', { what: 'sign_ins', noun: 'sign-in', labels: idsOf(['browser', 'link']) }),
  ]
}

/** They say when the person signed in. */
export async function purgeTokens({ tx }: WriteScope, { person }: Erasure): Promise<void> {
  if (!person) return
  const all = await tokens.find(tx, { index: 'id' })
  const own = all.filter((row) => row.actor_id === person.id)
  await tokens.delete(tx, own)
}
