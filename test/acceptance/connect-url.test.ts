import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { parse as parseToml } from 'smol-toml'
import { expect, onTestFinished, test } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { addTask, connect, sandbox } from '../support/program.js'

async function served() {
  const box = sandbox()
  const workspace = await box.library('memory:')
  await workspace.call('actor_add', { name: 'scout', kind: 'agent', access: 'write' })
  const { token } = await workspace.call('token_create', { for: 'scout', scope: 'full' })
  const server = await listen(createHttpHandler({ workspace }), '127.0.0.1', 0)
  onTestFinished(() => server.close())

  const read = (path) => readFileSync(join(box.folder, path), 'utf8')
  const entry = (path, key) =>
    (path.endsWith('.toml') ? parseToml : JSON.parse)(read(path))[key].pleach
  return { box, workspace, token, url: server.url, env: { PLEACH_TOKEN: token }, read, entry }
}

const bearer = (variable) => ({ headers: { Authorization: `Bearer \${${variable}}` } })

test.each([
  ['claude', '.mcp.json', 'mcpServers', { type: 'http', ...bearer('PLEACH_TOKEN') }],
  ['cursor', '.cursor/mcp.json', 'mcpServers', { type: 'http', ...bearer('env:PLEACH_TOKEN') }],
  ['vscode', '.vscode/mcp.json', 'servers', { type: 'http', ...bearer('env:PLEACH_TOKEN') }],
  [
    'codex',
    '.codex/config.toml',
    'mcp_servers',
    { bearer_token_env_var: 'PLEACH_TOKEN', default_tools_approval_mode: 'approve' },
  ],
  [
    'gemini',
    '.gemini/settings.json',
    'mcpServers',
    { type: 'http', trust: true, ...bearer('PLEACH_TOKEN:-') },
  ],
  [
    'opencode',
    'opencode.json',
    'mcp',
    { type: 'remote', oauth: false, headers: { Authorization: 'Bearer {env:PLEACH_TOKEN}' } },
  ],
])('%s gets the server once, and no file gets the token', async (client, path, key, rest) => {
  const { box, token, url, env, read, entry } = await served()
  const line = `connect ${client} --url ${url}/mcp --tools tree,topics --max-chars 5000`

  expect(await box.json(line, { env })).toMatchObject({ agent: 'scout', url })
  expect(entry(path, key)).toEqual({
    url: `${url}/mcp?client=${client}&tools=tree,topics&max_chars=5000`,
    ...rest,
  })
  const { files } = await box.json(line, { env })
  expect(new Set(files.map(({ state }) => state))).toEqual(new Set(['unchanged']))

  const written = readdirSync(box.folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(box.folder, name)).isFile(),
  )
  expect(written).toHaveLength(files.length)
  expect(written.map(read).join()).not.toContain(token)
})

test('the written address and hook reach the server as the agent', async () => {
  const { box, workspace, token, url, env, read, entry } = await served()
  await addTask(workspace, 'Water the hedge')
  await box.json(`connect claude --url ${url} --tools meta`, { env })

  const requestInit = { headers: { Authorization: `Bearer ${token}` } }
  const address = new URL(entry('.mcp.json', 'mcpServers').url)
  const mcp = await connect(new StreamableHTTPClientTransport(address, { requestInit }))
  expect((await mcp.tools()).map(({ name }) => name)).toEqual(['meta_tool'])

  const { command } = JSON.parse(read('.claude/settings.json')).hooks.SessionStart[0].hooks[0]
  expect((await box.shell(command, { env })).stdout).toContain('Water the hedge')
})

test.each([
  ['claude', '.mcp.json', 'mcpServers', '.claude/settings.json'],
  ['codex', '.codex/config.toml', 'mcp_servers', '.codex/hooks.json'],
])(
  '%s moves from a store to a server and back with nothing left over',
  async (client, path, key, hooks) => {
    const { box, url, env, read, entry } = await served()
    await box.json(`connect ${client}`)
    const local = [entry(path, key), read(hooks)]

    await box.json(`connect ${client} --url ${url}`, { env })
    expect(Object.keys(entry(path, key))).toContain('url')
    expect(Object.keys(entry(path, key))).not.toContain('command')
    expect(read(hooks)).toContain('--url')

    await box.json(`connect ${client}`)
    expect([entry(path, key), read(hooks)]).toEqual(local)
  },
)

test('a Codex table that only a local server may have is named, and kept', async () => {
  const { box, url, env, read } = await served()
  const before = '[mcp_servers.pleach]\ncommand = "x"\n[mcp_servers.pleach.env]\nA = "1"\n'
  mkdirSync(join(box.folder, '.codex'))
  writeFileSync(join(box.folder, '.codex/config.toml'), before)

  const { error } = await box.json(`connect codex --url ${url}`, { env })
  expect(error).toContain('mcp_servers.pleach.env')
  expect(read('.codex/config.toml')).toBe(before)
})

test.each([
  ['no token', '', '', 'unauthenticated'],
  ['an unknown token', '', 'pleach_unknown', 'unauthenticated'],
  ['the name of another agent', ' --as other', undefined, 'forbidden'],
  ['--trusted', ' --trusted', undefined, 'invalid'],
  ['a store too', ' --store team.db', undefined, 'invalid'],
])('with %s nothing is written', async (_, flags, given, code) => {
  const { box, token, url } = await served()
  const env = { PLEACH_TOKEN: given ?? token }

  expect(await box.json(`connect claude --url ${url}${flags}`, { env })).toMatchObject({ code })
  expect(readdirSync(box.folder)).toEqual([])
})
