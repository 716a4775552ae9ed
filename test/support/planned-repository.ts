import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { addTask, PROGRAM, sandbox } from './program.js'
import { eventually } from './workers.js'
import { tempFolder } from './workspace.js'

/** An agent that adds a file named after its task. */
export const ADDS_FILE = 'echo done > "task-$PLEACH_CREATIVE"'

/** A repository with one commit, its workspace, and ways to run `pleach work --ready` there. */
export async function plannedRepository() {
  const box = sandbox()
  /** Outside the repository. Programs find it in `$OUT`. */
  const out = tempFolder()
  const store = join(out, 'pleach.db')
  const owner = await box.library(store)
  const env = { PLEACH_STORE: store, OUT: out }

  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', ...args], {
      cwd: box.folder,
      env: { PATH: process.env.PATH, HOME: out },
    })
      .toString()
      .trim()
  git('init', '-q', '-b', 'main')
  writeFileSync(join(box.folder, 'README'), 'Hello\n')
  git('add', '.')
  git('commit', '-qm', 'Start')

  const read = (name: string) => readFileSync(join(out, name), 'utf8').trim()
  const has = (name: string) => existsSync(join(out, name))
  const run = (args: unknown[], more = {}) => box.run(args, { env: { ...env, ...more } })
  let count = 0

  return {
    box,
    owner,
    store,
    out,
    git,
    run,
    read,
    has,
    write: (name: string) => writeFileSync(join(out, name), ''),
    appears: (name: string) => eventually(() => expect(has(name)).toBe(true)),
    add: (text: string, more = {}) => addTask(owner, text, more),
    attempt: (id: number) => owner.call('attempt_show', { id }),
    landedFiles: () => git('ls-tree', '--name-only', 'pleach/landed').split('\n'),
    worktrees: () => git('worktree', 'list').split('\n').length - 1,

    /** Works until nothing can move, with a script as the agent. */
    drain: (script: string, ...flags: string[]) =>
      run(['work', '--ready', '--drain', ...flags, '--', 'sh', '-c', script]),

    /** Puts a script in a client's place, and gives a PATH that has no real one. */
    client: (name: string, script: string) => {
      const bin = join(out, 'bin')
      mkdirSync(bin, { recursive: true })
      const program = (file: string, text: string) =>
        writeFileSync(join(bin, file), `#!/bin/sh\n${text}\n`, { mode: 0o755 })

      program('pleach', `exec "${process.execPath}" "${PROGRAM}" "$@"`)
      program('git', `exec "${execFileSync('which', ['git']).toString().trim()}" "$@"`)
      program(name, `PATH=/usr/bin:/bin\n${script}`)
      return { PATH: bin }
    },

    /** A worker that goes on until it gets a signal. `flags` are shell text. */
    start: async (script: string, flags = '', more = {}) => {
      const file = `worker-${++count}`
      const line = `echo $$ > "$OUT/${file}"; exec pleach work --ready ${flags} -- sh -c "$SCRIPT" 2> "$OUT/${file}.log"`
      let isAlive = true
      const ended = box
        .shell(line, { env: { ...env, ...more, SCRIPT: script } })
        .finally(() => (isAlive = false))
      await eventually(() => expect(read(file)).toMatch(/^\d+$/))
      const pid = Number(read(file))
      const signal = (name: string) => {
        if (isAlive) process.kill(pid, name)
      }
      onTestFinished(() => signal('SIGKILL'))
      const says = (text: string) => eventually(() => expect(read(`${file}.log`)).toContain(text))
      return { ended, signal, says }
    },
  }
}
