// Turns plan.md into a branch of a scratch repository. No model, no key:
//   npm run demo
// The commands are the real ones. agent.mjs stands in for the agent, and this file for the person.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { styleText } from 'node:util'
import { ANSWER } from './moves.mjs'
import { PLEACH } from './pleach.mjs'

const BRANCH = 'pleach/landed'
/** The exit code of a worker that has left something for a person. */
const WAITS = 6
const MOST_RUNS = 6

const fileAt = (path) => fileURLToPath(new URL(path, import.meta.url))
const isWatched = process.stdout.isTTY

const folder = mkdtempSync(join(tmpdir(), 'pleach-demo-'))
const repository = join(folder, 'recipe-kit')

// The user's own store, server and git settings stay out of it.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(PLEACH_|GIT_|PATH$)/i.test(name),
)
const env = {
  ...Object.fromEntries(inherited),
  PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  GIT_CONFIG_GLOBAL: join(folder, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_PAGER: 'cat',
  XDG_STATE_HOME: join(folder, 'state'),
  DEMO_PAUSE_MS: isWatched ? '700' : '0',
}

makeRepository()
tell('A plan of four tasks, in a scratch repository. The three marked [P] may run side by side.')
show('pleach', ['import', 'plan.md', '--in-order'])

tell('Each task gets a worktree and an agent. Its work is checked, and then waits for your review.')
for (let runs = 1; !work(); runs++) {
  if (runs === MOST_RUNS) fail('The plan did not finish.')
  playThePerson(runs === 1)
}

tell(
  'Every task has landed. Each of these merges passed the check, and your checkout is untouched.',
)
show('git', ['log', '--first-parent', '--oneline', BRANCH])
show('git', ['diff', '--stat', 'main', BRANCH])
show('pleach', ['tree'])
tell(`Look around, or delete it: ${repository}`)
console.log('On a project of your own: pleach work --ready --agent claude --check "npm test"')

function makeRepository() {
  cpSync(fileAt('project'), repository, { recursive: true })
  cpSync(fileAt('plan.md'), join(repository, 'plan.md'))
  run('git', ['init', '--initial-branch', 'main'])
  run('git', ['config', 'user.name', 'Demo'])
  run('git', ['config', 'user.email', 'demo@example.com'])
  run('git', ['add', '.'])
  run('git', ['commit', '--message', 'Start the recipe kit'])
}

/** Gives whether the whole plan has landed. */
function work() {
  const flags = ['--as', 'cook', '--parallel', '3', '--check', 'node check.mjs', '--drain']
  const args = ['work', '--ready', ...flags, '--', 'node', fileAt('agent.mjs')]
  return show('pleach', args, [0, WAITS]).status === 0
}

// Nothing lands before it is approved, and the worker is not running meanwhile. So both tasks that
// change index.mjs have begun from the same commit, and the second to land is sure to conflict.
function playThePerson(readsFirst) {
  const { items } = JSON.parse(run('pleach', ['waiting', '--json']).stdout)
  const idsOf = (kind) =>
    items
      .filter((item) => item.kind === kind)
      .map(({ about }) => about.creative_id)
      .sort((a, b) => a - b)

  tell('Nothing can move without you. The demo plays your part.')
  for (const id of idsOf('question')) show('pleach', ['answer', id, ANSWER])
  for (const [at, id] of idsOf('review').entries()) {
    if (readsFirst && at === 0) show('pleach', ['diff', id])
    const { commit } = JSON.parse(run('pleach', ['review', id, '--json']).stdout)
    show('pleach', ['review', id, '--commit', commit.slice(0, 10), '--approve'])
  }
}

function tell(text) {
  console.log(`\n${painted('magenta', `# ${text}`)}`)
}

function show(program, args, codes) {
  const words = args.map(String).map((word) => (word.includes(' ') ? `"${word}"` : word))
  console.log(`\n${painted('bold', `$ ${program} ${words.join(' ')}`)}`)
  return run(program, args, { codes, stdio: ['ignore', 'inherit', 'inherit'] })
}

function run(program, args, { codes = [0], stdio } = {}) {
  const [command, ...first] = program === 'pleach' ? [process.execPath, PLEACH] : [program]
  const options = { cwd: repository, env, stdio, encoding: 'utf8' }
  const result = spawnSync(command, [...first, ...args.map(String)], options)
  if (result.error) fail(`The demo needs ${program}, which did not start: ${result.error.message}`)
  if (!codes.includes(result.status)) fail(`${program} ${args[0]} failed. ${result.stderr ?? ''}`)
  return result
}

function painted(style, text) {
  return isWatched && !process.env.NO_COLOR ? styleText(style, text) : text
}

function fail(why) {
  console.error(`${why.trim()}\nThe scratch repository is ${repository}`)
  process.exit(1)
}
