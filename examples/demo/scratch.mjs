// The demo's scratch repository, and the means to run commands in it.
import { spawn, spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { styleText } from 'node:util'
import { PLEACH } from './pleach.mjs'

export const BRANCH = 'pleach/landed'

const fileAt = (path) => fileURLToPath(new URL(path, import.meta.url))
const isWatched = process.stdout.isTTY

const folder = mkdtempSync(join(tmpdir(), 'pleach-demo-'))
export const repository = join(folder, 'recipe-kit')

// The user's own store, server and git settings stay out of it.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(PLEACH_|GIT_|PATH$)/i.test(name),
)
const env = {
  DEMO_PAUSE_MS: isWatched ? '700' : '0',
  ...Object.fromEntries(inherited),
  PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  GIT_CONFIG_GLOBAL: join(folder, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_PAGER: 'cat',
  XDG_STATE_HOME: join(folder, 'state'),
}

export function makeRepository() {
  cpSync(fileAt('project'), repository, { recursive: true })
  cpSync(fileAt('plan.md'), join(repository, 'plan.md'))
  run('git', ['init', '--initial-branch', 'main'])
  run('git', ['config', 'user.name', 'Demo'])
  run('git', ['config', 'user.email', 'demo@example.com'])
  run('git', ['add', '.'])
  run('git', ['commit', '--message', 'Start the recipe kit'])
}

/** The arguments of `pleach` that start a worker with the demo's agent. */
export function workerArgs(flags, agentArgs = []) {
  const usual = ['--as', 'cook', '--parallel', '3', '--check', 'node check.mjs']
  return ['work', '--ready', ...usual, ...flags, '--', 'node', fileAt('agent.mjs'), ...agentArgs]
}

export function tell(text) {
  console.log(`\n${painted('magenta', `# ${text}`)}`)
}

/** Prints a command, and runs it to its end. */
export function show(program, args, codes) {
  echo(program, args)
  return run(program, args, { codes, stdio: ['ignore', 'inherit', 'inherit'] })
}

/** Prints a command of pleach's, and leaves it running. */
export function start(args, stdio) {
  echo('pleach', args)
  return spawn(process.execPath, [PLEACH, ...args], { cwd: repository, env, stdio })
}

export function run(program, args, { codes = [0], stdio } = {}) {
  const [command, ...first] = program === 'pleach' ? [process.execPath, PLEACH] : [program]
  const options = { cwd: repository, env, stdio, encoding: 'utf8' }
  const result = spawnSync(command, [...first, ...args.map(String)], options)
  if (result.error) fail(`The demo needs ${program}, which did not start: ${result.error.message}`)
  if (!codes.includes(result.status)) fail(`${program} ${args[0]} failed. ${result.stderr ?? ''}`)
  return result
}

export function fail(why) {
  console.error(`${why.trim()}\nThe scratch repository is ${repository}`)
  process.exit(1)
}

function echo(program, args) {
  const words = args.map(String).map((word) => (word.includes(' ') ? `"${word}"` : word))
  console.log(`\n${painted('bold', `$ ${program} ${words.join(' ')}`)}`)
}

function painted(style, text) {
  return isWatched && !process.env.NO_COLOR ? styleText(style, text) : text
}
