import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { readCommandLine } from '../../src/adapters/frontends/cli/dispatch.js'
import { findSubcommand } from '../../src/adapters/frontends/cli/find-subcommand.js'
import { SUBCOMMANDS } from '../../src/adapters/frontends/cli/subcommands/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { blocksOf, PAGES, proseOf } from '../support/manual.js'
import { commandsOf, reader } from '../support/manual-reader.js'
import { POSTGRES } from '../support/postgres.js'
import { backlogTask, beads, taskMaster } from '../support/tracker-files.js'

/** Any other command has to be listed in NOT_RUN, so that no page makes the test run just anything. */
const RUN = /^(pleach|curl|grep|export|for|echo|mkdir) /

const NOT_RUN = [
  { command: /^pleach (review|diff) \d/, why: 'needs work that waits: review-terminal runs it' },
  { command: /^npm (install|ci)\b/, why: 'needs a registry' },
  { command: /^npm run build && node examples\/fan-out/, why: 'has an acceptance test of its own' },
  { command: /^npm run bench\b/, why: 'takes minutes, and needs a registry' },
  { command: /^git merge pleach/, why: 'needs work that has landed: the demo test runs it' },
  { command: /^caddy /, why: 'needs Caddy and a public name' },
  { command: /^pleach work .*--agent /, why: 'needs a coding agent: test/clients runs it' },
]

const TASKS = { path: 'tasks.md', content: '- [ ] Add a cart\n- [ ] Add a checkout\n' }

/** The reader's own files, of which a page speaks. */
const FILES = {
  'README.md': [TASKS],
  'docs/plans.md': [TASKS],
  'docs/sync.md': [TASKS],
  'docs/scripts.md': [{ path: 'token.txt', content: 'help-desk-token\n' }],
  'docs/trackers.md': [
    { ...beads({ id: 'bd-a1b2' })[0], path: '.beads/issues.jsonl' },
    {
      ...taskMaster({ master: { tasks: [{ id: 1, title: 'Plan', status: 'pending' }] } })[0],
      path: '.taskmaster/tasks/tasks.json',
    },
    backlogTask('tasks', 'task-1', 'Build'),
  ],
}

/** What a page's prose takes as done before the command that starts so. */
const BEFORE = {
  'docs/agents.md': {
    'export PLEACH_TOKEN': ['pleach serve', 'pleach token create --for claude --scope full'],
  },
  'docs/scripts.md': { 'pleach sessions': ['pleach run_wait --run 1 --wait 50'] },
}

const HAS_CURL = spawnSync('curl', ['--version']).status === 0 || process.env.PLEACH_TEST_NO_SKIPS

const commandsByPage = PAGES.map((page) => [page, blocksOf(page, 'sh').flatMap(commandsOf)]).filter(
  ([, commands]) => commands.length > 0,
)

const isRun = (command) =>
  !NOT_RUN.some((excuse) => excuse.command.test(command)) &&
  Boolean(POSTGRES || !command.includes('postgres://'))

function wordsOf(command) {
  const input = `printf '%s\\0' ${command.replace(/ (&|\|.*)$/, '')}`
  return spawnSync('bash', { input, encoding: 'utf8' }).stdout.split('\0').slice(1, -1)
}

/** Throws the terminal's own refusal of a flag or an argument that the form does not have. */
function parse(words) {
  const form = findSubcommand(words, SUBCOMMANDS, COMMANDS)
  expect(form, `pleach ${words.join(' ')}`).toBeDefined()
  readCommandLine(form, words.slice(form.words.split(' ').length), COMMANDS)
}

test.for(commandsByPage)('the commands of %s work in order', async ([page, commands], { skip }) => {
  skip(!HAS_CURL && commands.some((command) => command.startsWith('curl ')), 'curl is missing')
  const paste = await reader(FILES[page])
  for (const command of commands) {
    if (!isRun(command)) {
      if (command.startsWith('pleach ')) parse(wordsOf(command))
      continue
    }
    expect(command, 'neither run nor listed').toMatch(RUN)
    const [, steps = []] =
      Object.entries(BEFORE[page] ?? {}).find(([start]) => command.startsWith(start)) ?? []
    for (const step of [...steps, command]) await paste(step)
  }
})

test('each reason for not running a command is still needed', () => {
  const commands = commandsByPage.flatMap(([, ofPage]) => ofPage)
  expect(NOT_RUN.filter(({ command }) => !commands.some((one) => command.test(one)))).toEqual([])
})

test('the commands and flags that the prose names exist', () => {
  const mentions = PAGES.flatMap((page) => [
    ...proseOf(page).matchAll(/`pleach (?!help)([a-z][^`]*)`/g),
  ])
    .map(([, line]) => line.replace(/ -- .*|[[\]]/g, '').split(/\s+/))
    .filter((words) => !words.includes('…'))
  expect(mentions).not.toEqual([])
  // With --help, what a mention leaves out is not missed.
  for (const words of mentions) parse([...words, '--help'])
})
