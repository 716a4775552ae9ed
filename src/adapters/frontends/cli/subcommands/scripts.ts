import { existsSync } from 'node:fs'
import { LIMITS } from '../../../../domain/core/index.js'
import { readScriptFolder } from '../disk/script-folder.js'
import { readText } from '../input.js'
import { type Args, idOf, isOn, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { followRun, leaveRun } from './follow-run.js'

const RUN = { run: 'RUN' }

const CREDENTIAL_NOTE = `An operator enters a connection's credential in the console (pleach open), or with:
  pleach credential_set --connection NAME --value - < token.txt`

function subcommand(
  words: string,
  positionals: Subcommand['positionals'],
  summary: string,
  ...examples: string[]
): Subcommand {
  return {
    words,
    positionals,
    summary,
    examples: examples.map((example) => `${words} ${example}`.trim()),
    command: words,
  }
}

export const scriptSubcommands: readonly Subcommand[] = [
  subcommand('authoring-pack', {}, 'Read how to write a folder of scripts', ''),
  {
    ...subcommand(
      'apply',
      { folder: 'FOLDER' },
      'Check a folder, and apply all of it or nothing',
      'automation --dry-run',
      'automation --prune',
    ),
    footnote: CREDENTIAL_NOTE,
    omit: ['files'],
    run: async ({ folder, ...flags }, terminal) =>
      terminal.answer('apply', { ...flags, files: await readScriptFolder(textOf(folder) ?? '') }),
  },
  subcommand(
    'entity',
    { kind: '[KIND]', name: '[NAME]' },
    'List entities, show one, or delete one',
    '',
    'script on-order --version 2',
  ),
  subcommand(
    'describe',
    { name: '[NAME]' },
    'See what uses what, and what is missing',
    '',
    'on-order',
  ),
  subcommand(
    'lock',
    { name: 'NAME' },
    'Keep others from applying over an entity',
    'on-order --reason "Debugging"',
  ),
  {
    ...subcommand(
      'run',
      { script: 'SCRIPT' },
      'Run a script, and follow it to its outcome',
      'on-order --input order.json',
      'on-order --debug --wait 10s',
    ),
    description:
      'Start a script. The terminal follows the run through any pause, which another terminal ends with "continue", and exits on its outcome. With --wait it returns at the first pause. Asking twice starts twice.',
    // As `file`, a `-` reaches the subcommand unread, so what is piped in is never taken for a path.
    omit: ['input'],
    aliases: { input: 'file' },
    flags: {
      file: { type: 'string', description: 'A JSON file, or - for standard input' },
      'no-wait': {
        type: 'boolean',
        description: 'Start the run and return at once, without following it',
      },
    },
    run,
  },
  subcommand(
    'probe',
    { connection: 'CONNECTION', path: 'PATH' },
    'Send one request on a connection',
    'shop /orders/1',
  ),
  subcommand('sessions', {}, 'List paused and parked runs', ''),
  subcommand('position', RUN, 'See where a run stands', '4'),
  {
    ...subcommand(
      'continue',
      RUN,
      'Take a run one step on, or to its end',
      '4 --to-end',
      '4 --question 1 --answer yes',
    ),
    description:
      "Take a run one step on, or to its end, or answer what it asks. Only a person answers a script's question. --question names it by its number, which is needed from the run's second question on.",
    async run(args, terminal) {
      const answer = await terminal.workspace.call('continue', {
        ...args,
        run: textOf(args.run) ?? '',
      })
      return 'status' in answer
        ? followRun(answer, false, terminal)
        : terminal.print(answer, () => `Run ${answer.run} has your answer.`)
    },
  },
  {
    ...subcommand(
      'retry',
      RUN,
      'Try a failed run again from the step that failed',
      '4',
      '4 --version 2',
    ),
    command: 'run_retry',
    async run(args, terminal) {
      const retried = await terminal.workspace.call('run_retry', { ...args, run: idOf(args.run) })
      return 'wait' in args ? leaveRun(retried, terminal) : followRun(retried, false, terminal)
    },
  },
  subcommand('abort', RUN, 'Stop a run for good', '4'),
  subcommand('history', { run: '[RUN]' }, "See a run's journal, or the recent runs", '', '4'),
  subcommand('inspect', { ...RUN, step: 'STEP' }, 'See one call whole', '4 2'),
]

async function run({ file, ...args }: Args, terminal: Terminal): Promise<void> {
  const path = textOf(file)
  const input = path === undefined || isDocument(path) ? path : await readText(path, LIMITS.request)
  const started = await terminal.workspace.call('run', {
    ...args,
    script: textOf(args.script) ?? '',
    input,
  })
  if (isOn(args['no-wait']) || 'wait' in args) return leaveRun(started, terminal)
  await followRun(started, true, terminal)
}

function isDocument(text: string): boolean {
  return /^\s*[[{"]/.test(text) && !existsSync(text)
}
