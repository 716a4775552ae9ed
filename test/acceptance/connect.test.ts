import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse as parseJsonc } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { expect, test } from 'vitest'
import { addTask, sandbox } from '../support/program.js'
import { tempFolder } from '../support/workspace.js'

const read = (folder, path) => readFileSync(join(folder, path), 'utf8')
const settings = (folder, path) =>
  (path.endsWith('.toml') ? parseToml : parseJsonc)(read(folder, path).replace('\uFEFF', ''))
const nameOf = async (box, options) => (await box.json('whoami', options)).actor.name

function write(folder, path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), content)
}

/** Every file but the store's, with the time when it was written. */
function snapshot(folder) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => !/^\.(pleach|git\/)/.test(path) && statSync(join(folder, path)).isFile())
    .map((path) => [path, read(folder, path), statSync(join(folder, path)).mtimeMs])
}

const grouped = ({ SessionStart }) => SessionStart[0].hooks[0].command
const inContext = (output) => JSON.parse(output).hookSpecificOutput.additionalContext

test.each([
  {
    client: 'claude',
    server: ['.mcp.json', 'mcpServers', 25_000],
    hook: ['.claude/settings.json', grouped, String],
    skills: '.claude/skills',
    variable: 'CLAUDECODE',
  },
  {
    client: 'cursor',
    server: ['.cursor/mcp.json', 'mcpServers', 25_000],
    hook: [
      '.cursor/hooks.json',
      (hooks) => hooks.sessionStart[0].command,
      (output) => JSON.parse(output).additional_context,
    ],
    skills: '.cursor/skills',
    variable: 'CURSOR_AGENT',
  },
  {
    client: 'vscode',
    server: ['.vscode/mcp.json', 'servers', 8000],
    hook: ['.github/hooks/pleach.json', (hooks) => hooks.SessionStart[0].command, inContext],
    skills: '.github/skills',
    variable: 'COPILOT_AGENT',
  },
  {
    client: 'codex',
    server: ['.codex/config.toml', 'mcp_servers', 10_000],
    hook: ['.codex/hooks.json', grouped, String],
    skills: '.agents/skills',
    variable: 'CODEX_THREAD_ID',
  },
  {
    client: 'gemini',
    server: ['.gemini/settings.json', 'mcpServers', 40_000],
    hook: ['.gemini/settings.json', grouped, inContext],
    skills: '.agents/skills',
    variable: 'GEMINI_CLI',
  },
])(
  '$client gets a server and a hook that work from a subfolder, a skill, and its name in its shell',
  async ({
    client,
    server: [file, key, cut],
    hook: [hooks, lineOf, briefOf],
    skills,
    variable,
  }) => {
    const box = sandbox()
    const cwd = join(box.folder, "it's a $project")
    mkdirSync(cwd)
    await box.shell('git init -q', { cwd })
    expect((await box.run(['connect', client], { cwd })).stdout).toContain(`agent ${client}.`)
    const first = snapshot(cwd)
    await box.run(['connect', client], { cwd })
    expect(snapshot(cwd)).toEqual(first)

    const elsewhere = { cwd: join(cwd, 'src') }
    mkdirSync(elsewhere.cwd)
    const { command, args } = settings(cwd, file)[key].pleach
    const filled = args.map((arg) => (arg === '${workspaceFolder}' ? cwd : arg))
    const mcp = await box.serve({ command, args: filled }, elsewhere)
    const topic_ids = await addTask(mcp, 'Water the hedge')
    expect(
      (await mcp.call('topic_messages', { topic_ids, format: 'json' })).max_chars,
    ).toBeLessThan(cut)
    expect((await mcp.call('whoami')).actor).toMatchObject({ name: client, trusted: false })

    const { stdout } = await box.shell(lineOf(settings(cwd, hooks).hooks), elsewhere)
    expect(briefOf(stdout)).toMatch(new RegExp(`${client}[^]*Water the hedge`))
    expect(readdirSync(elsewhere.cwd)).toEqual([])
    expect(read(cwd, `${skills}/pleach/SKILL.md`)).toMatch(/^---\nname: pleach\ndescription: /)
    expect(await nameOf(box, { cwd, env: { [variable]: '1' } })).toBe(client)
  },
)

test('JSON keeps its servers, comments, mark, indent and line ends', async () => {
  const box = sandbox()
  const start = '\uFEFF// Ours\r\n{\r\n\t"mcpServers": {\r\n\t\t"other": {"command":"x"}'
  write(box.folder, '.mcp.json', `${start} // Keep, please\r\n\t},\r\n}`)
  write(box.folder, '.claude/settings.json', '{"permissions": {"deny": ["Read(.env)",]}}')
  await box.run('connect claude')

  const text = read(box.folder, '.mcp.json')
  expect(text).toContain(`${start}, // Keep, please\r\n\t\t"pleach": {\r\n\t\t\t"type"`)
  expect(text).toMatch(/\r\n\t\t}\r\n\t},\r\n}$/)
  expect(text).not.toMatch(/[^\r]\n/)
  expect(settings(box.folder, '.claude/settings.json').permissions.deny).toEqual([
    'Read(.env)',
    'Edit(/.pleach/skills/**)',
    'Edit(/.pleach/skills-quarantine/**)',
  ])
})

test('TOML keeps all but our own keys', async () => {
  const box = sandbox()
  const before =
    '\uFEFF# Ours\r\nnote = """\r\n[mcp_servers.pleach]\r\n"""\r\n[mcp_servers."pleach"]\r\n'
  const after = ' # Why\r\nenv = { A = "1" }\r\n\r\n[mcp_servers.other]\r\ncommand = "x"\r\n'
  write(box.folder, '.codex/config.toml', `${before}args = [\r\n  "#old",\r\n]${after}`)
  await box.run('connect codex')

  const { env_vars } = settings(box.folder, '.codex/config.toml').mcp_servers.pleach
  const ours = [
    'command = "pleach"',
    `env_vars = ["${env_vars.join('", "')}"]`,
    'default_tools_approval_mode = "approve"',
    'args = ["mcp", "--client", "codex"]',
  ]
  expect(read(box.folder, '.codex/config.toml')).toBe(
    before.replace('#', 'mcp_optional_startup_grace_ms = 10000\r\n#') + ours.join('\r\n') + after,
  )
})

test.each([
  ['claude', '.claude/settings.json', '{\n"hooks": }', 'not valid JSON at line 2'],
  ['claude', '.mcp.json', '{"mcpServers": []}', 'mcpServers that is not an object'],
  ['cursor', '.cursor/cli.json', '{"permissions": {"deny": 1}}', 'not a list'],
  ['vscode', '.vscode/mcp.json', Buffer.from('{}', 'utf16le'), 'not UTF-8'],
  ['gemini', '.gemini', '', 'a file in place of'],
  ['opencode', 'opencode.jsonc', '{"permission": []}', 'permission that is not an object'],
  ['codex', '.codex/config.toml', 'a = 1\nb = ', 'not valid TOML at line 2'],
  ['codex', '.codex/config.toml', 'mcp_servers = {}', 'no room'],
])('%s with a bad %s is refused, and nothing is made', async (client, path, content, cause) => {
  const box = sandbox()
  write(box.folder, path, content)
  const before = snapshot(box.folder)
  const { code, error } = await box.json(`connect ${client}`)

  expect([code, error]).toEqual(['invalid', expect.stringMatching(`${path}.*${cause}`)])
  expect(snapshot(box.folder)).toEqual(before)
  expect(readdirSync(box.folder)).not.toContain('.pleach')
})

test.each([
  ['emacs', /claude.*gemini/],
  ['claude --tools trees', /no tool group/],
  ['claude --store memory:', /memory/],
  ['claude --as owner', /is a person/],
])('connect %s is refused, and writes no settings', async (args, cause) => {
  const box = sandbox()
  expect((await box.json(`connect ${args}`)).error).toMatch(cause)
  expect(snapshot(box.folder)).toEqual([])
})

test('connecting anew replaces what is ours, and keeps what someone added', async () => {
  const box = sandbox()
  const skill = '.claude/skills/pleach/SKILL.md'
  write(box.folder, '.mcp.json', '{"mcpServers": {"pleach": {"env": {"A": "1"}}}}')
  write(box.folder, skill, 'Our own')
  await box.run('connect claude')
  await box.run('connect claude --as scout --trusted')
  expect(await box.json('connect claude --tools meta')).toMatchObject({
    agent: 'scout',
    trusted: true,
  })

  const server = settings(box.folder, '.mcp.json').mcpServers.pleach
  expect(server.env).toEqual({ A: '1' })
  expect(await (await box.serve(server)).tools()).toMatchObject([{ name: 'meta_tool' }])
  expect(settings(box.folder, '.claude/settings.json').hooks.SessionStart).toMatchObject([
    { hooks: [{ command: 'pleach connect claude --brief' }] },
  ])
  expect(settings(box.folder, '.claude/settings.local.json').hooks.SessionStart).toEqual([])
  expect(read(box.folder, skill)).toBe('Our own')
})

test("only a connected client's shell is its agent, who cannot trust itself", async () => {
  const box = sandbox()
  const env = { CLAUDECODE: '1' }
  expect(await nameOf(box, { env })).toBe('owner')
  await box.run('connect claude', { env })

  expect(await nameOf(box, {})).toBe('owner')
  expect(await nameOf(box, { env: { GEMINI_CLI: '1' } })).toBe('owner')
  expect(await nameOf(box, { env: { ...env, PLEACH_AS: 'owner' } })).toBe('owner')
  expect(await nameOf(box, { cwd: tempFolder(), env: { ...env, PLEACH_STORE: box.store } })).toBe(
    'claude',
  )
  expect((await (await box.mcp([], { env })).call('whoami')).actor.name).toBe('agent')
  expect((await box.json('connect claude --trusted', { env })).code).toBe('forbidden')
})

test('three worktrees are three agents on one store, which survives git clean', async () => {
  const box = sandbox()
  await box.shell(`git init -q main && cd main &&
    git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m start &&
    git worktree add -q ../fix-login && git worktree add -q docs`)
  const trees = { claude: 'main', 'claude-fix-login': 'fix-login', 'claude-docs': 'main/docs' }

  for (const [agent, tree] of Object.entries(trees)) {
    const cwd = join(box.folder, tree)
    await box.run('connect claude', { cwd })
    const mcp = await box.serve(settings(cwd, '.mcp.json').mcpServers.pleach, { cwd })
    await addTask(mcp, `For ${agent}`)
    await mcp.call('creative_ready', { claim: true })
    expect((await box.shell('git clean -xfd', { cwd })).stdout).toContain('.mcp.json')
  }
  for (const [agent, tree] of Object.entries(trees)) {
    const options = { cwd: join(box.folder, tree), env: { CLAUDECODE: '1' } }
    expect(await box.json('brief', options)).toMatchObject({
      actor: { name: agent },
      claims: [{ title: `For ${agent}` }],
    })
  }
  const { actors } = await box.json('actor_list', { cwd: join(box.folder, 'main') })
  expect(actors.map((actor) => actor.name)).toEqual(['owner', ...Object.keys(trees)])
})

test('PLEACH_CLAIM_LAPSE sets when a claim lapses, and must be a duration', async () => {
  const box = sandbox()
  const agent = await box.mcp()
  const id = await addTask(agent)
  await agent.call('creative_ready', { claim: true })
  const ready = (lapse) => box.json('creative_ready', { env: { PLEACH_CLAIM_LAPSE: lapse } })

  expect((await ready('30m')).creatives).toEqual([])
  expect((await ready('1ms')).creatives).toMatchObject([{ id }])
  expect((await ready('30')).error).toMatch(/PLEACH_CLAIM_LAPSE.*30m/)
})
