import { expect, test } from 'vitest'
import * as z from 'zod'
import { defineCommand } from '../../src/composition/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { workerOf } from '../support/attempt-team.js'
import { jsonFile, script, scriptWorkspace, shop, whenRun } from '../support/scripts.js'
import { dump, refusalOf } from '../support/workspace.js'

const PASSWORD = 'given-password'
const KEY = 'issued-key'
const HOOK = [script('noop', ''), jsonFile('triggers/hook', { on: 'webhook', script: 'noop' })]

/** A host's command, which takes one secret and answers with another. */
const keyCommand = (name, more = {}) =>
  defineCommand({
    name,
    description: 'Issue a key.',
    secrets: ['password', 'key'],
    input: {
      login: z.object({ user: z.string(), password: z.string() }).optional(),
      once: z.string().optional(),
    },
    kind: 'write',
    async run({ login }, scope) {
      await scope.call('creative_create_service', { description: 'A key was issued' })
      return { keys: [{ key: KEY, is_admin: login?.password === PASSWORD }] }
    },
    ...more,
  })

const preview = async () => ({ summary: 'Issue a key.', lines: [], creative_ids: [0], facts: [] })
const login = { user: 'ada', password: PASSWORD }
const issued = (key, is_admin = true) => ({ keys: [{ key, is_admin }] })

async function listening() {
  const changes = []
  const workspace = await scriptWorkspace({
    commands: [
      keyCommand('key_issue'),
      keyCommand('key_request', { preview }),
      keyCommand('key_fetch', { kind: 'outside', readOnly: true, run: async () => issued(KEY) }),
    ],
    onChange: (change) => void changes.push(change),
  })
  const leaked = async (...secrets) => {
    // A script's source is its author's text.
    const { entity_versions: _, ...tables } = await dump(workspace.owner.store)
    const kept = JSON.stringify([changes.filter(({ command }) => command !== 'apply'), tables])
    return secrets.filter((secret) => kept.includes(secret))
  }
  return { ...workspace, changes, leaked }
}

test('the listener hears of each write with a secret, and of no secret', async () => {
  const { owner, changes, leaked } = await listening()
  const setup = await owner.call('setup_begin')
  const first = await owner.call('setup_finish', { token: setup.token })
  const made = await owner.call('token_create', { for: 'bot', scope: 'read' })
  const link = await owner.call('sign_in_link', { token: first.token })
  const browser = await owner.call('sign_in', { secret: link.secret })
  await owner.call('sign_out', { token: browser.token })
  await owner.call('apply', { files: [shop({ url: 'https://shop.example' }), ...HOOK] })
  await owner.call('credential_set', { connection: 'shop', value: PASSWORD })
  const hook = (await owner.call('describe', { name: 'hook' })).url.split('/').at(-1)
  await owner.call('hook_fire', { token: hook, body: '{}' })
  await owner.call('creative_create_service', { description: 'Task' })
  const attempt = await workerOf(owner, 'bot').take()
  await attempt.heartbeat()
  await attempt.work()
  expect(JSON.stringify(changes)).not.toContain(attempt.lease.token)

  const tokens = [setup.token, first.token, made.token, link.secret, browser.token]
  expect(tokens.filter((token) => token.startsWith('pleach_'))).toHaveLength(5)
  expect(await leaked(...tokens, PASSWORD)).toEqual([])
  expect(JSON.stringify(changes)).not.toContain(hook)

  const writes = COMMANDS.filter(({ kind, secrets }) => kind === 'write' && secrets)
  expect(changes.map(({ command }) => command)).toEqual(
    expect.arrayContaining(writes.map(({ name }) => name)),
  )
  expect(changes.find(({ command }) => command === 'token_create')).toMatchObject({
    arguments: { for: 'bot' },
    answer: { token: '[secret]', id: made.id },
  })
})

test('every argument that is named like a secret is declared as one', () => {
  const undeclared = COMMANDS.flatMap(({ name, input, secrets = [] }) =>
    Object.keys(input.shape)
      .filter((key) => /token(?!s)|secret|password|credential/.test(key) && !secrets.includes(key))
      .map((key) => `${name}.${key}`),
  )
  expect(undeclared).toEqual([])
})

test.each([
  ['directly', 'key_issue', { login }],
  ['with JSON text', 'key_issue', { login: JSON.stringify(login) }],
  [
    'through meta_tool',
    'meta_tool',
    { action: 'run', tool_name: 'key_issue', arguments: { login } },
  ],
])(
  "a host's command that is called %s shows its secrets to the caller alone",
  async (_, name, args) => {
    const { bot, changes, leaked } = await listening()
    expect(await bot.call(name, args)).toEqual(issued(KEY))
    expect(changes.at(-1).answer).toEqual(issued('[secret]'))
    expect(await leaked(PASSWORD, KEY)).toEqual([])
  },
)

test('the answer that is kept for a once key holds no secret', async () => {
  const { bot, leaked } = await listening()
  expect(await bot.call('key_issue', { login, once: 'a' })).toEqual(issued(KEY))
  expect(await bot.call('key_issue', { login, once: 'a' })).toEqual(issued('[secret]'))
  expect(await leaked(PASSWORD, KEY)).toEqual([])
})

test('an approval keeps no secret of the answer, and none is parked', async () => {
  const { owner, bot, leaked } = await listening()
  expect((await refusalOf(bot.call('key_request', { login }))).code).toBe('forbidden')

  const id = (await refusalOf(bot.call('key_request'))).approval_id
  await owner.call('approval_approve', { id })
  expect((await bot.call('approval_status', { id })).result).toEqual(issued('[secret]', false))
  expect(await leaked(PASSWORD, KEY)).toEqual([])
})

test("a script's journal holds no secret, and still replays", async () => {
  const { owner, run, leaked } = await listening()
  const body = `const login = ${JSON.stringify(login)}
const answers = [
  await ctx.call('key_issue', { login }),
  await ctx.call('meta_tool', { action: 'run', tool_name: 'key_issue', arguments: { login } }),
  await ctx.call('key_fetch', { login }),
]
await ctx.call('key_issue', { login, wrong: 1 }).catch(() => {})
await ctx.ask('Go on?')
return answers`
  const started = await run(body, { wait: undefined, 'no-wait': true })
  await whenRun(owner, started.run, 'waiting')
  const ended = await owner.call('continue', { run: started.run, answer: 'yes' })

  expect(ended.result).toEqual([issued('[secret]'), issued('[secret]'), issued('[secret]')])
  expect(await leaked(PASSWORD, KEY)).toEqual([])
})

test("a script does not get a webhook's URL", async () => {
  const { owner, run } = await listening()
  await owner.call('apply', { files: HOOK })
  const { result } = await run(`return ctx.call('describe', { name: 'hook' })`)
  expect(result).toMatchObject({ name: 'hook', url: '[secret]' })
})

test('a refusal of the arguments quotes no secret', async () => {
  const { bot } = await listening()
  const refusal = await refusalOf(bot.call('key_issue', { login: { ...login, password: 482_913 } }))
  expect(refusal.message).toBe('login.password must be text.')
})
