/*
 * Real clients against a scripted model. Name a test file `test/clients/NAME.clients.ts`, and run it
 * with `npm run build && npm run test:clients -- NAME`.
 *
 *   const box = await clientSandbox()
 *   await box.pleach('connect', 'claude')
 *   box.model.script = async (turn) => {
 *     expect(turn.sent).toContain('…')                  // also turn.prompt, .earlier, .folder
 *     const me = await turn.json('whoami')              // a pleach tool, over MCP
 *     const { text, isError } = await turn.shell('pleach ready')
 *     await turn.write('notes.txt', 'Hello\n')
 *     return 'The final text'
 *   }
 *   const { stdout, stderr, code } = await box.ask('claude', 'A prompt')
 *   await box.run(['pleach', 'work', '--agent', 'codex', '--once'], { cwd: await box.worktree('b') })
 *
 * What a script throws is thrown by the run. `box.model` also has `requests`, `turns`, `usage` and
 * `refuse(429)`. No folder is trusted and no right is granted: that is for the test.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { CLIENTS, type ClientName } from './client-tools.js'
import { setUpHome } from './home.js'
import { ScriptedModel } from './model.js'
import { assertOnlyLoopback } from './namespace.js'

export { CLIENTS, type ClientName }
export { jsonIn, type Script, type Turn } from './turn.js'
export type ClientSandbox = Awaited<ReturnType<typeof clientSandbox>>

type Options = {
  cwd?: string
  env?: Record<string, string | undefined>
  /** `null` leaves the standard input open. */
  input?: string | null
}

const PROGRAM = fileURLToPath(new URL('../../../dist/program/pleach.js', import.meta.url))

// Not /tmp: Codex's sandbox lets a command write anywhere there, which would hide a missing right.
const SCRATCH = '/var/tmp'

const HEADLESS: Record<ClientName, (prompt: string, flags: string[]) => string[]> = {
  claude: (prompt, flags) => ['claude', '-p', prompt, ...flags],
  codex: (prompt, flags) => ['codex', 'exec', ...flags, prompt],
  gemini: (prompt, flags) => ['gemini', ...flags, '-p', prompt],
  opencode: (prompt, flags) => ['opencode', 'run', ...flags, prompt],
}

/** A repository with one commit, a home, a model, and a PATH with pleach and the clients. */
export async function clientSandbox() {
  assertOnlyLoopback()

  const root = realpathSync(mkdtempSync(join(SCRATCH, 'pleach-')))
  const [repo, home, bin, temp] = ['repo', 'home', 'bin', 'tmp'].map((name) => join(root, name))
  for (const folder of [repo, home, bin, temp]) mkdirSync(folder)
  linkPrograms(bin)

  const model = new ScriptedModel()
  await model.start()
  const env = { ...setUpHome(home, model.url, `${bin}:/usr/bin:/bin`), TMPDIR: temp }

  const groups: number[] = []
  onTestFinished(() => {
    groups.forEach(endGroup)
    model.stop()
    rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    model.rethrow()
  })

  /** Starts a program with the sandbox's variables alone. It ends with the test at the latest. */
  function start([command, ...args]: string[], { cwd = repo, input, ...options }: Options = {}) {
    const child = spawn(command, args, { cwd, env: { ...env, ...options.env }, detached: true })
    if (child.pid) groups.push(child.pid)
    child.stdin.on('error', () => {})
    if (input !== null) child.stdin.end(input)

    const output = { stdout: '', stderr: '' }
    child.stdout.setEncoding('utf8').on('data', (chunk) => (output.stdout += chunk))
    child.stderr.setEncoding('utf8').on('data', (chunk) => (output.stderr += chunk))
    return { child, output, ended: once(child, 'close').then(([code]) => ({ ...output, code })) }
  }

  async function run(words: string[], options?: Options) {
    const ended = await start(words, options).ended
    model.rethrow()
    return ended
  }

  /** What a program prints. It throws if the program fails. */
  async function must(words: string[], options?: Options) {
    const { stdout, stderr, code } = await run(words, options)
    if (code !== 0) throw new Error(`${words.join(' ')} exited with ${code}\n${stdout}${stderr}`)
    return stdout
  }

  await must(['git', 'init', '-q'])
  await must(['git', 'commit', '-q', '--allow-empty', '-m', 'Start'])

  return {
    root,
    repo,
    home,
    bin,
    env,
    model,
    start,
    run,
    must,
    pleach: (...args: string[]) => must(['pleach', ...args]),

    /** Runs a client headless on one prompt, with no flag but those given. */
    ask: (client: ClientName, prompt: string, options: Options & { flags?: string[] } = {}) =>
      run(HEADLESS[client](prompt, options.flags ?? []), options),

    /** Adds a worktree beside the repository, and gives its path. */
    async worktree(name: string) {
      await must(['git', 'worktree', 'add', '-q', join(root, name)])
      return join(root, name)
    },
  }
}

/** One by one, since Node's own folder may hold other copies of the clients. */
function linkPrograms(bin: string) {
  const installed = process.env.PLEACH_TEST_CLIENTS
  if (!installed) throw new Error('The clients are not installed. Run: npm run test:clients')

  symlinkSync(PROGRAM, join(bin, 'pleach'))
  symlinkSync(process.execPath, join(bin, 'node'))
  for (const client of CLIENTS)
    symlinkSync(realpathSync(join(installed, client)), join(bin, client))
}

function endGroup(pid: number) {
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // It has ended.
  }
}
