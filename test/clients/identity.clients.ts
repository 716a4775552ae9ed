import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'smol-toml'
import { expect, test } from 'vitest'
import { earlierSettings } from '../support/earlier-settings.js'
import {
  CLIENTS,
  type ClientName,
  type ClientSandbox,
  clientSandbox,
  type Turn,
} from './support/sandbox.js'

/** Rights are not the subject here, so each client is given all that the scripts need. */
const FLAGS: Record<ClientName, string[]> = {
  claude: ['--allowedTools=mcp__pleach,Bash'],
  codex: ['--trust', '--dangerously-bypass-hook-trust', '--sandbox=danger-full-access'],
  gemini: ['--approval-mode=yolo'],
  opencode: [],
}
const HEADLESS: Record<ClientName, string[]> = {
  claude: ['claude', '-p'],
  codex: ['codex', 'exec'],
  gemini: ['gemini'],
  opencode: ['opencode', 'run'],
}
const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true' }

const nameIn = (text: string) => /You are (\S+), an? \w+ in this pleach workspace/.exec(text)?.[1]
const inShell = async (turn: Turn, before = '') =>
  nameIn((await turn.shell(`${before}pleach brief`)).text)

async function namesIn(turn: Turn) {
  const server = nameIn((await turn.call('brief')).text)
  return { hook: nameIn(turn.sent), server, shell: await inShell(turn) }
}
const all = (name: string) => ({ hook: name, server: name, shell: name })

async function connectAndCommit(box: ClientSandbox, ...clients: ClientName[]) {
  for (const client of clients) await box.pleach('connect', client)
  await box.must(['sh', '-c', 'git add . && git commit -qm Connect'])
}

/** Writes the files that release 1 wrote, which nobody committed. */
async function connectAsRelease1(box: ClientSandbox, client: ClientName) {
  await box.pleach('actor', 'add', client, '--kind', 'agent')
  const store = join(box.repo, '.git/pleach/pleach.db')
  const { server, hook } = earlierSettings({ client, folder: box.repo, agent: client }, store)
  const mcpServers = { pleach: server }
  const approved = { ...server, default_tools_approval_mode: 'approve' }
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: hook }] }] }
  const files = {
    claude: { '.mcp.json': { mcpServers }, '.claude/settings.json': { hooks } },
    codex: {
      '.codex/config.toml': { mcp_servers: { pleach: approved } },
      '.codex/hooks.json': { hooks },
    },
    gemini: { '.gemini/settings.json': { mcpServers, hooks } },
    opencode: {},
  }[client]

  for (const [name, content] of Object.entries(files)) {
    const path = join(box.repo, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, (name.endsWith('.toml') ? stringify : JSON.stringify)(content))
  }
}

/** Runs one turn of `pleach work --as worker-1 -- CLIENT`, on a store that no settings name. */
async function underWorker(box: ClientSandbox, client: ClientName, { isServed = false } = {}) {
  const store = ['--store', join(box.root, 'work.db')]
  const call = async (tool: string, args: object) =>
    JSON.parse(await box.pleach('tool', 'run', tool, JSON.stringify(args), ...store))
  await box.pleach('actor', 'add', 'worker-1', '--kind', 'agent', ...store)
  const { id } = await call('creative_create_service', { description: "The worker's task" })
  await box.pleach('say', String(id), '@worker-1 Who are you?', ...store)

  let reach = { flags: store, env: {} }
  if (isServed) {
    const made = await box.pleach(
      'token',
      'create',
      '--for',
      'worker-1',
      '--scope',
      'full',
      '--json',
      ...store,
    )
    const { output } = box.start(['pleach', 'serve', '--port', '0', ...store])
    const address = () => /http:\/\/[\w.]+:\d+/.exec(output.stdout + output.stderr)?.[0]
    await expect.poll(address, { timeout: 60_000 }).toBeDefined()
    reach = { flags: [], env: { PLEACH_URL: address(), PLEACH_TOKEN: JSON.parse(made).token } }
  }

  let seen = { names: {}, brief: '' }
  box.model.script = async (turn) => {
    seen = { names: await namesIn(turn), brief: (await turn.call('brief')).text }
  }
  const work = ['pleach', 'work', '--as', 'worker-1', '--drain', ...reach.flags, '--']
  const { stdout, stderr } = await box.run([...work, ...HEADLESS[client], ...FLAGS[client]], {
    env: { ...env, ...reach.env },
  })
  expect(stdout, stderr).toContain('1 done')
  return { ...seen, stderr }
}

test.for(CLIENTS)(
  "under a worker, %s is the worker's agent on the worker's server",
  async (client) => {
    const box = await clientSandbox()
    await box.pleach('connect', client)
    const { names, brief, stderr } = await underWorker(box, client, { isServed: true })

    expect(names).toEqual(all('worker-1'))
    expect(brief).toContain("The worker's task")
    expect(stderr).not.toContain('Run: pleach connect')
  },
)

test.for(['claude', 'gemini'] as const)(
  "with release 1's settings, %s is the worker's agent on the worker's store",
  async (client) => {
    const box = await clientSandbox()
    await connectAsRelease1(box, client)
    const { names, brief } = await underWorker(box, client)

    expect(names).toEqual(all('worker-1'))
    expect(brief).toContain("The worker's task")
  },
)

test("with release 1's settings, Codex tells its server nothing, and the worker warns", async () => {
  const box = await clientSandbox()
  await connectAsRelease1(box, 'codex')
  const { names, stderr } = await underWorker(box, 'codex')

  expect(names).toEqual({ ...all('worker-1'), server: 'codex' })
  expect(stderr).toContain('pleach connect codex')
})

test("with release 1's settings, Gemini keeps a worker's token from its server, and the worker warns", async () => {
  const box = await clientSandbox()
  await connectAsRelease1(box, 'gemini')
  const { names, brief, stderr } = await underWorker(box, 'gemini', { isServed: true })

  expect(names).toEqual({ ...all('worker-1'), server: undefined })
  expect(brief).toContain('not found')
  expect(stderr).toContain('pleach connect gemini')
})

test('claude --worktree a and b are two agents, each with its own claims', async () => {
  const box = await clientSandbox()
  await connectAndCommit(box, 'claude')
  await box.pleach('add', 'Dig')
  await box.pleach('add', 'Rake')

  for (const [name, title] of [
    ['a', 'Dig'],
    ['b', 'Rake'],
  ]) {
    box.model.script = async (turn) => {
      expect(await namesIn(turn)).toEqual(all(`claude-${name}`))
      expect(turn.sent).not.toContain('## Yours')
      await turn.json('creative_ready', { claim: true })
      expect((await turn.json('brief', { format: 'json' })).claims).toMatchObject([{ title }])
    }
    await box.ask('claude', 'Begin', { flags: [...FLAGS.claude, '--worktree', name] })
  }
  expect(box.model.turns).toHaveLength(2)
})

test.for([
  [
    'settings kept out of git',
    (box) => box.pleach('connect', 'claude', '--as', 'scout'),
    'claude-a',
  ],
  // Claude Code does not run the hook of an uncommitted .claude/settings.json there.
  ["release 1's settings", (box) => connectAsRelease1(box, 'claude'), undefined],
] as const)('claude --worktree is its own agent with %s', async ([, connect, hook]) => {
  const box = await clientSandbox()
  await connect(box)

  box.model.script = async (turn) => {
    expect(await namesIn(turn)).toEqual({ ...all('claude-a'), hook })
  }
  await box.ask('claude', 'Begin', { flags: [...FLAGS.claude, '--worktree', 'a'] })
  expect(box.model.turns).toHaveLength(1)
})

test.for(CLIENTS)('%s is one agent in a fresh clone, and when its shell moves', async (client) => {
  const box = await clientSandbox()
  await connectAndCommit(box, client)
  const cwd = join(box.root, 'clone')
  await box.must(['git', 'clone', '-q', box.repo, cwd])
  await box.must(['git', 'worktree', 'add', '-q', 'other'], { cwd })

  box.model.script = async (turn) => {
    expect(await namesIn(turn)).toEqual(all(client))
    // Gemini CLI gives its shell no id of the session.
    expect(await inShell(turn, 'cd other && ')).toBe(client === 'gemini' ? 'gemini-other' : client)
  }
  await box.ask(client, 'Begin', { cwd, env, flags: FLAGS[client] })
  expect(box.model.turns).toHaveLength(1)
})

test("Gemini CLI, started from Claude Code's shell, is itself and gets one brief", async () => {
  const box = await clientSandbox()
  await connectAndCommit(box, 'claude', 'gemini')

  box.model.script = async (turn) => {
    if (turn.client === 'claude') await turn.shell(`gemini ${FLAGS.gemini.join(' ')} -p Begin`)
    expect(await namesIn(turn)).toEqual(all(turn.client))
    expect(turn.sent.match(/in this pleach workspace\./g)).toHaveLength(1)
  }
  await box.ask('claude', 'Begin', { env, flags: FLAGS.claude })
  expect(box.model.turns.map((turn) => turn.client)).toEqual(['claude', 'gemini'])
})
