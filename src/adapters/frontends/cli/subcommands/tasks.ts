import { step } from '../../../../domain/core/index.js'
import { briefText, changedLine, readyLine } from '../../../../domain/planning/index.js'
import { PleachError } from '../../../../ports/index.js'
import { idOf, type Spelling, textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'
import { hitLines, readyLines } from '../views/list-views.js'
import { doneSubcommand } from './done.js'
import { listSubcommand, similarSubcommand } from './list.js'

const UPDATE = 'creative_update_service'

export const taskSubcommands: readonly Subcommand[] = [
  {
    words: 'brief',
    summary: 'See what is yours, what is ready and what is unread',
    examples: ['brief', 'brief --as reviewer', 'brief --json'],
    command: 'brief',
    async run(args, terminal) {
      if (terminal.isJson || 'format' in args) return terminal.answer('brief', args)

      const { out, workspace } = terminal
      const brief = await workspace.call('brief', { format: 'json' })
      for (const line of briefText({ ...brief, next: [] }).split('\n')) {
        if (out.isTerminal && line.startsWith('## ')) out.raw(out.paint.bold(line.slice(3)))
        else out.text(line)
      }
      terminal.printSteps(out, brief.next)
    },
  },
  {
    words: 'ready',
    summary: 'List the tasks that are free to take, or take the first',
    examples: ['ready', 'ready --claim', 'ready --under 3 --tags bug'],
    command: 'creative_ready',
    async run(args, terminal) {
      const { out, workspace } = terminal
      if (terminal.isJson || !out.isTerminal) return terminal.answer('creative_ready', args)

      const answer = await workspace.call('creative_ready', args)
      const { claimed, creatives } = answer
      if (claimed) out.raw(`${out.paint.green('Claimed')} ${out.paint.bold(readyLine(claimed))}`)
      else out.raw(readyLines(creatives, out).join('\n') || 'Nothing is ready.')
      terminal.printAdvice(answer)
    },
  },
  listSubcommand,
  {
    words: 'context',
    positionals: { id: 'ID' },
    summary: 'Show what an agent is told of a task',
    examples: ['context 7', 'context 7 --max-chars 4000'],
    command: 'creative_context',
  },
  change('Claimed', {
    words: 'claim',
    summary: 'Take a task, unless another has it',
    examples: ['claim 7'],
    fixed: { assignee: 'me' },
  }),
  change('Released', {
    words: 'release',
    summary: 'Give a task back, and end its hold',
    examples: ['release 7'],
    fixed: { assignee: 'none', hold: '' },
  }),
  change('Put on hold', {
    words: 'hold',
    positionals: { id: 'ID', hold: 'WHY' },
    summary: 'Keep a task from being ready, and say why',
    examples: ['hold 7 "Waiting for the API key"'],
  }),
  doneSubcommand,
  {
    words: 'undone',
    positionals: { id: 'ID' },
    summary: 'Take back a done: the task is as it was, with its claim',
    examples: ['undone 7'],
    command: 'creative_undo_complete',
  },
  change('Reopened', {
    words: 'reopen',
    summary: 'Make a completed task open again, and end its claim',
    examples: ['reopen 7'],
    fixed: { reopen: true },
  }),
  {
    words: 'search',
    positionals: { query: 'WORDS…' },
    summary: 'Find Creatives and messages',
    examples: [
      'search login bug',
      'search tag:ui',
      'search "#7"',
      'search timeout --type message --under 3',
    ],
    command: 'search',
    async run(args, terminal) {
      if (terminal.isJson) return terminal.answer('search', args)

      const { out, workspace } = terminal
      const query = textOf(args.query) ?? ''
      const { results, next_cursor: cursor } = await workspace.call('search', { ...args, query })
      out.raw(results.flatMap((hit) => hitLines(hit, query, out)).join('\n') || 'Nothing matches.')
      if (cursor) terminal.printSteps(out, [step('See more', 'search', { ...args, cursor })])
    },
  },
  similarSubcommand,
]

/** An update of one thing, reported with its own verb. */
function change(verb: string, spelling: Spelling): Subcommand {
  return {
    positionals: { id: 'ID' },
    command: UPDATE,
    only: ['if_version'],
    ...spelling,
    async run(args, terminal) {
      if (!spelling.fixed && /^\s*(none|false|)\s*$/i.test(textOf(args.hold) ?? ''))
        throw new PleachError('invalid', 'Say why it waits. To end a hold, use pleach release ID.')

      const answer = await terminal.workspace.call(UPDATE, { ...args, id: idOf(args.id) })
      terminal.print(answer, () => `${verb} ${changedLine(answer)}`)
    },
  }
}
