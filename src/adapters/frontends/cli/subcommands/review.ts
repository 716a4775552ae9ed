import type { AttemptRecord, LineComment, ShownStep } from '../../../../domain/attempts/index.js'
import { oneLine, quoted, step } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { type Args, hasOnly, idOf, isOn, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { printAttempt, verdictSteps } from '../views/attempt.js'
import { printStat } from '../views/patch.js'

const KINDS = ['review', 'failed_attempt', 'landing', 'stalled_attempt']
const MOST_FILES = 40
/** A passed check's last lines, which hold its result. */
const CHECK_LINES = 5

export const reviewSubcommand: Subcommand = {
  words: 'review',
  positionals: { id: '[ID]' },
  summary: 'See the work that waits for you, and approve it or send it back',
  description:
    "Alone, list what waits. With a task's id, show its agent's report, the check's result and the changed files. " +
    'A review is of one commit: once a task has had several, a verdict needs --commit, which review and diff print.',
  examples: [
    'review',
    'review 7',
    'review 7 --approve',
    'review 7 --send-back "It needs a test" --commit 3f2a9c1d07',
    'review 7 --send-back "Nearly" --on "src/app.ts:12: This can be null"',
  ],
  command: 'attempt_review',
  only: ['commit', 'comments'],
  flags: {
    approve: { type: 'boolean', description: 'Let it land' },
    send_back: {
      type: 'string',
      description: 'Give it back to its agent, with what has to change',
    },
    comments: { type: 'string', description: 'With --approve: a remark for the record' },
    on: {
      type: 'array',
      items: { type: 'string' },
      description: 'A comment as "FILE:LINE: text" or "FILE: text"; repeatable',
    },
  },
  spell(tool, args) {
    if (tool !== 'attempt_review' || 'line_comments' in args) return undefined
    const { id, verdict, commit, comments } = args
    const which = commit === undefined ? [] : ['--commit', commit]
    if (verdict === 'send_back') return [id, ...which, '--send-back', comments ?? '…']
    return [id, ...which, '--approve', ...(comments === undefined ? [] : ['--comments', comments])]
  },
  async run(args, terminal) {
    if (hasOnly(args)) return listWaiting(terminal)
    if (args.id === undefined)
      throw new PleachError('invalid', 'Name the task: pleach review ID --approve')
    if (hasOnly(args, 'id')) return showWork(idOf(args.id), terminal)
    return terminal.answer('attempt_review', verdictOf(args))
  },
}

function verdictOf({ approve, send_back, comments, on, ...rest }: Args): Args {
  const isSentBack = send_back !== undefined
  if (isOn(approve) === isSentBack)
    throw new PleachError('invalid', 'Give either --approve or --send-back "what has to change".')
  if (isSentBack && comments !== undefined)
    throw new PleachError('invalid', '--send-back takes the comments itself. Leave out --comments.')

  return {
    ...rest,
    verdict: isSentBack ? 'send_back' : 'approve',
    comments: send_back ?? comments,
    line_comments: [on ?? []].flat().map((one) => lineCommentOf(textOf(one) ?? '')),
  }
}

function lineCommentOf(given: string): LineComment {
  const [, path, line, text] = /^(.+?)(?::(\d+))?:\s(.*)$/s.exec(given) ?? []
  if (path && text) return { path, ...(line && { line: Number(line) }), text }
  throw new PleachError(
    'invalid',
    `--on takes "FILE:LINE: text" or "FILE: text", not ${quoted(given)}.`,
  )
}

async function listWaiting(terminal: Terminal): Promise<void> {
  const { out, workspace } = terminal
  const lists = await Promise.all(KINDS.map((kind) => workspace.call('attention_list', { kind })))
  const items = lists.flatMap((list) => list.items)
  const next = lists.flatMap((list) => list.next ?? [])
  const count = lists.reduce((sum, list) => sum + list.count, 0)
  const kinds = lists.flatMap((list) => list.kinds)
  if (terminal.isJson)
    return terminal.print({ count, kinds, items, ...(next.length > 0 && { next }) })
  if (count === 0) return out.text('No work waits for you.')

  for (const { kind, heading, count: many, more } of kinds) {
    out.raw(out.paint.bold(`${heading}: ${many}${more ? '+' : ''}`))
    for (const { title, detail } of items.filter((item) => item.kind === kind)) {
      out.text(`  ${title}`)
      if (detail) out.raw(out.paint.dim(`    ${oneLine(detail)}`))
    }
  }
  terminal.printSteps(out, next)
  out.raw(
    `${out.paint.dim('Look at one:')} ${out.paint.cyan(`pleach review ${items[0]?.about?.creative_id}`)}`,
  )
}

async function showWork(id: number, terminal: Terminal): Promise<void> {
  const { out, workspace } = terminal
  if (terminal.isJson) return terminal.answer('attempt_show', { id })

  const record = await workspace.call('attempt_show', { id })
  const which = { id, attempt: record.id }
  const stat = record.changed && (await workspace.call('attempt_diff', { ...which, stat: true }))
  // The two reads are not one transaction.
  if (stat && stat.commit !== record.commit) return showWork(id, terminal)

  const shown = stepsToReview(record)
  printAttempt(out, record, shown.map(briefly))
  if (!record.has_check) out.raw(`\n${out.paint.yellow('No check was run on it.')}`)
  if (stat) {
    out.raw('')
    printStat(out, stat.files.slice(0, MOST_FILES), stat.file_count + (stat.more_files ?? 0))
  }

  const isWhole = shown.length === record.steps.length && shown.every((one) => briefly(one) === one)
  out.raw('')
  terminal.printSteps(out, [
    ...(isWhole && !record.next ? [] : [step('All that happened', 'attempt_show', { id })]),
    ...(stat ? [step('The change', 'attempt_diff', { id })] : []),
    ...verdictSteps(record),
  ])
}

/** The last round, after the review that asked for it. */
function stepsToReview({ steps, round }: AttemptRecord): ShownStep[] {
  const asked = steps.findLast((one) => one.kind === 'sent_back')
  const from = steps.findLastIndex((one) => one.kind === 'worked')
  return steps.filter(
    (one, at) => one === asked || one.round === round || (from >= 0 && at >= from),
  )
}

function briefly(one: ShownStep): ShownStep {
  const { text = '', text_offset = 0, text_length = text.length } = one
  const lines = text.trimEnd().split('\n')
  if (!one.kind.endsWith('passed') || lines.length <= CHECK_LINES) return one

  const skipped = lines.slice(0, -CHECK_LINES).join('\n').length + 1
  return { ...one, text: text.slice(skipped), text_offset: text_offset + skipped, text_length }
}
