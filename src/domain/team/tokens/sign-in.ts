import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { actors, findActor, OWNER_ID, unknownActor } from '../../access/index.js'
import { defineCommand, field, type WriteScope } from '../../core/index.js'
import {
  findToken,
  type Grant,
  issueToken,
  requireToken,
  statusOf,
  type Token,
  tokens,
} from './tokens.js'

const LINK_LIFE_MS = 5 * 60_000
export const BROWSER_LIFE_MS = 30 * 86_400_000

export const makeLink = defineCommand({
  name: 'sign_in_link',
  description:
    'Make the secret of a link that signs a person in to the console, once and within five minutes. `pleach open` does this.',
  reach: 'local',
  secrets: ['token', 'secret'],
  input: () => ({
    actor: field.actorRef('The person; the owner unless given').optional(),
    token: z.string().optional().describe('Or their token. The sign-in ends when that token does'),
  }),
  kind: 'write',
  async run({ actor: name = String(OWNER_ID), token }, scope) {
    const own = async (): Promise<Grant> => {
      const actor = await findActor(scope.tx, name)
      if (!actor) throw unknownActor(name)
      return { actor_id: actor.id, scope: 'full' }
    }
    const grant =
      token === undefined
        ? await own()
        : grantOf(await requireToken(scope, token, ['read', 'full']))
    return { secret: await issueToPerson(scope, { ...grant, holder: 'link' }, LINK_LIFE_MS) }
  },
})

export const signIn = defineCommand({
  name: 'sign_in',
  description: "Trade a link's secret, or a person's token, for the token of one browser.",
  reach: 'local',
  secrets: ['token', 'secret'],
  input: () => ({ secret: z.string().describe('From sign_in_link, or a token') }),
  kind: 'write',
  async run({ secret }, scope) {
    const found = await findToken(scope, secret)
    const isLink = found?.holder === 'link'
    if (!found || (isLink && statusOf(found, scope.now) !== 'active'))
      throw new PleachError(
        'unauthenticated',
        'That is not a token of this workspace, or it is a link that was already used or is over five minutes old. Run "pleach open" for a new link.',
      )

    const row = await requireToken(scope, secret, ['read', 'full'], isLink ? 'link' : '')
    if (isLink) await tokens.delete(scope.tx, [row])
    return {
      token: await issueToPerson(scope, { ...grantOf(row), holder: 'browser' }, BROWSER_LIFE_MS),
    }
  },
})

export const signOut = defineCommand({
  name: 'sign_out',
  description: 'End the token of one browser.',
  reach: 'local',
  destructive: true,
  secrets: ['token'],
  input: () => ({ token: z.string().describe('From sign_in') }),
  kind: 'write',
  async run({ token }, scope) {
    const row = await findToken(scope, token)
    if (row?.holder === 'browser') await tokens.delete(scope.tx, [row])
    return { success: true }
  },
})

function grantOf({ id, actor_id, scope, holder, parent_id }: Token): Grant {
  return { actor_id, scope, parent_id: holder === '' ? id : parent_id }
}

async function issueToPerson(scope: WriteScope, grant: Grant, lifeMs: number): Promise<string> {
  const { tx, now } = scope
  const { kind, name } = await actors.getKnown(tx, grant.actor_id)
  if (kind !== 'person')
    throw new PleachError(
      'forbidden',
      `The console is for people, and ${name} is an agent. Sign in as a person.`,
    )

  const earlier = await tokens.find(tx, { index: 'holder', equal: [['browser', 'link']] })
  await tokens.delete(
    tx,
    earlier.filter((row) => statusOf(row, now) !== 'active'),
  )
  return (await issueToken(scope, grant, lifeMs)).token
}
