import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Row, timeOf } from './measure.js'
import { PROGRAM } from './program.js'
import { newFolder, newSqlitePath } from './stores.js'

const LAYERS = 10
const WIDTH = 20
const LANES = 8
const AGENT_MS = 2000
const TASKS = LAYERS * WIDTH

const AGENT = `sleep ${AGENT_MS / 1000}; echo Done | tee "task-$PLEACH_CREATIVE.txt"`

export async function* planRows(): AsyncGenerator<Row> {
  const run = newRepository()
  const pleach = (...args: string[]) => run(process.execPath, PROGRAM, ...args)
  const plan = join(newFolder(), 'plan.md')
  writeFileSync(plan, planText())
  pleach('import', plan, '--in-order')

  const flags = ['--parallel', String(LANES), '--check', 'true', '--review', 'none', '--drain']
  const took = await timeOf(() =>
    pleach('work', '--ready', '--as', 'bot', ...flags, '--', 'sh', '-c', AGENT),
  )

  const merges = Number(run('git', 'rev-list', '--count', '--first-parent', 'main..pleach/landed'))
  const files = run('git', 'ls-tree', '--name-only', 'pleach/landed').split('\n').length
  if (merges !== TASKS || files !== TASKS)
    throw new Error(`${TASKS} tasks landed as ${merges} merges and ${files} files`)

  const ideal = scheduleMs()
  yield {
    group: 'Plan',
    work: `${TASKS} tasks in ${LAYERS} layers, ${LANES} at once, an agent that sleeps ${AGENT_MS / 1000} s, against a schedule with no overhead`,
    figures: `${took.toFixed(0)} against ${ideal}`,
    ratio: took / ideal,
    atMost: 1.3,
  }
}

/** With `--in-order`, each layer waits for all of the one before. */
function planText(): string {
  const layers = Array.from({ length: LAYERS }, (_, layer) => {
    const tasks = Array.from({ length: WIDTH }, (_, at) => `- [ ] [P] Task ${layer}.${at}\n`)
    return `## Layer ${layer}\n\n${tasks.join('')}`
  })
  return `# Plan\n\n${layers.join('\n')}`
}

/** Each task, in the plan's order, takes the first free lane, and lands the moment that its agent ends. */
function scheduleMs(): number {
  const freeAt = Array.from({ length: LANES }, () => 0)
  for (let layer = 0; layer < LAYERS; layer++) {
    const readyAt = Math.max(...freeAt)
    for (let task = 0; task < WIDTH; task++) {
      const first = Math.min(...freeAt)
      freeAt[freeAt.indexOf(first)] = Math.max(first, readyAt) + AGENT_MS
    }
  }
  return Math.max(...freeAt)
}

/** Gives a way to run programs in it, without the user's own store and git settings. */
function newRepository(): (program: string, ...args: string[]) => string {
  const cwd = newFolder()
  const env = { PATH: process.env.PATH, HOME: newFolder(), PLEACH_STORE: newSqlitePath() }
  const run = (program: string, ...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' })
    if (status !== 0) throw new Error(`It exited with ${status}: ${(stderr + stdout).slice(-250)}`)
    return stdout.trim()
  }

  run('git', 'init', '--initial-branch', 'main')
  run('git', 'config', 'user.name', 'Bench')
  run('git', 'config', 'user.email', 'bench@example.com')
  run('git', 'commit', '--allow-empty', '--message', 'Start')
  return run
}
