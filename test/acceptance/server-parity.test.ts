import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { HTTP_STATUS } from '../../src/adapters/frontends/http/responses.js'
import { listeningServer, programServer, tokenFor } from '../support/server.js'
import { sandbox } from '../support/program.js'
import { DRAFT } from '../support/skill-drafts.js'
import { tempFolder } from '../support/workspace.js'

/** A command, its arguments, and the code of its refusal. Each may build on those before it. */
const CALLS: [string, object, string?][] = [
  ['creative_create_service', { description: 'Ship "it" 🌳 naïvely' }],
  ['creative_retrieval_service', { format: 'json' }],
  ['creative_create_service', { description: 'Typo', parentId: 1 }, 'invalid'],
  ['creative_create_service', { description: 'Orphan', parent_id: 999 }, 'not_found'],
  [
    'creative_batch_service',
    { operations: [{ action: 'create', description: 'Later' }] },
    'approval_required',
  ],
  ['creative_create_servise', {}, 'not_found'],
  ['meta_tool', { action: 'run', tool_name: 'token_list' }, 'forbidden'],
]

const timeless = (value) =>
  JSON.parse(JSON.stringify(value).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME'))

const byTerminal = (box, env?) => async (name, args) => {
  const { stdout, code } = await box.run(['tool', 'run', name, JSON.stringify(args), '--json'], {
    env,
  })
  const body = JSON.parse(stdout)
  expect(code).toBe(body.exit_code ?? 0)
  return body
}

const byMcp = (mcp) => (name, args, code) => (code ? mcp.refusal : mcp.call)(name, args)

async function serverOf(workspace) {
  return { ...(await listeningServer({ workspace })), token: await tokenFor(workspace, 'bot') }
}

const WAYS = {
  async library(_, workspace) {
    return (name, args) =>
      workspace
        .as('bot')
        .call(name, args)
        .catch((refusal) => refusal)
  },
  terminal: async (box) => byTerminal(box, { PLEACH_AS: 'bot' }),
  async 'terminal through the server'(_, workspace) {
    const { url, token } = await serverOf(workspace)
    return byTerminal(sandbox(), { PLEACH_URL: url, PLEACH_TOKEN: token })
  },
  'MCP stdio': async (box) => byMcp(await box.mcp(['--as', 'bot'])),
  async 'MCP HTTP'(_, workspace) {
    const { mcp, token } = await serverOf(workspace)
    return byMcp(await mcp(token))
  },
  async 'JSON API'(_, workspace) {
    const { api, token } = await serverOf(workspace)
    return async (name, args, code) => {
      const { status, body } = await api(name, token, args)
      expect(status).toBe(HTTP_STATUS[code] ?? 200)
      return body
    }
  },
}

test(
  'the same calls get the same answers and codes by all six ways',
  { timeout: 90_000 },
  async () => {
    const outcomes = await Promise.all(
      Object.entries(WAYS).map(async ([way, open]) => {
        const box = sandbox()
        const workspace = await box.library()
        await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
        const call = await open(box, workspace)
        const answers = []
        for (const row of CALLS) answers.push(timeless(await call(...row)))
        return { way, answers }
      }),
    )

    const { answers } = outcomes[0]
    expect(answers.map(({ code }) => code)).toEqual(CALLS.map(([, , code]) => code))
    for (const outcome of outcomes) expect(outcome).toEqual({ way: outcome.way, answers })
  },
)

test(
  'a new server is set up once, logged in to, keeps drafts in its store, and logs no secret',
  { timeout: 90_000 },
  async () => {
    const box = sandbox()
    const store = join(tempFolder(), 'team.db')
    const server = await programServer(store)
    const setup = `setup ${server.url} --token ${server.setupToken} --name ana`

    const blocked = tempFolder()
    writeFileSync(join(blocked, 'pleach'), '')
    expect(await box.json(setup, { env: { XDG_CONFIG_HOME: blocked } })).toMatchObject({
      code: 'invalid',
    })

    const { path, ...account } = await box.json(setup)
    expect(account).toMatchObject({ actor: 'ana', scope: 'full', profile: 'default' })
    expect((await server.post('/setup', server.setupToken)).body.code).toBe('conflict')

    const profiles = () => JSON.parse(readFileSync(path, 'utf8')).profiles
    const full = profiles().default.token
    const read = (await server.api('token_create', full, { for: 'ana', scope: 'read' })).body.token
    expect(await box.json(`login ${server.url} --token pleach_wrong`)).toMatchObject({
      code: 'unauthenticated',
    })
    await box.json(`login ${server.url}/mcp --profile reader`, { input: `${read}\n` })
    expect(profiles()).toEqual({
      default: { url: server.url, token: full },
      reader: { url: server.url, token: read },
    })
    expect(statSync(path).mode & 0o777).toBe(0o600)
    expect(await box.json('whoami --profile reader')).toMatchObject({
      actor: { name: 'ana' },
      scope: 'read',
    })

    const drafted = (await server.api('SkillDraft', full, DRAFT)).body
    expect(drafted).toMatchObject({ success: true, version: 1 })
    expect(drafted).not.toHaveProperty('path')

    await server.api('creative_create_service', full, { description: 'hush-hush' })
    for (const leak of [`/api/${full}`, `/assets/${full}`, `/${full}`, `/mcp?token=${full}`])
      await server.get(leak)
    const { code, log } = await server.stop()
    expect(code).toBe(0)
    expect(
      log
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toContainEqual(
      expect.objectContaining({ path: '/api/creative_create_service', status: 200, actor: 1 }),
    )
    expect(log).not.toMatch(/pleach_|hush-hush/)
  },
)

test('login at a server that is not pleach says so', async () => {
  const other = await listen(async () => Response.json({ ok: true }), '127.0.0.1', 0)
  onTestFinished(() => other.close())
  expect(await sandbox().json(`login ${other.url} --token pleach_any`)).toMatchObject({
    code: 'unavailable',
    error: expect.stringContaining('Check the URL'),
  })
})
