import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { CLIENT_NAMES } from '../../src/adapters/frontends/cli/host.js'
import { hookLine } from '../../src/adapters/frontends/clients/hook-line.js'
import { remove } from '../../src/adapters/frontends/clients/json-file.js'
import { dropUnsetVariables } from '../../src/adapters/frontends/kit/server-variables.js'
import { PROGRAM, sandbox } from '../support/program.js'
import { tempFolder } from '../support/workspace.js'

const COMMIT = 'git add . && git -c user.name=t -c user.email=t@example.com commit -qm Settings'
const MARK = '<!-- pleach connect rewrites this file. Remove this line to keep your own edits. -->'
const OLD_SKILL = '.gemini/skills/pleach/SKILL.md'

const read = (folder, path) => readFileSync(join(folder, path), 'utf8')
const settings = (folder, path) => JSON.parse(read(folder, path))
const hooksIn = (folder, path) =>
  settings(folder, path).hooks.SessionStart.flatMap(({ hooks }) =>
    hooks.map((hook) => hook.command),
  )

function write(folder, path, content, mode?) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(
    join(folder, path),
    typeof content === 'string' ? content : JSON.stringify(content),
    { mode },
  )
}

function link(target, folder, path) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  symlinkSync(target, join(folder, path))
}

async function repository() {
  const box = sandbox()
  await box.shell('git init -q')
  // A PATH that has Node and git, and no pleach.
  const bin = tempFolder()
  link(process.execPath, bin, 'node')
  link((await box.shell('command -v git')).stdout.trim(), bin, 'git')
  link('/bin/sh', bin, 'sh')

  return {
    ...box,
    bin,
    bare: { env: { PATH: bin } },
    toCommit: async () => (await box.shell('git status --short -uall')).stdout,
    async connectByPath(client, PATH = bin) {
      const line = `node '${PROGRAM}' connect ${client} --json`
      return JSON.parse((await box.shell(line, { env: { PATH } })).stdout)
    },
  }
}

test('the settings of every client hold no path or name, and work in a clone', async () => {
  const box = await repository()
  for (const client of CLIENT_NAMES)
    expect((await box.run(`connect ${client}`)).stdout).toMatch(/no path and no name\. Commit/)
  const cwd = tempFolder()
  await box.shell(`${COMMIT} && git clone -q . '${cwd}'`)

  const all = (await box.shell('git grep -h . -- ":!*SKILL.md"', { cwd })).stdout
  for (const word of [box.folder, dirname(PROGRAM), process.execPath, '--as', '--store'])
    expect(all).not.toContain(word)

  const mcp = await box.serve(settings(cwd, '.mcp.json').mcpServers.pleach, { cwd })
  await mcp.call('creative_create_service', { description: 'Water the hedge' })
  const [hook] = hooksIn(cwd, '.claude/settings.json')
  expect((await box.shell(hook, { cwd })).stdout).toMatch(/claude[^]*Water the hedge/)
  expect((await box.run('tree')).stdout).not.toContain('Water the hedge')
})

test("the project's pleach is found from a subfolder, and from a worktree without node_modules", async () => {
  const box = await repository()
  write(box.folder, '.gitignore', 'node_modules\n')
  link(join(PROGRAM, '../../..'), box.folder, 'node_modules/pleach')
  await box.run(['add', 'Water the hedge'])
  expect((await box.connectByPath('claude')).personal).toEqual([])
  const worktree = join(tempFolder(), 'other')
  await box.shell(`${COMMIT} && git worktree add -q '${worktree}'`)

  expect(settings(worktree, '.claude/settings.json').permissions.allow).toContain(
    'Bash(npx pleach ready *)',
  )
  for (const cwd of [join(box.folder, '.claude'), join(worktree, '.claude')]) {
    const options = { ...box.bare, cwd }
    const [hook] = hooksIn(worktree, '.claude/settings.json')
    expect((await box.shell(hook, options)).stdout).toContain('Water the hedge')
    const mcp = await box.serve(settings(worktree, '.mcp.json').mcpServers.pleach, options)
    expect(await mcp.text('brief')).toContain('Water the hedge')
  }
})

test.each([
  ['what npx puts on the PATH', '_npx/1/node_modules/.bin', `exec node '${PROGRAM}' "$@"`, 'node'],
  ['a pleach that is too old', 'bin', 'echo Usage: pleach mcp --as NAME', 'node'],
  ['a shim of this pleach', 'bin', `exec node '${PROGRAM}' "$@"`, 'pleach'],
])('with %s, the command is the right one', async (_, place, script, command) => {
  const box = await repository()
  const folder = join(tempFolder(), place)
  write(folder, 'pleach', `#!/bin/sh\n${script}\n`, 0o755)
  await box.connectByPath('claude', `${folder}:${box.bin}`)

  const expected = command === 'node' ? process.execPath : command
  expect(settings(box.folder, '.mcp.json').mcpServers.pleach.command).toBe(expected)
})

test('files with a path stay out of git, until pleach is installed and connected again', async () => {
  const box = await repository()
  write(box.folder, '.git/info/exclude', 'own')
  for (const client of CLIENT_NAMES)
    expect((await box.connectByPath(client)).sharing).toMatch(/^Kept out of git.*PATH/)

  await box.shell(COMMIT)
  expect((await box.shell('git grep -l pleach.js')).stdout).toBe('')
  const [hook] = hooksIn(box.folder, '.claude/settings.local.json')
  expect((await box.shell(hook, box.bare)).stdout).toContain('claude')

  for (const client of CLIENT_NAMES) await box.run(`connect ${client}`)
  expect(read(box.folder, '.git/info/exclude')).toMatch(/^own\n/)
  expect(await box.toCommit()).toContain('.mcp.json')
  expect(await box.toCommit()).not.toContain('.claude/settings.local.json')
  expect((await box.shell('git grep --untracked -l pleach.js')).stdout).toBe('')
})

test("sharing one worktree's settings leaves those of another out of git", async () => {
  const box = await repository()
  const cwd = join(tempFolder(), 'other')
  await box.shell(`touch a && ${COMMIT} && git worktree add -q '${cwd}'`)
  await box.run('connect claude --as scout', { cwd })

  expect((await box.json('connect claude')).sharing).toContain('git ignores .mcp.json')
  expect((await box.shell('git status --short', { cwd })).stdout).not.toContain('.mcp.json')
})

test('a tracked file gets no path and no name', async () => {
  const box = await repository()
  await box.run('connect claude')
  await box.shell(COMMIT)

  expect((await box.connectByPath('claude')).error).toMatch(/git tracks \.mcp\.json.*npm install/)
  expect((await box.json('connect claude --skills-dir .claude')).error).toContain(
    'Leave out --skills-dir',
  )
  const store = join(tempFolder(), 'team.db')
  expect((await box.json(`connect claude --store ${store}`)).warnings).toEqual([
    expect.stringContaining(`PLEACH_STORE=${store}`),
  ])
  await box.run('connect claude --as scout')

  expect(await box.toCommit()).toBe('')
  const mcp = await box.serve(settings(box.folder, '.mcp.json').mcpServers.pleach)
  expect((await mcp.call('whoami')).actor.name).toBe('scout')
})

test("release 1's settings work, and connecting again replaces them", async () => {
  const box = await repository()
  const store = join(box.folder, '.git/pleach/pleach.db')
  const server = {
    command: process.execPath,
    args: [
      PROGRAM,
      'mcp',
      '--as',
      'claude',
      '--store',
      store,
      '--project',
      box.folder,
      '--tools',
      'tree,topics,tasks,skills',
      '--max-chars',
      '24000',
    ],
  }
  const hook = (words) => `${process.execPath} '${PROGRAM}' ${words}`
  const hooks = (...lines) => ({
    SessionStart: lines.map((command) => ({ hooks: [{ type: 'command', command }] })),
  })
  const old = hook(`brief --as claude --store ${store}`)
  write(box.folder, '.mcp.json', { mcpServers: { pleach: { type: 'stdio', ...server } } })
  write(box.folder, '.claude/settings.json', { hooks: hooks('pleach brief', old) })
  write(box.folder, '.gemini/settings.json', {
    mcpServers: {
      pleach: {
        httpUrl: 'http://localhost/mcp',
        headers: { Authorization: 'Bearer ${PLEACH_TOKEN}' },
      },
    },
    hooks: hooks(hook('connect gemini --brief --url http://localhost')),
  })

  const mcp = await box.serve(server, { cwd: tempFolder() })
  await mcp.call('creative_create_service', { description: 'Water the hedge' })
  expect((await box.shell(old)).stdout).toContain('Water the hedge')

  expect((await box.json('connect claude')).agent).toBe('claude')
  await box.run('connect gemini')
  expect(hooksIn(box.folder, '.claude/settings.json')).toEqual([
    'pleach brief',
    'pleach connect claude --brief',
  ])
  expect(hooksIn(box.folder, '.gemini/settings.json')).toEqual(['pleach connect gemini --brief'])
  expect(read(box.folder, '.gemini/settings.json')).not.toMatch(/httpUrl|"url"|Bearer/)
})

test.each(['codex', 'gemini', 'opencode'])(
  "connect %s removes release 1's second skill",
  async (client) => {
    const box = sandbox()
    write(box.folder, OLD_SKILL, `${MARK}\n`)
    expect((await box.json(`connect ${client}`)).warnings).toBeUndefined()
    expect(existsSync(join(box.folder, dirname(OLD_SKILL)))).toBe(false)
  },
)

test('a second skill with edits, or behind a link, stays and is named', async () => {
  const box = sandbox()
  write(box.folder, OLD_SKILL, 'Our own')
  expect((await box.json('connect codex')).warnings).toEqual([expect.stringContaining(OLD_SKILL)])
  expect(read(box.folder, OLD_SKILL)).toBe('Our own')

  rmSync(join(box.folder, '.gemini'), { recursive: true })
  link('../.agents/skills', box.folder, '.gemini/skills')
  expect((await box.json('connect gemini')).warnings).toEqual([expect.stringContaining(OLD_SKILL)])
  expect(read(box.folder, '.agents/skills/pleach/SKILL.md')).toContain(MARK)
})

test("a user's own rights and variables stay", async () => {
  const box = sandbox()
  write(box.folder, 'opencode.jsonc', '{"permission": "ask"}')
  write(box.folder, '.gemini/settings.json', {
    policyPaths: [],
    mcpServers: { pleach: { trust: false } },
  })
  write(
    box.folder,
    '.codex/config.toml',
    '[mcp_servers.pleach]\nenv_vars = ["A", { name = "B" }]\ndefault_tools_approval_mode = "prompt"\n',
  )
  for (const client of ['opencode', 'gemini', 'codex']) await box.run(`connect ${client}`)

  expect(existsSync(join(box.folder, 'opencode.json'))).toBe(false)
  expect(Object.entries(settings(box.folder, 'opencode.jsonc').permission).slice(0, 2)).toEqual([
    ['*', 'ask'],
    ['pleach_*', 'allow'],
  ])
  expect(settings(box.folder, '.gemini/settings.json')).toMatchObject({
    policyPaths: ['~/.gemini/policies', '.gemini/policies/pleach.toml'],
    mcpServers: { pleach: { trust: false } },
  })
  expect(read(box.folder, '.codex/config.toml')).toMatch(
    /\["A", { "name" = "B" }, "PLEACH_AS".*\n.*"prompt"/,
  )
})

test('a variable is handed on by name, and one that is not set does no harm', async () => {
  const box = sandbox()
  const env = { PGPASSWORD: 'pa$word' }
  await box.run('connect cursor', { env })
  expect((await box.json('connect gemini', { env })).warnings).toEqual([
    expect.stringMatching(/^PGPASSWORD holds a \$/),
  ])

  for (const [client, path] of [
    ['cursor', '.cursor/mcp.json'],
    ['gemini', '.gemini/settings.json'],
  ]) {
    expect(read(box.folder, path)).not.toContain('pa$word')
    const unfilled = settings(box.folder, path).mcpServers.pleach.env
    expect(Object.keys(unfilled)).toContain('PGPASSWORD')
    const mcp = await box.mcp(['--client', client], { env: unfilled })
    expect((await mcp.call('whoami')).actor.name).toBe(client)
  }

  const given = { PGPASSWORD: '', PLEACH_SECRET_KEY: '${key}' }
  dropUnsetVariables(given)
  expect(given).toEqual({ PLEACH_SECRET_KEY: '${key}' })
})

test('a hook for Windows has only the quotes that all its shells share', () => {
  const words = ['node', "C:\\Program Files\\it's\\pleach.js", '--as', 'R&D']
  expect(hookLine(words, 'win32')).toBe(`node "C:\\Program Files\\it's\\pleach.js" --as "R&D"`)
  expect(() => hookLine(['node', 'C:\\100%\\pleach.js'], 'win32')).toThrow(/cannot hold/)
  expect(hookLine(['/a $b/node'], 'linux')).toBe(`'/a $b/node'`)
})

test.each([
  ['{"a": 1, "b": 2}', '{ "b": 2}'],
  ['{"b": 2, "a": 1}', '{"b": 2}'],
  ['{"a": 1,}', '{}'],
  ['{"b": 2, // Why\n"a": 1}', '{"b": 2 // Why\n}'],
])('a key is taken out of %j with one comma', (before, after) => {
  expect(remove(['a'])(before)).toBe(after)
})
