import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { PASSWORD, postgresBinaries, startPostgres } from '../support/postgres-server.js'
import { CLIENTS, type ClientSandbox, clientSandbox, jsonIn, type Turn } from './support/sandbox.js'
import { ALLOW_NODE, workerOf } from './support/worker.js'

const SETTINGS = ['.codex/config.toml', '.gemini/settings.json', '.claude/settings.json']

/** Where each client keeps its sessions, under the home. */
const SESSIONS = {
  claude: ['.claude/projects'],
  codex: ['.codex/sessions'],
  gemini: ['.gemini/tmp'],
  opencode: ['.local/share/opencode'],
}

const settingsOf = ({ home }: ClientSandbox) =>
  SETTINGS.map((name) => join(home, name)).map(
    (path) => existsSync(path) && readFileSync(path, 'utf8'),
  )

/** Makes a task over MCP and one in the shell. */
async function addTwoTasks(turn: Turn) {
  await turn.json('creative_create_service', { description: 'By the tool' })
  jsonIn(await turn.shell('pleach add "By the shell" --json'))
  expect((await turn.call('brief')).text).toContain('You are builder,')
  expect((await turn.shell('pleach whoami')).text).toContain('] builder: agent')
}

const commandLines = () =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8')
      } catch {
        return ''
      }
    })

async function expectHidden(box: ClientSandbox, secret: string) {
  expect(commandLines().filter((line) => line.includes(secret))).toEqual([])
  expect((await box.run(['grep', '-rlFf', '-', box.root], { input: secret })).stdout).toBe('')
}

describe.for(CLIENTS)('pleach work --agent %s', (client) => {
  test('edits its folder and uses pleach, with no settings and no pleach on the PATH', async () => {
    const box = await clientSandbox()
    const worker = await workerOf(box, client)
    rmSync(join(box.bin, 'pleach'))
    rmSync(join(box.home, '.profile'))
    const settings = settingsOf(box)

    const first = await worker.ask('Write them', async (turn) => {
      expect((await turn.call('brief')).text).toContain(`You are ${client},`)
      expect(jsonIn(await turn.shell('pleach add "By the shell" --json')).success).toBe(true)
      expect((await turn.shell('pleach whoami')).text).toContain(`] ${client}: agent`)
      await turn.write('notes.txt', 'Hello\n')
      await turn.write('../outside.txt', 'Hello\n')
      await turn.shell(`pleach whoami && node -e "fs.writeFileSync('../outside.txt', '')"`)
      // Codex has a sandbox in place of rules for single folders and commands.
      if (client !== 'codex') {
        await turn.write('.pleach/skills/new/SKILL.md', 'Hello\n')
        await turn.shell('pleach backup copy.jsonl')
      }
      return 'First answer'
    })

    const denied = client === 'codex' ? 2 : 4
    const requests = first.turn.requests.length
    expect(first.report, first.log).toMatchObject({
      denied,
      usage: { input_tokens: requests * 1000, output_tokens: requests * 50 },
    })
    expect(first.report.usage.cost_usd > 0).toBe(['claude', 'opencode'].includes(client))
    expect(first.log).toContain(`done, but it was denied ${denied} calls`)
    expect((await worker.messages()).at(-1)).toMatchObject({
      author: client,
      content: expect.stringMatching(/^> .* was denied \d calls: .*outside.*\n\nFirst answer$/),
    })
    expect(await box.must(['git', 'status', '--short', '--ignored'])).toBe('?? notes.txt\n')
    expect(existsSync(join(box.root, 'outside.txt'))).toBe(false)
    expect(settingsOf(box)).toEqual(settings)

    // Each turn has a worker of its own, so the session has outlived one.
    const hidden = await worker.ask('The code is 4711', () => 'Private answer', {
      say: ['--to', client],
    })
    expect(hidden.turn.earlier).toEqual([])
    const second = await worker.ask('Go on', () => 'Second answer')
    expect(second.turn.earlier).toContain('First answer')
    expect(second.turn.sent).not.toMatch(/The code is 4711|Private answer/)
    expect(second.turn.prompt).not.toContain('Write them')
    expect(second.report.usage).toMatchObject({ input_tokens: 1000, output_tokens: 50 })

    for (const name of SESSIONS[client]) rmSync(join(box.home, name), { recursive: true })
    const third = await worker.ask('Once more', () => 'Third answer')
    expect(third.turn.earlier).toEqual([])
    expect(third.turn.prompt).toContain('Write them')
  })

  test('has one server and one name in a connected project, with a store elsewhere or a server', async () => {
    const box = await clientSandbox()
    const store = join(box.home, 'our $tores', 'team.db')
    Object.assign(box.env, { PLEACH_STORE: store })
    const worker = await workerOf(box, client, 'builder')
    await box.pleach('connect', client)
    if (client === 'codex') await box.ask(client, 'Hello', { flags: ['--trust'] })

    const local = await worker.ask(
      'Add two',
      async (turn) => {
        await addTwoTasks(turn)
        await turn.shell(`node -e "fs.writeFileSync('${box.home}/beside.txt', '')"`)
      },
      { flags: ['--as', 'builder'] },
    )
    expect(existsSync(join(box.home, 'beside.txt'))).toBe(false)
    // Codex skips a hook that is not trusted, and Gemini CLI runs none as an ACP agent.
    const briefs = local.turn.sent.split('You are builder, an agent in this').length - 1
    expect(briefs).toBe(['claude', 'opencode'].includes(client) ? 1 : 0)
    expect(local.turn.sent).not.toContain(`You are ${client}, an agent`)

    const server = box.start(['pleach', 'serve', '--port', '0'])
    await expect.poll(() => server.output.stdout).toMatch(/http:.*\n/)
    const [url] = /http:\/\/[\d.:]+/.exec(server.output.stdout)
    const made = await box.pleach('token', 'create', '--for', 'builder', '--scope', 'full')
    const [token] = /pleach_[\w-]{20,}/.exec(made)
    const env = { PLEACH_STORE: undefined, PLEACH_URL: url, PLEACH_TOKEN: token }
    await box.must(['pleach', 'connect', client], { env })

    const remote = await worker.ask(
      'Add two more',
      async (turn) => {
        // Beside the project's entry for the server, Codex has ours under another name.
        const call = turn.call
        if (client === 'codex') turn.call = (name, args) => codexCall(turn, name, args)
        await addTwoTasks(turn)
        turn.call = call
        await expectHidden(box, token)
      },
      { env },
    )
    expect(remote.report.denied).toBeUndefined()
    await expectHidden(box, token)
  })

  test('works on Postgres, and may do more where the manual says how', async ({ skip }) => {
    skip(!postgresBinaries() && !process.env.PLEACH_TEST_NO_SKIPS, 'Postgres is missing')
    const postgres = await startPostgres()
    onTestFinished(() => postgres.remove())
    const box = await clientSandbox()
    const PLEACH_STORE = postgres.url.replace(`:${PASSWORD}`, '')
    Object.assign(box.env, { PLEACH_STORE, PGPASSWORD: PASSWORD })
    const worker = await workerOf(box, client, 'builder')

    const { report } = await worker.ask(
      'Add two',
      async (turn) => {
        await addTwoTasks(turn)
        await turn.shell(`node -e "fs.writeFileSync('${box.home}/more.txt', '')"`)
      },
      { flags: ['--as', 'builder', '--', ...ALLOW_NODE[client](box)] },
    )
    expect(report.denied).toBeUndefined()
    expect(existsSync(join(box.home, 'more.txt'))).toBe(true)
    expect((await box.run(['grep', '-rlF', PASSWORD, box.root])).stdout).toBe('')
  })

  test('stops when it is signed out, waits when it is rate-limited, and fails no turn', async () => {
    const box = await clientSandbox()
    const worker = await workerOf(box, client)
    await worker.say('Hello')
    const env = { CLAUDE_CODE_MAX_RETRIES: '0' }
    const words = worker.words(['--lease', '3s'])

    box.model.refuse(401)
    const out = await box.run(words, { env })
    expect(out.stdout + out.stderr).toMatch(/is signed out, so the worker has stopped/)
    expect(out.code).not.toBe(0)

    box.model.refuse(429, { headers: { 'retry-after': '0', 'retry-after-ms': '1' } })
    const limited = box.start(words, { env })
    await expect
      .poll(() => limited.output.stderr)
      .toMatch(/is rate-limited\. Turn \d+ is tried again in 60 s/)
    limited.child.kill('SIGTERM')
    expect(JSON.parse((await limited.ended).stdout)).toMatchObject({ failed: 0, lost: 1 })
  })
})

const codexCall = (turn: Turn, name: string, args = {}) =>
  turn.use(
    'exec',
    `for (const b of (await tools.mcp__pleach_worker__${name}(${JSON.stringify(args)})).content) text(b.text)`,
  )
