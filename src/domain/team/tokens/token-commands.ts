import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import {
  actorsById,
  findActor,
  isKnownTo,
  requireOperator,
  unknownActor,
} from '../../access/index.js'
import {
  byId,
  defineCommand,
  field,
  isoTime,
  parseDuration,
  RANGES,
  step,
} from '../../core/index.js'
import { issueToken, requireToken, statusOf, type Token, tokens } from './tokens.js'

const PAGE = RANGES.pageRows.most
const LONGEST_LIFE_MS = 100 * 365 * 86_400_000

const lifeField = () =>
  field
    .parsed<number, string>('must be a length of time, such as 30d or 12h', (value) => {
      const milliseconds = Math.round(parseDuration(String(value)) ?? 0)
      return milliseconds > 0 && milliseconds <= LONGEST_LIFE_MS ? milliseconds : undefined
    })
    .meta({ type: 'string', description: 'How long it works, such as 30d; for ever unless given' })

export const createToken = defineCommand({
  name: 'token_create',
  description:
    'Make a token with which an actor calls the server. It is shown once. For operators.',
  reach: 'person',
  secrets: ['token'],
  input: () => ({
    for: field.actorRef('The actor'),
    scope: z.enum(['read', 'full']).describe('read refuses every write'),
    expires: lifeField().optional(),
  }),
  kind: 'write',
  async run(input, scope) {
    requireOperator(scope.actor)
    const actor = await findActor(scope.tx, input.for)
    if (!actor || !isKnownTo(scope.actor, actor)) throw unknownActor(input.for)

    const { row, token } = await issueToken(
      scope,
      { actor_id: actor.id, scope: input.scope },
      input.expires,
    )
    return { token, ...payloadOf(row, actor.name, scope.now) }
  },
  render: ({ token, id, actor, scope }) =>
    `${token}\nThat is token ${id}, for ${actor}, with ${scope} scope. It is not shown again.`,
})

export const listTokens = defineCommand({
  name: 'token_list',
  description: 'List the tokens, without their values. For operators.',
  reach: 'person',
  input: () => ({ after_id: field.id(`Go on after this token; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ after_id = 0 }, { tx, actor, now }) {
    requireOperator(actor)
    const rows = await tokens.find(tx, { index: 'id', gt: [after_id], limit: PAGE + 1 })
    const shown = rows
      .slice(0, PAGE)
      .filter((row) => row.scope !== 'setup' && row.holder !== 'link')
    const parents = byId(
      await tokens.get(
        tx,
        shown.map((row) => row.parent_id),
      ),
    )
    const actors = await actorsById(
      tx,
      shown.map((row) => row.actor_id),
    )
    const more = step('There are more', 'token_list', { after_id: rows[PAGE - 1]?.id })
    return {
      tokens: shown.map((row) =>
        payloadOf(row, actors.get(row.actor_id)?.name ?? '', now, parents.get(row.parent_id)),
      ),
      ...(rows.length > PAGE && { next: [more] }),
    }
  },
  render: (answer) => answer.tokens.map(tokenLine).join('\n') || 'No tokens.',
})

export const revokeToken = defineCommand({
  name: 'token_revoke',
  description: 'Revoke a token, from the next request on. For operators.',
  reach: 'person',
  destructive: true,
  input: () => ({ id: field.id('The token, from token_list') }),
  kind: 'write',
  async run({ id }, { tx, actor, now }) {
    requireOperator(actor)
    const row = await tokens.getOne(tx, id)
    if (!row)
      throw new PleachError('not_found', `There is no token ${id}.`, {
        next: [step('List them', 'token_list')],
      })
    if (row.revoked_at === 0) await tokens.update(tx, [{ id, revoked_at: now }])
    return { success: true, id }
  },
  render: ({ id }) => `Revoked token ${id}.`,
})

export const checkToken = defineCommand({
  name: 'token_check',
  description: 'Say which actor a token belongs to. The server calls this for each request.',
  reach: 'local',
  secrets: ['token'],
  input: () => ({
    token: z.string().describe('The token'),
    browser: field.flag('Whether the token came from sign_in').optional(),
  }),
  kind: 'read',
  async run({ token, browser }, scope) {
    const row = await requireToken(scope, token, ['read', 'full'], browser ? 'browser' : '')
    return { id: row.id, actor_id: row.actor_id, read_only: row.scope === 'read' }
  },
})

export interface TokenPayload {
  readonly id: number
  readonly actor: string
  readonly scope: Token['scope']
  readonly status: ReturnType<typeof statusOf>
  readonly created_at: string
  readonly expires_at: string | null
  /** It is a sign-in to the console. */
  readonly browser?: true
}

function payloadOf(row: Token, actor: string, now: number, parent?: Token): TokenPayload {
  const { id, scope, created_at, expires_at } = row
  return {
    id,
    actor,
    scope,
    status: statusOf(row, now, parent),
    created_at: isoTime(created_at),
    expires_at: expires_at === 0 ? null : isoTime(expires_at),
    ...(row.holder === 'browser' && { browser: true }),
  }
}

function tokenLine({ id, actor, scope, status, expires_at, browser }: TokenPayload): string {
  const holder = browser ? `${actor}, in a browser` : actor
  return `[${id}] ${holder}: ${scope}, ${status}${expires_at ? `, until ${expires_at}` : ''}`
}
