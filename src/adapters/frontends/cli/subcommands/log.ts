import { type Activity, deedLine, subjectLine } from '../../../../domain/activity/index.js'
import { step } from '../../../../domain/core/index.js'
import { historyCommand } from '../../../../domain/planning/index.js'
import { PleachError } from '../../../../ports/index.js'
import { flagName } from '../flags.js'
import { printable } from '../output.js'
import { type Args, idOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { localTime } from '../views/layout.js'

export const logSubcommand: Subcommand = {
  words: 'log',
  positionals: { id: '[ID]' },
  summary: 'See what happened since you last looked, or the history of one Creative',
  description:
    'Say what has happened since you last looked, grouped by task. --since goes back further, and --under narrows it. ' +
    'With an ID alone, list who changed what in that Creative, newest first; --include-text is for that.',
  examples: ['log', 'log --since 2h', 'log --under 3', 'log 7', 'log 7 --limit 5'],
  command: 'creative_history',
  flags: {
    since: {
      type: 'string',
      description: 'A length of time such as 2h or 7d, an ISO 8601 time, or last',
    },
    under: { type: 'integer', description: 'Only what happened in this subtree' },
    limit: { type: 'integer', description: 'Lines on a page: up to 500, or 200 of a history' },
  },
  spell: (tool, args) =>
    tool === 'activity_list' && !('after' in args)
      ? Object.entries(args).flatMap(([key, value]) => [`--${flagName(key)}`, value])
      : undefined,
  run({ id, ...args }, terminal) {
    if (id !== undefined && 'under' in args)
      throw new PleachError('invalid', 'Give either an ID or --under, and not both.')
    if (id !== undefined && !('since' in args)) return printHistory({ id, ...args }, terminal)
    return printActivity({ ...(id !== undefined && { under: id }), ...args }, terminal)
  },
}

async function printHistory(args: Args, terminal: Terminal): Promise<void> {
  if (terminal.isJson) return terminal.answer('creative_history', args)

  const { out, workspace } = terminal
  const asked = { ...args, id: idOf(args.id) }
  const { next_cursor: cursor, ...page } = await workspace.call('creative_history', asked)
  const history = page.history.map((entry) => ({ ...entry, at: localTime(entry.at) }))
  out.text(historyCommand.render?.({ ...page, history }) ?? '')
  if (cursor) terminal.printSteps(out, [step('Earlier', 'creative_history', { ...args, cursor })])
}

/** A program that asks for JSON has not looked in anyone's place, so it moves no mark. */
async function printActivity(args: Args, terminal: Terminal): Promise<void> {
  const { out, workspace } = terminal
  const asked = { since: 'last', ...args }
  if (terminal.isJson) return terminal.answer('activity_list', asked)

  let page = await workspace.call('activity_list', asked)
  while (page.tasks.length === 0 && page.next_cursor)
    page = await workspace.call('activity_list', { ...asked, cursor: page.next_cursor })

  const { under, until, seen, next_cursor: cursor } = page
  const isNews = asked.since === 'last'
  const isFirst = !('cursor' in args)
  const lastLook =
    isNews && isFirst && seen ? ` since you last looked, at ${localTime(seen.at)}` : ''
  if (page.tasks.length > 0) out.raw(activityLines(page, terminal, lastLook).join('\n'))
  else out.raw(isFirst ? `Nothing has happened${lastLook}.` : 'There is nothing earlier.')
  if (page.note) out.raw(out.paint.dim(page.note))

  const where = under === undefined ? {} : { under }
  if (cursor) {
    return terminal.printSteps(out, [
      step('Earlier', 'activity_list', {
        ...where,
        ...(!isNews && { since: asked.since }),
        cursor,
      }),
      ...(isNews ? [step('Or mark it all as seen', 'activity_seen', { until, ...where })] : []),
    ])
  }
  if (lastLook)
    terminal.printSteps(out, [
      step('Look further back', 'activity_list', { ...where, since: '1d' }),
    ])
  if (isNews && until !== undefined) await markSeen({ until, under }, terminal)
}

function activityLines({ tasks }: Activity, { out }: Terminal, lastLook: string): string[] {
  const { bold, dim, green, red } = out.paint
  const tones: Partial<Record<string, (text: string) => string>> = { done: green, setback: red }
  return [
    ...(lastLook ? [dim(`New${lastLook}:`)] : []),
    ...tasks.flatMap((task) => [
      bold(printable(subjectLine(task))),
      ...task.deeds.map((deed) => {
        const line = printable(deedLine(deed))
        return `  ${dim(localTime(deed.at))}  ${tones[deed.kind]?.(line) ?? line}`
      }),
    ]),
  ]
}

/** With a token that may only read, the same is new again next time. */
async function markSeen(
  args: { until: number; under?: number },
  { workspace }: Terminal,
): Promise<void> {
  try {
    await workspace.call('activity_seen', args)
  } catch (error) {
    if (!(error instanceof PleachError) || error.code !== 'forbidden') throw error
  }
}
