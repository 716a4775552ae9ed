import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { PleachError } from '../../../ports/index.js'
import { shareLocks } from './locks.js'

/** Laid over the user's settings, so that git runs no hook, asks nothing and leaves nothing running. */
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.safecrlf=false',
  'core.quotePath=false',
  'core.ignoreStat=false',
  'color.ui=false',
  'commit.gpgSign=false',
  'push.gpgSign=false',
  'credential.interactive=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'merge.autoStash=false',
  'merge.verifySignatures=false',
  'pull.twohead=ort',
  'rerere.enabled=false',
  'submodule.recurse=false',
]

/** Set inside a hook or an alias, they would point git at another repository or change its output. */
const MISLEADING =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|CONFIG|GRAFT_FILE|SHALLOW_FILE|DIFF_OPTS|\w+_PATHSPECS|\w+_DATE)$/

/** What git says when it meets another git half way through a change to what worktrees share. */
const PASSING = /failed to read .*commondir|could not lock config file|bad object worktrees\//

const TIMEOUT_MS = 10 * 60_000

export interface Options {
  readonly input?: string | Uint8Array
  readonly settings?: readonly string[]
  /** Output past this many characters is dropped. */
  readonly maxChars?: number
  /** How the output is given, where it may not be UTF-8. */
  readonly encoding?: 'base64'
  /** An open file that gets all output. With a pipe, git would die of writing once we are dead. */
  readonly outputTo?: number
}

export interface Result {
  readonly ok: boolean
  readonly out: string
  readonly errors: string
}

/** The `git` command, in one folder. */
export class GitCommand {
  constructor(
    readonly folder: string,
    private readonly settings: readonly string[] = [],
  ) {}

  in(folder: string): GitCommand {
    return new GitCommand(folder, this.settings)
  }

  /** Its output, without the last line break. */
  async run(args: readonly string[], options?: Options): Promise<string> {
    const result = await this.try(args, options)
    if (!result.ok) throw this.failure(args[0], result)
    return result.out
  }

  async try(args: readonly string[], options: Options = {}): Promise<Result> {
    for (let tries = 1; ; tries++) {
      const result = await this.once(args, options)
      if (result.ok || tries === 5 || !PASSING.test(result.errors)) return result
      await sleep(tries * 40 * Math.random())
    }
  }

  failure(subcommand: string | undefined, { errors, out }: Result): PleachError {
    const said = reasonIn(errors || out)
    return new PleachError('run_failed', `git ${subcommand} failed in ${this.folder}: ${said}`)
  }

  private once(args: readonly string[], options: Options): Promise<Result> {
    const { input, maxChars = Infinity, outputTo = 'pipe', encoding = 'utf8' } = options
    const settings = [...SETTINGS, ...this.settings, ...(options.settings ?? [])]
    const child = spawn('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.folder,
      env: environment(),
      // In a session of its own it has no terminal to ask at, and finishes its step if we are killed.
      detached: process.platform !== 'win32',
      windowsHide: true,
      stdio: [input === undefined ? 'ignore' : 'pipe', outputTo, outputTo],
    })
    // Not spawn's `timeout`, whose timer keeps the process alive after a failure to start.
    const timer = setTimeout(() => child.kill(), TIMEOUT_MS).unref()
    const unshare = child.pid === undefined ? undefined : shareLocks(child.pid)

    let out = ''
    let errors = ''
    child.stdin?.on('error', () => undefined).end(input)
    child.stdout?.setEncoding(encoding).on('data', (text: string) => {
      if (out.length < maxChars) out += text
    })
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (errors += text))

    return new Promise((resolve, reject) => {
      child.on('error', (cause) => {
        const message = existsSync(this.folder)
          ? `git could not be started (${cause.message}). Install it, and put it on the PATH.`
          : `There is no folder ${this.folder}.`
        reject(new PleachError('not_found', message, { cause }))
      })
      child.on('close', (code) => {
        clearTimeout(timer)
        unshare?.()
        resolve({ ok: code === 0, out: out.replace(/\n$/, ''), errors })
      })
    })
  }
}

/** Git's complaint on one line, without its hints or a password in a URL. */
export function reasonIn(output: string): string {
  return output
    .replace(/^hint:.*|^(fatal|error): |(?<=:\/\/)[^/@\s]+@/gm, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 1000)
}

export function fieldsOf(output: string): string[] {
  return output.split('\0').filter(Boolean)
}

/** For a worker's own variables, so that the git of its agents and checks stays in their worktrees. */
export function dropRepositoryVariables(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(env)) if (MISLEADING.test(name)) delete env[name]
}

function environment(): NodeJS.ProcessEnv {
  const env = { ...process.env }
  dropRepositoryVariables(env)
  return {
    ...env,
    LC_ALL: 'C',
    GIT_EDITOR: ':',
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_ASKPASS: '',
    SSH_ASKPASS_REQUIRE: 'never',
    GCM_INTERACTIVE: 'never',
  }
}
