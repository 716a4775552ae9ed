import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { git, init, read, write } from './git-project.js'
import { PROGRAM, sandbox } from './program.js'

export const PLAN = `# Shop

- [ ] T001 Design the catalogue schema
- [ ] T002 Build the shopping cart
- [ ] T003 Take card payments at checkout
- [ ] T004 Send a receipt by email
`

/** A shared bare repository that holds some files, and the built program in any folder. */
export function team(files: Record<string, string> = { 'tasks.md': PLAN }) {
  const box = sandbox()
  const root = realpathSync(box.folder)
  git(root, 'clone', '-q', '--bare', init(join(root, 'first'), files), 'origin.git')

  function at(folder: string, env?: Record<string, string>) {
    const run = (args: string | unknown[]) => box.run(args, { cwd: folder, env })
    const ok = async (args: string | unknown[]) => {
      const { code, stdout, stderr } = await run(args)
      expect(code, stdout + stderr).toBe(0)
      return stdout
    }
    const json = (args: string) => box.json(args, { cwd: folder, env })
    const outline = async () => flat((await json('tree')).creatives)

    return {
      folder,
      run,
      ok,
      json,
      git: (...args: string[]) => git(folder, ...args),
      read: (path = 'tasks.md') => read(folder, path),
      write: (text: string, path = 'tasks.md') => write(folder, { [path]: text }),
      edit: (from: string, to: string, path = 'tasks.md') => {
        expect(read(folder, path)).toContain(from)
        write(folder, { [path]: read(folder, path).replace(from, to) })
      },
      commit() {
        git(folder, 'add', '-A')
        git(folder, 'commit', '-qm', 'Change the plan')
      },
      /** The tree without its ids, which differ from store to store. */
      lines: async () => (await outline()).map(({ line }) => line),
      idOf: async (words: string) => (await outline()).find(({ line }) => line.includes(words)).id,
      start: (...args: string[]) => started(args, folder, { HOME: box.home, ...env }),
    }
  }

  function clone(name: string, env?: Record<string, string>, ...flags: string[]) {
    git(root, 'clone', '-q', ...flags, `file://${join(root, 'origin.git')}`, name)
    return at(join(root, name), env)
  }
  return { box, root, at, clone }
}

/** A clone whose plan is tied, committed and pushed. */
export async function tiedTeam(flags = '', plan = PLAN) {
  const everyone = team({ 'tasks.md': plan })
  const ann = everyone.clone('ann')
  await ann.ok(`sync tasks.md ${flags}`.trim())
  ann.commit()
  ann.git('push', '-q')
  return { ...everyone, ann }
}

function flat(nodes, depth = 0) {
  return nodes.flatMap(({ id, description, progress, children = [] }) => [
    { id, line: `${'  '.repeat(depth)}${progress === 1 ? '✓ ' : ''}${description}` },
    ...flat(children, depth + 1),
  ])
}

function started(args: string[], cwd: string, env: Record<string, string>) {
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`
  const child = spawn(process.execPath, [PROGRAM, ...args], { cwd, env: { PATH, ...env } })
  onTestFinished(() => void child.kill('SIGKILL'))

  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  const ended = once(child, 'close').then(([code]) => code)
  return {
    ended,
    output: () => output,
    stop(signal: NodeJS.Signals) {
      child.kill(signal)
      return ended
    },
  }
}
