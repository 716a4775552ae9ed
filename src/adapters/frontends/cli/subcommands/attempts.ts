import { droppedText } from '../../../../domain/attempts/index.js'
import { RANGES, step } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { printable } from '../output.js'
import { type Args, hasOnly, idOf, isOn } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { printAttempt } from '../views/attempt.js'
import { diffSubcommand } from './diff.js'
import { reviewSubcommand } from './review.js'

/** How much of a log `--follow` shows before what is new. */
const FOLLOW_TAIL = 4000

export const attemptSubcommands: readonly Subcommand[] = [
  reviewSubcommand,
  diffSubcommand,
  {
    words: 'attempts',
    positionals: { id: '[ID]' },
    summary: "List agents' attempts, or show the last one on a task",
    description:
      "List agents' attempts, newest first. With a task's id, show its last attempt: the commits, cost, reports, checks and reviews. " +
      "With a group's id, list the attempts under it.",
    examples: [
      'attempts',
      'attempts --stage failed',
      'attempts 7',
      'attempts 7 --log',
      'attempts 7 --follow',
    ],
    command: 'attempt_show',
    flags: {
      stage: {
        type: 'string',
        description: 'List only those in these stages, such as working,failed',
      },
      log: { type: 'boolean', description: 'Show what the agent and the checks printed' },
      follow: {
        type: 'boolean',
        description: 'Show the end of the log, and more as it comes, until the attempt ends',
      },
    },
    spell(tool, args) {
      if (tool === 'attempt_list' && hasOnly(args)) return []
      return tool === 'attempt_log' && hasOnly(args, 'id', 'attempt')
        ? [args.id, '--attempt', args.attempt, '--log']
        : undefined
    },
    async run({ log, follow, ...args }, terminal) {
      if (isOn(log) || isOn(follow)) return printLog(args, isOn(follow), terminal)

      const { id, ...rest } = args
      const list = () => terminal.answer('attempt_list', { under: id, ...rest })
      if (id === undefined || 'stage' in args) return list()
      try {
        await showAttempt(args, terminal)
      } catch (error) {
        const isUntried = error instanceof PleachError && error.code === 'not_found'
        if (!isUntried || !hasOnly(args, 'id')) throw error
        await list()
      }
    },
  },
  {
    words: 'stop',
    positionals: { id: 'ID', reason: '[REASON]' },
    summary: "Stop a task's attempt and its agent",
    examples: ['stop 7 "Wrong approach"', 'stop 7 --retry'],
    command: 'attempt_stop',
  },
]

async function showAttempt(args: Args, terminal: Terminal): Promise<void> {
  if (terminal.isJson) return terminal.answer('attempt_show', args)

  const id = idOf(args.id)
  const record = await terminal.workspace.call('attempt_show', { ...args, id })
  printAttempt(terminal.out, record, record.steps)

  const which = { id, attempt: record.id }
  terminal.out.raw('')
  terminal.printSteps(terminal.out, [
    ...(record.next ?? []),
    ...(record.changed ? [step('The change', 'attempt_diff', which)] : []),
    ...(record.log_length > 0 ? [step('The log', 'attempt_log', which)] : []),
  ])
}

/** All of it, unless the reader has a budget. With `--json`, each page is a line. */
async function printLog(args: Args, follows: boolean, terminal: Terminal): Promise<void> {
  const { out, err, workspace, host } = terminal
  if (args.id === undefined)
    throw new PleachError('invalid', 'Name the task: pleach attempts ID --log')
  if (!follows && (host.isAgentShell() || 'max_chars' in args))
    return terminal.answer('attempt_log', args)

  const asked = { max_chars: RANGES.maxChars.most, ...args, id: idOf(args.id) }
  const tail = follows && !('offset' in args) ? FOLLOW_TAIL : undefined
  let page = await workspace.call('attempt_log', { ...asked, tail })
  let isMidLine = false
  for (;;) {
    if (terminal.isJson) terminal.print(page)
    else {
      if (page.dropped) err.raw(err.paint.dim(droppedText(page.dropped)))
      await out.pour(printable(page.text))
      if (page.text !== '') isMidLine = !page.text.endsWith('\n')
    }
    if (follows ? page.ended : !page.next) break

    const wait = follows ? RANGES.waitSeconds.most : 0
    page = await workspace.call('attempt_log', {
      ...asked,
      attempt: page.attempt,
      offset: page.next_offset,
      wait,
    })
  }

  if (terminal.isJson) return
  if (isMidLine) out.raw('')
  if (follows) err.raw(err.paint.dim(`Attempt ${page.attempt} has ended: ${page.stage}.`))
  else if (page.length === 0) err.raw(err.paint.dim('The log is empty.'))
}
