// With a script in the client's place. `test/clients` has the real ones.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { codex } from '../../src/adapters/frontends/worker/agents/codex.js'
import { kindOf } from '../../src/adapters/frontends/worker/agents/failure.js'
import { opencode } from '../../src/adapters/frontends/worker/agents/opencode.js'
import { Transcript } from '../../src/adapters/frontends/worker/agents/transcript.js'
import { withoutSecrets } from '../../src/adapters/frontends/worker/secrets.js'
import { Worker } from '../../src/adapters/frontends/worker/worker.js'
import { sandbox } from '../support/program.js'
import { workplace } from '../support/workers.js'

const PRELUDE = `#!${process.execPath}
const fs = require('node:fs')
const args = process.argv.slice(2)
const prompt = fs.readFileSync(0, 'utf8')
const resumed = args.includes('--resume') ? args[args.indexOf('--resume') + 1] : null
fs.appendFileSync(__dirname + '/runs', JSON.stringify({ args, prompt, resumed }) + '\\n')
const count = fs.readFileSync(__dirname + '/runs', 'utf8').trim().split('\\n').length
const print = (event) => console.log(JSON.stringify(event))
const end = (result, more) => print({ type: 'result', subtype: 'success', is_error: false, result, ...more })
print({ type: 'system', subtype: 'init', session_id: resumed ?? 'session-' + count })
`

async function withClient(script: string, client = 'claude') {
  const place = await workplace()
  const box = sandbox()
  const bin = join(box.folder, 'programs')
  mkdirSync(bin)
  // One by one, since Node's own folder may hold a real client.
  symlinkSync(process.execPath, join(bin, 'node'))
  symlinkSync(resolve('dist/program/pleach.js'), join(bin, 'pleach'))
  const program = script.startsWith('#!') ? script : PRELUDE + script
  writeFileSync(join(bin, client), program, { mode: 0o755 })
  const env = { PATH: bin, XDG_STATE_HOME: join(box.folder, 'state') }

  return {
    ...place,
    env,
    folder: box.folder,
    work: (flags: string[] = [], more = {}) =>
      box.run(['work', '--agent', client, '--as', 'bot', '--drain', ...flags], {
        env: { ...env, PLEACH_STORE: place.store, ...more },
      }),
    runs: () =>
      readFileSync(join(bin, 'runs'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  }
}

test("a program's standard error is logged when its turn is done, and is not posted", async () => {
  const { post, drain, texts } = await workplace()
  await post('Hello')
  const { stderr } = await drain('echo "Permission denied" >&2; echo Fine')
  expect(stderr).toContain('done. Its standard error ended with:\nPermission denied')
  expect(await texts()).toEqual(['Hello', 'Fine'])
})

test('a client that is not installed is named before any turn is taken', async () => {
  const { post, work, turns, folder } = await withClient('')
  await post('Hello')
  rmSync(join(folder, 'programs', 'claude'))
  const { code, stderr } = await work()
  expect(stderr).toContain('Claude Code is not installed')
  expect(code).not.toBe(0)
  expect(await turns()).toMatchObject([{ status: 'ready' }])
})

test('output far longer than a reply may be is read, and arguments are passed on', async () => {
  const { post, work, texts, runs } = await withClient(`
    console.log('Not JSON')
    print({ type: 'user', message: 'x'.repeat(20_000_000) })
    print({ type: 'assistant', message: { content: [{ type: 'text', text: 'Thinking' }] } })
    const modelUsage = { m: { inputTokens: 10, cacheReadInputTokens: 2000, outputTokens: 5 } }
    end('Fine', { modelUsage, total_cost_usd: 0.25 })`)
  await post('Hello')
  const { stdout, stderr } = await work(['--verbose', '--', '--model', 'a b'])

  expect(await texts()).toEqual(['Hello', 'Fine'])
  expect(runs()[0].args.slice(-2)).toEqual(['--model', 'a b'])
  expect(stderr).toContain('[1] Thinking\n')
  expect(stdout).toContain(
    '1 done, 0 failed, 0 lost. Tokens: 2,010 in (2,000 cached), 5 out. Cost: $0.2500.',
  )
})

test('a denied call is named without secrets, and wakes no agent that it mentions', async () => {
  const { owner, post, work, texts, turns } = await withClient(`
    const command = 'echo \` @other ' + process.env.ANTHROPIC_API_KEY
    end('Fine', { permission_denials: [{ tool_name: 'Bash', tool_input: { command } }] })`)
  await owner.call('actor_add', { name: 'other', kind: 'agent' })
  await post('Hello')
  const { stdout } = await work([], { ANTHROPIC_API_KEY: 'hush-hush-hush' })

  expect((await texts())[1]).toBe(
    "> Claude Code was denied 1 call: `Bash echo ' @other [secret]`.\n\nFine",
  )
  expect(stdout).toContain('Denied: 1 call.')
  expect(await turns()).toHaveLength(1)
})

/** Each says what it is about to do, and exits with 0. */
const CUT_SHORT = {
  claude: `print({ type: 'assistant', message: { content: [{ type: 'text', text: 'Let me look' }] } })`,
  codex: `print({ type: 'item.completed', item: { type: 'agent_message', text: 'Let me look' } })`,
  opencode: `print({ type: 'text', part: { text: 'Let me look' } })
    const tokens = { input: 1, output: 1, cache: { read: 0, write: 0 } }
    print({ type: 'step_finish', part: { reason: 'tool-calls', tokens } })`,
}

test.for(Object.entries(CUT_SHORT))('%s fails a turn that it leaves', async ([client, script]) => {
  const { post, work, texts } = await withClient(script, client)
  await post('Hello')
  expect((await work()).stdout).toContain('0 done, 1 failed')
  expect((await texts())[1]).toContain('ended before it had finished')
})

test("Gemini's reply is whole when it comes with the turn's end, and is none without", async () => {
  const script = `#!${process.execPath}
    const line = (body) => JSON.stringify({ jsonrpc: '2.0', ...body }) + '\\n'
    const update = (update) => line({ method: 'session/update', params: { sessionId: 's', update } })
    const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
    require('node:readline').createInterface(process.stdin).on('line', (text) => {
      const { id, method } = JSON.parse(text)
      const result = { protocolVersion: 1, sessionId: 's', stopReason: 'end_turn' }
      if (text.includes('Leave')) {
        const call = update({ sessionUpdate: 'tool_call', toolCallId: '1', title: 'ls' })
        return process.stdout.write(say('Let me look') + call, () => process.exit(0))
      }
      const said = { 'session/load': say('Old'), 'session/prompt': say('Fi') + say('ne') }[method]
      process.stdout.write((said ?? '') + line({ id, result }))
    })`
  const { post, work, texts } = await withClient(script, 'gemini')
  for (const text of ['One', 'Two', 'Leave']) {
    await post(text)
    await work()
  }
  const failure = expect.stringContaining('Gemini CLI ended before it had finished')
  expect(await texts()).toEqual(['One', 'Fine', 'Two', 'Fine', 'Leave', failure])
})

function startOf(client, cwd: string, env: object) {
  const server = { command: 'pleach', args: [], variables: [] }
  return client.start(
    { cwd, prompt: '', args: [], env, server, needs: {}, commands: [] },
    new Transcript(String),
  )
}

test.for([
  ['[mcp_servers."pleach"]\n  url = "http://a"', 'pleach_worker'],
  ['[mcp_servers]\npleach = { url = "http://a" }', 'pleach_worker'],
  ['[mcp_servers.pleach]\ncommand = "a"\n  [mcp_servers.b]\nurl = "http://a"', 'pleach'],
  ['not TOML', 'pleach'],
])("beside Codex's settings %j, the worker's server is %s", ([settings, name]) => {
  const { folder } = sandbox()
  writeFileSync(join(folder, 'config.toml'), settings)
  const { args } = startOf(codex, folder, { CODEX_HOME: folder })
  expect(args).toContain(`mcp_servers.${name}.command="pleach"`)
})

test("the user's settings for OpenCode are kept if they have comments", () => {
  const { env } = startOf(opencode, '.', {
    OPENCODE_CONFIG: 'own.json',
    OPENCODE_CONFIG_CONTENT: '{ /* Reads only */ "permission": { "edit": "deny", }, }',
  })
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT).permission.edit).toBe('deny')
})

test.for(['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN', 'AWS_BEARER_TOKEN_BEDROCK'])(
  '%s, with which a client may sign in, is a secret',
  (name) => {
    expect(withoutSecrets('Bad: hush-hush-hush', { [name]: 'hush-hush-hush' })).toBe(
      'Bad: [secret]',
    )
  },
)

test('a session is resumed only in its topic and for its parties, and not after a failure', async () => {
  const { owner, topic, addTopic, post, run, work, runs } = await withClient(
    `print({ type: 'assistant', message: { content: [{ type: 'text', text: 'Hm' }] } })
    end('Fine', { is_error: /To answer[^]*Fail/.test(prompt) })`,
  )
  await owner.call('actor_add', { name: 'ana', kind: 'person' })
  const tell = (to: string) => run(['say', String(topic), 'Psst', '--to', to])
  const other = await addTopic()
  const steps = [
    () => post('One'),
    () => tell('bot'),
    () => tell('bot,ana'),
    () => tell('bot'),
    () => post('Two', other),
    () => post('Fail'),
    () => post('Three'),
  ]
  for (const step of steps) {
    await step()
    await work()
  }
  expect(runs().map(({ resumed }) => resumed)).toEqual([
    null,
    null,
    null,
    'session-2',
    null,
    'session-1',
    null,
  ])
})

test('a worker that is signed out stops at its first turn, and fails none', async () => {
  const { post, addTopic, work, turns, runs } = await withClient(
    `end('Not logged in · Please run /login', { is_error: true }); process.exitCode = 1`,
  )
  await post('One')
  await post('Two', await addTopic())
  const { stderr } = await work()

  expect(stderr).toContain('Claude Code is signed out')
  expect(runs()).toHaveLength(1)
  expect((await turns()).map(({ status }) => status).sort()).toEqual(['ready', 'running'])
})

test('a client that refuses its arguments stops the worker, and fails no turn', async () => {
  const { post, work, turns, env } = await withClient('')
  const refusing = `#!/bin/sh\necho "unknown option $*" >&2; exit 1`
  writeFileSync(join(env.PATH, 'claude'), refusing)
  await post('One')
  const { code, stderr } = await work(['--', '--modle', 'x'])

  expect(code).not.toBe(0)
  expect(stderr).toMatch(/Claude Code did not start[^]*--modle x/)
  expect(await turns()).toMatchObject([{ status: 'running' }])
})

test('OpenCode is started again when another copy of it had its database', async () => {
  const { post, work, texts, runs } = await withClient(
    `${PRELUDE.replace(/^print.*\n/m, '')}
    if (count > 1) print({ type: 'text', part: { text: 'Fine' } })
    else {
      console.error('Error: Unexpected error\\n\\ndatabase is locked')
      process.exitCode = 1
    }`,
    'opencode',
  )
  await post('Hello')
  await work()

  expect(await texts()).toEqual(['Hello', 'Fine'])
  expect(runs()).toHaveLength(2)
})

/** In this process, where the pause can be short. */
function workWithoutPause({ owner, env, folder }, log: string[] = []) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { signal } = new AbortController()

  return new Worker(owner.as('bot').call, {
    agent: { client: 'claude', args: [] },
    reach: { program: ['pleach'], serverArgs: [], needs: {} },
    cwd: folder,
    env: {},
    parallel: 1,
    drain: true,
    verbose: false,
    leaseMs: 60_000,
    timeoutMs: 60_000,
    pauseMs: 1,
    maxChars: 40_000,
    stop: signal,
    kill: signal,
    log: (line) => log.push(line),
    onFault: (error) => log.push(String(error)),
  }).run()
}

test('a worker that cannot start its client again after a rate limit stops', async () => {
  const place = await withClient(`
    fs.rmSync(process.env.XDG_STATE_HOME, { recursive: true })
    fs.writeFileSync(process.env.XDG_STATE_HOME, '')
    end('API Error: 429', { is_error: true })`)
  await place.post('Hello')
  await expect(workWithoutPause(place)).rejects.toThrow('The worker cannot write in')
})

test('a turn that meets a rate limit is tried again, in its session, after longer and longer', async () => {
  const place = await withClient(
    `count < 3 ? end('API Error: 429', { is_error: true }) : end('Fine')`,
  )
  const { post, texts, runs } = place
  await post('Hello')
  const log: string[] = []
  const report = await workWithoutPause(place, log)

  expect(report).toMatchObject({ done: 1, failed: 0, lost: 0 })
  expect(log.join().match(/again in \S+ s/g)).toEqual(['again in 0.001 s', 'again in 0.002 s'])
  expect(runs().map(({ resumed }) => resumed)).toEqual([null, 'session-1', 'session-1'])
  expect(await texts()).toEqual(['Hello', 'Fine'])
})

test.for([
  ["You've hit your limit · resets 3pm (rate_limit)", 'rate-limited'],
  ['exceeded retry limit, last status: 429 Too Many Requests', 'rate-limited'],
  ['Credit balance is too low (billing_error)', 'rate-limited'],
  ['unexpected status 401 Unauthorized', 'signed-out'],
  ['Gemini API key is missing or not configured.', 'signed-out'],
  ['Prompt is too long: 429000 tokens', 'other'],
  ['No conversation found with session ID: 401-429', 'other'],
])('"%s" is %s', ([report, kind]) => {
  expect(kindOf(report)).toBe(kind)
})
