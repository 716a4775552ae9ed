import type { Standing } from '../../../../../domain/attempts/index.js'
import {
  counted,
  firstFew,
  formatNumber,
  shorten,
  step,
  unique,
} from '../../../../../domain/core/index.js'
import type { NextStep } from '../../../../../ports/index.js'
import type { PlanReport, PlanRequest } from '../../../kit/plan-terms.js'
import { shellQuote } from '../../../kit/shell-quote.js'
import { dollars, usageText } from '../../../kit/usage-text.js'
import { type Paint, printable } from '../../output.js'
import { logLines, plainLine, taskName } from './event-lines.js'

const MOST_LANDED = 20
const DETAIL_LENGTH = 600
const DETAIL_LINES = 8
const COMMIT_LENGTH = 10

/** What is known of a task that waits for a person, beyond its id. */
export interface Detail {
  readonly title: string
  /** Its question, or why it waits. */
  readonly text?: string
  readonly commit?: string
  readonly changed?: boolean
}

export interface SummaryParts extends Pick<PlanRequest, 'remote' | 'under'> {
  readonly details: ReadonlyMap<number, Detail>
  readonly paint: Paint
  /** A step as a line with the command to paste. */
  readonly lineOf: (step: NextStep) => string
}

type Tasks = Standing['ready']

/** What landed, what waits and what it cost, as printable lines. */
export function summaryLines(report: PlanReport, parts: SummaryParts): string[] {
  const { standing, paused } = report
  const blocks = [
    landedLines(report, parts),
    paused.map((why) => parts.paint.yellow(`Paused: ${plainLine(why, 2000)}`)),
    ...(standing
      ? waitingBlocks(standing, parts)
      : [['The store did not answer, so what waits is not known.']]),
    costLines(report),
  ]
  return blocks.filter((block) => block.length > 0).flatMap((block) => ['', ...block])
}

function landedLines(
  { into, landed, landed_count }: PlanReport,
  { paint, remote }: SummaryParts,
): string[] {
  if (landed_count === 0) return [paint.bold(`Nothing landed on ${into} in this run.`)]

  const shown = landed.slice(-MOST_LANDED)
  const earlier = landed_count - shown.length
  const git = remote === undefined ? ['merge', into] : ['pull', remote, into]
  return [
    paint.bold(`${counted(landed_count, 'task')} landed on ${into}`),
    ...(earlier > 0 ? [`  ${formatNumber(earlier)} earlier, and then:`] : []),
    ...shown.map((task) => `  ${paint.green('✓')} ${taskName(task)}`),
    `  ${paint.dim('Take it into another branch:')} ${paint.cyan(`git ${git.map(shellQuote).join(' ')}`)}`,
  ]
}

function waitingBlocks(standing: Standing, parts: SummaryParts): string[][] {
  const { in_review, asking, failed } = standing
  const agents = in_review.by.filter((name) => name !== 'person')
  const reviewers =
    agents.length > 0 ? ` by ${in_review.by.join(', ').replace(/\bperson\b/, 'a person')}` : ''
  const forPerson = [
    eachTask(in_review, `Waiting for review${reviewers}`, parts, reviewSteps),
    eachTask(asking, 'Waiting for an answer', parts, (id) => [
      step('Answer it', 'question_answer', { id, answer: '…' }),
    ]),
    eachTask(failed, 'Failed, and on hold', parts, (id) => [
      step('See what happened', 'attempt_show', { id }),
      step('Have it tried again', 'creative_update_service', { id, hold: '', assignee: 'none' }),
    ]),
  ]
  const rest = restLines(standing, parts)
  const isDone = rest.length === 0 && forPerson.every((block) => block.length === 0)
  return [...forPerson, isDone ? ['No task is left.'] : rest]
}

function reviewSteps(id: number, { commit, changed }: Partial<Detail> = {}): NextStep[] {
  const look = changed
    ? step('Read the change', 'attempt_diff', { id })
    : step('Read its report', 'attempt_show', { id })
  if (commit === undefined) return [look]

  const approval = { id, commit: commit.slice(0, COMMIT_LENGTH), verdict: 'approve' } as const
  return [look, step('Approve it', 'attempt_review', approval)]
}

function eachTask(
  { count, ids }: Tasks,
  heading: string,
  { details, paint, lineOf }: SummaryParts,
  stepsFor: (id: number, detail?: Detail) => NextStep[],
): string[] {
  if (count === 0) return []

  const tasks = ids.flatMap((id) => {
    const { title = '', text = '' } = details.get(id) ?? {}
    return [
      `  ${taskName({ id, title }).trimEnd()}`,
      ...detailLines(text).map((line) => `    > ${line}`),
      ...stepsFor(id, details.get(id)).map((one) => `    ${lineOf(one)}`),
    ]
  })
  const more = step(`And ${formatNumber(count - ids.length)} more`, 'attention_list')
  return [paint.bold(heading), ...tasks, ...(count > ids.length ? [`  ${lineOf(more)}`] : [])]
}

function detailLines(text: string): string[] {
  const lines = logLines(shorten(text, DETAIL_LENGTH))
  return lines.length > DETAIL_LINES ? [...lines.slice(0, DETAIL_LINES - 1), '…'] : lines
}

/** The tasks that wait for something else than a word on their own attempt. */
function restLines(standing: Standing, { under, paint, lineOf }: SummaryParts): string[] {
  const { running, queued, held, blocked, taken, ready, budget, has_more } = standing
  const listed = (state: string) => step('See them', 'creative_list', { state, under })
  const attempts = step('See them', 'attempt_list')
  const groups: [Tasks, string, NextStep | undefined][] = [
    [running, 'with a worker', attempts],
    [queued, 'under way, for the next worker to go on with', attempts],
    [ready, 'ready, for the next worker', undefined],
    [
      held,
      'on hold',
      step('Free one', 'creative_update_service', { id: held.ids[0], hold: '', assignee: 'none' }),
    ],
    [taken, 'taken by others, or for another target', listed('active')],
    [blocked, 'blocked', listed('blocked')],
  ]

  const lines = groups
    .filter(([{ count }]) => count > 0)
    .map(([{ count, ids }, words, next]) => {
      const which = `${ids.join(', ')}${count > ids.length ? ', …' : ''}`
      return `  ${formatNumber(count)} ${words} (${which}).${next ? ` ${lineOf(next)}` : ''}`
    })
  if (has_more) lines.push('  There are more than were counted.')
  if (budget) lines.push(`  ${paint.yellow(budgetText(budget))}`)
  return lines.length > 0 ? [paint.bold('Other open tasks'), ...lines] : []
}

function budgetText({ limit, used, max }: NonNullable<Standing['budget']>): string {
  return limit === 'max_cost'
    ? `No round starts, since ${dollars(used)} is spent of ${dollars(max)}. Run it again with a higher --max-cost.`
    : `No attempt begins, since ${formatNumber(used)} of ${formatNumber(max)} are used. Run it again with a higher --max-attempts.`
}

function costLines({ agent, rounds, usage, standing }: PlanReport): string[] {
  if (rounds === 0 && !usage) return []

  const isOwnUnknown = rounds > 0 && usage?.cost_usd === undefined
  const silent = unique([...(isOwnUnknown ? [agent] : []), ...(standing?.unreported_by ?? [])])
  const verb = silent.length === 1 ? 'reports' : 'report'
  const sentences = [
    `${agent} ran ${counted(rounds, 'time')}.`,
    ...(usage ? [usageText(usage)] : []),
    ...(silent.length > 0 ? [`${firstFew(silent, 5)} ${verb} no cost.`] : []),
  ]
  return [printable(sentences.join(' '))]
}
