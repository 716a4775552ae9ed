import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { actors, actorsById, OWNER_ID, saveActor } from '../../access/index.js'
import { defineCommand, field, type Scope } from '../../core/index.js'
import { checkIdentity } from '../checks.js'
import { issueToken, requireToken, tokens } from './tokens.js'

const SETUP_LIFE_MS = 86_400_000

export const beginSetup = defineCommand({
  name: 'setup_begin',
  description: 'Make a setup token, if no person has a token yet. `pleach serve` prints it.',
  reach: 'local',
  secrets: ['token'],
  grows: [{ with: 'workspace', why: 'It looks through the tokens for one of a person.' }],
  input: {},
  kind: 'write',
  async run(_, scope): Promise<{ token: string | null }> {
    if (await hasAccount(scope)) return { token: null }
    const { token } = await issueToken(scope, { actor_id: OWNER_ID, scope: 'setup' }, SETUP_LIFE_MS)
    return { token }
  },
})

export const finishSetup = defineCommand({
  name: 'setup_finish',
  description: "Turn a setup token into the first account, which is the owner's. It works once.",
  reach: 'local',
  destructive: true,
  secrets: ['token'],
  grows: [{ with: 'workspace', why: 'It looks through the tokens for one of a person.' }],
  input: () => ({
    token: z.string().describe('The setup token'),
    name: field.line('A name for the owner').optional(),
    email: field.line("The owner's email").optional(),
  }),
  kind: 'write',
  async run({ token: setupToken, ...identity }, scope) {
    const { tx } = scope
    await requireToken(scope, setupToken, ['setup'])
    if (await hasAccount(scope))
      throw new PleachError(
        'conflict',
        'This environment has its first account already. Ask its operator for a token, and use "pleach login".',
      )

    const owner = { ...(await actors.getKnown(tx, OWNER_ID)), ...identity }
    await checkIdentity(tx, owner)
    await saveActor(tx, owner)
    const { row, token } = await issueToken(scope, { actor_id: OWNER_ID, scope: 'full' })
    return { token, id: row.id, actor: owner.name }
  },
})

/** A revoked token counts too, so that revoking never allows a new setup. */
async function hasAccount({ tx }: Scope): Promise<boolean> {
  const rows = await tokens.find(tx, { index: 'holder', equal: ['', ['read', 'full']] })
  const holders = await actorsById(
    tx,
    rows.map((row) => row.actor_id),
  )
  return [...holders.values()].some(({ kind }) => kind === 'person')
}
