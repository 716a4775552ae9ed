import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import { field, type InputOf, LIMITS, shorten } from '../core/index.js'
import { leaseFields, logField } from './leases.js'
import { lineCommentsField, remarksOf } from './records/remarks.js'
import type { AttemptEvent } from './rules.js'
import { remarksText } from './words.js'

const OUTCOMES = [
  'worked',
  'agent_failed',
  'checked',
  'reviewed',
  'conflict',
  'merged_check',
  'landed',
  'released',
] as const

export type Outcome = (typeof OUTCOMES)[number]

const MOST_DOLLARS = 1e6
const MOST_TOKENS = 1e12

const longText = (description: string) =>
  z.string().check(field.within(LIMITS.attemptText)).optional().describe(description)

const tokens = (description: string) =>
  z.int().min(0).max(MOST_TOKENS).optional().describe(description)

export const usageFields = () => ({
  input_tokens: tokens("Of this run of the agent; for reviewed, of the reviewer's"),
  cached_tokens: tokens('Those of the input that were read from a cache'),
  output_tokens: tokens('Of this run'),
  cost_usd: z.number().min(0).max(MOST_DOLLARS).optional().describe('Of this run, if it is known'),
})

export const commitField = (description: string) =>
  z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{7,64}$/, 'must be the hash of a commit, of 7 digits or more')
    .describe(description)

export const verdictField = () => z.enum(['approve', 'send_back'])

export const commentsField = () => longText('What has to change; needed to send it back')

const diffFile = () =>
  z.object({
    path: z.string().min(1).max(4096),
    old_path: z.string().max(4096).optional(),
    status: z.string().max(20).optional(),
    added: z.int().min(0),
    removed: z.int().min(0),
    binary: z.boolean().optional(),
    patch: z.string().check(field.within(LIMITS.text)),
    truncated: z.boolean().optional(),
  })

export const reportFields = () => ({
  ...leaseFields(),
  outcome: z.enum(OUTCOMES).describe('What happened'),
  commit: commitField('The work; for merged_check and landed, the merge').optional(),
  base: commitField("For worked: the target's commit that the work is on").optional(),
  changed: field.flag('For worked: whether the work differs from its base').optional(),
  diff: z
    .array(diffFile())
    .check(field.within(LIMITS.diffFiles))
    .optional()
    .describe('For worked: the change, by file'),
  more_files: z.int().min(0).optional().describe('How many changed files the diff leaves out'),
  report: longText("The agent's last words"),
  session: field.line("The id of the agent's session, for the next round").optional(),
  passed: field.flag('For checked and merged_check').optional(),
  output: longText("The check's output, or its end"),
  files: z
    .array(z.string().max(4096))
    .check(field.within(LIMITS.diffFiles))
    .optional()
    .describe('For conflict: the files that conflict'),
  verdict: verdictField().optional().describe('For reviewed; without one, a person reviews'),
  comments: commentsField(),
  line_comments: lineCommentsField(),
  why: longText('For agent_failed and released, and a review with no verdict'),
  log: logField(),
  ...usageFields(),
})

export type Report = InputOf<ReturnType<typeof reportFields>>

export function eventOf(report: Report): AttemptEvent {
  const { outcome: kind, output = '', why = '', verdict } = report
  const needed = <Key extends keyof Report>(key: Key): NonNullable<Report[Key]> => {
    const value = report[key]
    if (value !== undefined && value !== null) return value
    throw new PleachError('invalid', `The outcome ${kind} needs the argument "${key}".`)
  }

  switch (kind) {
    case 'worked':
      return { kind, commit: needed('commit'), base: needed('base'), changed: needed('changed') }
    case 'checked':
    case 'merged_check':
      return { kind, commit: needed('commit'), passed: needed('passed'), output }
    case 'reviewed':
      if (verdict === undefined) return { kind: 'no_verdict', why: reason(why) }
      return verdictEvent(verdict, needed('commit'), remarksText(remarksOf(report)))
    case 'conflict':
      return { kind, files: needed('files') }
    case 'landed':
      return { kind, commit: needed('commit') }
    case 'agent_failed':
      return { kind, why }
    case 'released':
      return { kind, why: reason(why) }
  }
}

export function verdictEvent(
  verdict: 'approve' | 'send_back',
  commit: string,
  comments: string,
): AttemptEvent {
  if (verdict === 'approve') return { kind: 'approved', commit }
  // The ellipsis is what a suggested call holds in their place.
  if (!['', '…'].includes(comments.trim())) return { kind: 'sent_back', commit, comments }
  throw new PleachError('invalid', 'To send work back, say in "comments" what has to change.')
}

function reason(why: string): string {
  return shorten(why, LIMITS.reason.max)
}
