import { mkdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { earlierSettings } from '../support/earlier-settings.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { addTask, sandbox } from '../support/program.js'
import { tempFolder } from '../support/workspace.js'

const CLAUDE = { CLAUDECODE: '1' }
const COMMIT = 'git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m start'
const HOOK = 'pleach connect claude --brief'
const started = (more = {}) => JSON.stringify({ hook_event_name: 'SessionStart', ...more })

/** A repository in `main` whose commit holds Claude Code's settings, and worktrees beside it. */
async function project(...worktrees: string[]) {
  const box = sandbox()
  const at = (...path: string[]) => join(realpathSync(box.folder), ...path)
  const added = worktrees.map((name) => `&& git worktree add -q --detach '../${name}'`).join(' ')
  await box.shell(`git init -q main && cd main && echo '{"mcpServers":{"pleach":{}}}' > .mcp.json &&
    git add . && ${COMMIT} ${added}`)

  const server = async (cwd: string, env = {}, launch?) => {
    const mcp = await (launch
      ? box.serve(launch, { cwd, env })
      : box.mcp(['--client', 'claude'], { cwd, env }))
    return (await mcp.call('whoami')).actor.name
  }
  const hook = async (cwd: string, env = {}, line = HOOK, input = started()) =>
    /^You are (.*?),/.exec((await box.shell(line, { cwd, env, input })).stdout)?.[1]
  const shell = async (cwd: string, env: Record<string, string> = CLAUDE) =>
    (await box.json('whoami', { cwd, env })).actor?.name

  const store = at('main', '.git', 'pleach', 'pleach.db')
  return { box, at, store, server, hook, shell, main: at('main') }
}

describe('with committed settings and no connect', () => {
  test("a fresh clone's shell is the agent, before and after there is a store", async () => {
    const { box, main, shell, server, hook } = await project()
    expect(await shell(main)).toBe('claude')
    expect(await shell(main, {})).toBe('owner')
    expect(await shell(main, { GEMINI_CLI: '1' })).toBe('owner')

    await box.run('add Rake', { cwd: main, env: CLAUDE })
    expect([await shell(main), await server(main), await hook(main)]).toEqual(
      Array(3).fill('claude'),
    )
  })

  test("a name given once, or the person's profile, leaves the worktree its agent", async () => {
    const { main, shell, server, hook } = await project()
    expect(await hook(main)).toBe('claude')

    expect(await hook(main, {}, `${HOOK} --as bob`)).toBe('bob')
    expect(await shell(main)).toBe('claude')

    const env = { PLEACH_PROFILE: 'default' }
    expect([await server(main, env), await hook(main, env)]).toEqual(['claude', 'claude'])
  })

  test('worktrees of like names that start at once get one agent each, which a move keeps', async () => {
    const { box, at, main, store, server, hook, shell } = await project('Fix Login', 'fix-login')
    const owner = await box.library(store)
    const [first, second] = await Promise.all(
      [at('Fix Login'), at('fix-login')].map((cwd) => Promise.all([server(cwd), hook(cwd)])),
    )
    expect(new Set([first[0], second[0]])).toEqual(
      new Set(['claude-fix-login', 'claude-fix-login-2']),
    )
    expect([first[1], second[1]]).toEqual([first[0], second[0]])

    await box.shell(`git worktree move '../Fix Login' ../moved`, { cwd: main })
    expect(await shell(at('moved'))).toBe(first[0])
    expect((await owner.call('actor_list')).actors).toHaveLength(3)

    expect(await shell(main)).toBe('claude')
    await owner.close()
    renameSync(main, at('renamed'))
    expect(await shell(at('renamed'))).toBe('claude')
  })

  test('two clones on one store are two agents, though neither sees a record of the other', async () => {
    const { box, at, main, shell } = await project()
    await box.shell('mkdir other && git clone -q main other/main')
    const env = { ...CLAUDE, PLEACH_STORE: at('team.db') }
    await box.library(env.PLEACH_STORE)

    expect(await shell(at('other', 'main'), env)).toBe('claude')
    expect(await shell(main, env)).toBe('claude-main')
    expect(await shell(at('other', 'main'), env)).toBe('claude')
  })

  test.skipIf(!POSTGRES)(
    'on Postgres, clones of two users that start at once are two agents',
    async () => {
      const { box, at, main, shell } = await project()
      await box.shell('mkdir other && git clone -q main other/main')
      const env = { ...CLAUDE, PLEACH_STORE: tempPostgresUrl() }
      await (
        await box.library(env.PLEACH_STORE)
      ).call('actor_add', { name: 'claude', kind: 'agent' })
      const both = () =>
        Promise.all(
          [main, at('other', 'main')].map((cwd) => shell(cwd, { ...env, HOME: tempFolder() })),
        )

      const names = await both()
      expect(new Set(names)).toEqual(new Set(['claude-main', 'claude-main-2']))
      expect(await both()).toEqual(names)
    },
  )

  test("a new agent takes nobody's name and no trust, and a deactivated one stays so", async () => {
    const { box, at, main, store, shell } = await project('a')
    await box.run('connect claude --trusted', { cwd: main })
    const owner = await box.library(store)
    await owner.call('actor_add', { name: 'Claude-A', kind: 'person' })
    await owner.call('actor_add', { name: 'claude-a-2', kind: 'agent' })
    await owner.call('actor_deactivate', { actor: 'claude-a-2' })
    await owner.call('actor_add', { name: 'claude-a-3', kind: 'agent', trusted: true })

    const options = { cwd: at('a'), env: CLAUDE }
    expect((await box.json('whoami', options)).actor).toMatchObject({
      name: 'claude-a-4',
      trusted: false,
    })
    await owner.call('actor_update', { actor: 'claude-a-4', name: 'scout' })
    expect(await shell(at('a'))).toBe('scout')

    await owner.call('actor_deactivate', { actor: 'scout' })
    expect((await box.json('whoami', options)).error).toMatch(/deactivated/)
    expect((await box.json('connect claude', { cwd: at('a') })).error).toMatch(/deactivated/)
  })

  test("a session's shell and its later hooks stay its agent in another worktree", async () => {
    const { at, main, hook, shell } = await project('a')
    const env = { ...CLAUDE, CLAUDE_CODE_SESSION_ID: 's1' }
    expect(await hook(at('a'), env)).toBe('claude-a')

    expect(await shell(main, env)).toBe('claude-a')
    expect(await hook(main, env, HOOK, started({ source: 'compact' }))).toBe('claude-a')
    expect(await hook(main, { CLAUDE_PROJECT_DIR: at('a') })).toBe('claude-a')
    expect(await shell(main, { ...env, CLAUDE_CODE_SESSION_ID: 's2' })).toBe('claude')
  })

  test("a client started from another's shell is itself", async () => {
    const { main, hook, shell } = await project()
    const outer = { ...CLAUDE, CLAUDE_CODE_SESSION_ID: 's1' }
    const both = { ...outer, CODEX_THREAD_ID: 't1' }
    await hook(main, outer, 'pleach connect codex --brief', started({ session_id: 't1' }))
    await hook(main, outer)
    expect(await shell(main, both)).toBe('codex')

    const inner = { ...both, CLAUDE_CODE_SESSION_ID: 's2' }
    await hook(main, inner)
    expect(await shell(main, inner)).toBe('claude')

    // Gemini CLI has no session, and another one may start at any time.
    const inGemini = { ...outer, CLAUDE_CODE_SESSION_ID: 's3', GEMINI_CLI: '1' }
    await hook(main, inGemini)
    await hook(main, {}, 'pleach connect gemini --brief')
    expect(await shell(main, inGemini)).toBe('claude')
    expect(await shell(main, { ...outer, GEMINI_CLI: '1' })).toBe('gemini')
  })

  test("PLEACH_AS names a client's agent, unless it names a person", async () => {
    const { main, server } = await project()
    expect(await server(main, { PLEACH_AS: 'bot' })).toBe('bot')
    expect(await server(main, { PLEACH_AS: 'owner' })).toBe('claude')
  })
})

describe("with release 1's settings", () => {
  async function connected(...worktrees: string[]) {
    const all = await project(...worktrees)
    const owner = await all.box.library(all.store)
    await owner.call('actor_add', { name: 'scout', kind: 'agent' })
    const earlier = earlierSettings(
      { client: 'claude', folder: all.main, agent: 'scout' },
      all.store,
    )
    return { ...all, owner, earlier }
  }

  test('the name stays, and a worktree that inherits the settings gets its own', async () => {
    const { at, main, earlier, server, hook, shell } = await connected('a')
    const names = async (cwd: string) => [
      await server(cwd, {}, earlier.server),
      await hook(cwd, {}, earlier.hook),
      await shell(cwd),
    ]
    expect(await names(main)).toEqual(Array(3).fill('scout'))
    expect(await names(at('a'))).toEqual(Array(3).fill('claude-a'))
    expect(await server(tempFolder(), {}, earlier.server)).toBe('scout')
  })

  test("a worker's name and store replace those of settings, but not those that are typed", async () => {
    const { box, at, main, store, earlier } = await connected()
    const other = await box.library(at('other.db'))
    await other.call('actor_add', { name: 'worker-1', kind: 'agent' })
    await addTask(other, 'In the other store')
    const env = { PLEACH_AS: 'worker-1', PLEACH_TASK: '1', PLEACH_STORE: at('other.db') }
    const options = { cwd: main, env, input: started() }
    const flags = ['--as', 'scout', '--store', store]

    const overServer = async (mcp) => (await mcp).text('brief')
    const overShell = async (line: string) => (await box.shell(line, options)).stdout
    for (const brief of [
      await overServer(box.serve(earlier.server, options)),
      await overServer(box.mcp(['--client', 'claude', ...flags], options)),
      await overShell(earlier.hook),
    ])
      expect(brief).toMatch(/^You are worker-1,[^]*In the other store/)

    expect(await overServer(box.mcp(flags, options))).toMatch(/^You are scout,/)
    expect(await overShell(`pleach brief ${flags.join(' ')}`)).toMatch(/^You are scout,/)
  })

  test("Cursor and VS Code get nothing from Claude Code's hook, whatever they inherit", async () => {
    const { box, main, earlier, hook } = await connected()
    for (const line of [HOOK, earlier.hook]) {
      for (const told of [{ cursor_version: '3.0' }, { timestamp: '2026-02-09T10:30:00.000Z' }]) {
        const run = await box.shell(line, { cwd: main, env: CLAUDE, input: started(told) })
        expect(run).toEqual({ stdout: '', stderr: '', code: 0 })
      }
    }
    expect(await hook(main, { ...CLAUDE, CURSOR_AGENT: '1', CURSOR_VERSION: '3.0' })).toBe('scout')
  })
})

test("outside git, a client's shell is its agent in every folder under its settings", async () => {
  const box = sandbox()
  const cwd = join(box.folder, 'src')
  mkdirSync(cwd)
  writeFileSync(join(box.folder, 'opencode.json'), '{"mcp": {"pleach": {}}}')
  await box.library()

  expect((await box.json('whoami', { cwd, env: { OPENCODE: '1' } })).actor.name).toBe('opencode')
})

test("a page in a client's shell is small enough to be shown, unless a size or JSON is asked for", async () => {
  const box = sandbox()
  const workspace = await box.library()
  const topic_id = await addTask(workspace)
  await workspace.call('topic_message_create', { topic_id, content: '旬'.repeat(20_000) })
  const size = async (flags: string, env = {}) =>
    (await box.run(`read ${topic_id}${flags}`, { env })).stdout.trimEnd().length

  expect(await size('', CLAUDE)).toSatisfy((length) => length > 8000 && length <= 9000)
  expect(await size(' --max-chars 30000', CLAUDE)).toBeGreaterThan(20_000)
  expect(await size(' --json', CLAUDE)).toBeGreaterThan(20_000)
  expect(await size('')).toBeGreaterThan(20_000)
})
