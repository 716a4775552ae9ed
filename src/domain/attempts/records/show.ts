import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { actorsById } from '../../access/index.js'
import { defineCommand, field, type InputOf, isoTime, type Scope, step } from '../../core/index.js'
import { loadCostOf } from '../../tree/index.js'
import { type Attempt, attempts } from '../attempts.js'
import { attemptPayload } from '../payload.js'
import { sizeOf } from './diff-command.js'
import { diffs } from './diffs.js'
import { attemptFields, requireAttempt } from './find.js'
import { roomBeside } from './fitting.js'
import { logBounds } from './logs.js'
import { type AttemptRecord, attemptText } from './record.js'
import { asPart, bareStep, shareRoom, withText } from './shown-steps.js'
import { type Step, steps } from './steps.js'

const MOST_STEPS = 30
const MOST_OTHERS = 10

const showFields = () => ({
  ...attemptFields(),
  before: field.id('Only the steps before this one').optional(),
  step: field.id('Only this step, with all of its text').optional(),
  offset: z.int().min(0).default(0).describe('With step: where in its text to go on'),
  max_chars: field.maxChars(),
})

type Asked = InputOf<ReturnType<typeof showFields>>

export const showAttempt = defineCommand({
  name: 'attempt_show',
  description:
    "Show a task's attempt: its commits, cost, and each report, check and review so far.",
  group: 'tasks',
  reach: 'unlisted',
  input: showFields,
  kind: 'read',
  async run(asked, scope): Promise<AttemptRecord> {
    const attempt = await requireAttempt(scope, asked)
    const [head, rows] = await Promise.all([headOf(scope, attempt), stepsOf(scope, attempt, asked)])
    const actors = await actorsById(
      scope.tx,
      rows.map((row) => row.actor_id),
    )
    const entries = rows.map((row) => ({
      row,
      bare: bareStep(row, actors.get(row.actor_id)?.name),
    }))

    const again = (why: string, args: { before?: number; step?: number; offset?: number }) =>
      step(why, 'attempt_show', {
        id: asked.id,
        attempt: attempt.id,
        ...args,
        max_chars: asked.max_chars,
      })
    const farthest = Number.MAX_SAFE_INTEGER
    const longest = again('Read a text that is cut', { step: farthest, offset: farthest })
    const frame = { ...head, steps: entries.slice(0, 1).map(asPart), next: [longest, longest] }
    const room = roomBeside(frame, asked.max_chars)

    const [only] = entries
    if (asked.step !== undefined && only) {
      const shown = withText(only, room, asked.offset)
      const offset = (shown.text_offset ?? 0) + (shown.text?.length ?? 0)
      const next = [again('Read on', { step: asked.step, offset })]
      return { ...head, steps: [shown], ...(offset < (shown.text_length ?? 0) && { next }) }
    }

    const shown = shareRoom(entries.slice(0, MOST_STEPS), room).reverse()
    const cut = shown.findLast((one) => one.text_length !== undefined)
    const next = [
      ...(cut ? [again('Read a text that is cut', { step: cut.id })] : []),
      ...(shown.length < rows.length ? [again('Earlier', { before: shown[0]?.id })] : []),
    ]
    return { ...head, steps: shown, ...(next.length > 0 && { next }) }
  },
  render: attemptText,
})

async function headOf(scope: Scope, attempt: Attempt): Promise<Omit<AttemptRecord, 'steps'>> {
  const { tx } = scope
  const { id, creative_id, spendings } = attempt
  const [payload, costOf, diff, log, all] = await Promise.all([
    attemptPayload(scope, attempt),
    loadCostOf(scope, spendings),
    diffs.getOne(tx, id),
    logBounds(tx, id),
    attempts.find(tx, {
      index: 'creative',
      equal: [creative_id],
      descending: true,
      limit: MOST_OTHERS + 1,
    }),
  ])
  const cost = costOf(spendings)
  const others = all.map((other) => other.id).filter((other) => other !== id)
  return {
    ...payload,
    updated_at: isoTime(attempt.updated_at),
    ...(cost && { cost }),
    ...(diff && { diff: sizeOf(diff) }),
    log_length: log.end,
    ...(others.length > 0 && { other_attempts: others.slice(0, MOST_OTHERS) }),
  }
}

/** Newest first, and one more than a page holds. */
async function stepsOf({ tx }: Scope, { id }: Attempt, asked: Asked): Promise<Step[]> {
  if (asked.step === undefined) {
    const before = asked.before === undefined ? {} : { lt: [asked.before] }
    return steps.find(tx, {
      index: 'attempt',
      equal: [id],
      ...before,
      descending: true,
      limit: MOST_STEPS + 1,
    })
  }
  const row = await steps.getOne(tx, asked.step)
  if (row?.attempt_id === id) return [row]
  throw new PleachError('not_found', `Attempt ${id} has no step ${asked.step}.`, {
    next: [step('List its steps', 'attempt_show', { id: asked.id, attempt: id })],
  })
}
