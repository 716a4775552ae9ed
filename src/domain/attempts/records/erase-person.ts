import type { Reader, Writer } from '../../../ports/index.js'
import { BY_PLEACH, ERASED, type ErasedPerson, reviseRows } from '../../core/index.js'
import { attempts } from '../attempts.js'
import { isOpen } from '../rules.js'
import { remarksText } from '../words.js'
import { diffFiles, patches } from './diffs.js'
import { rewriteLog } from './logs.js'
import { type Step, steps } from './steps.js'

/** Their reviews and their reasons for stopping an attempt, if all that they wrote is to go. */
export async function stepsWrittenBy(tx: Reader, person: ErasedPerson): Promise<Step[]> {
  const written: Step[] = []
  if (!person.writings) return written

  for await (const rows of steps.scan(tx))
    written.push(...rows.filter((row) => isWrittenBy(person, row)))
  return written
}

/** The record of who approved what stays. */
export async function eraseFromAttempts(tx: Writer, person: ErasedPerson): Promise<void> {
  const authors = new Map<number, number>()
  const erased = new Map<number, Step[]>()
  await reviseRows(tx, steps, (row) => {
    const { attempt_id, kind, actor_id } = row
    if (kind === 'sent_back') authors.set(attempt_id, actor_id)
    if (!isWrittenBy(person, row)) return scrubStep(person, row)

    erased.set(attempt_id, [...(erased.get(attempt_id) ?? []), row])
    return { text: ERASED, line_comments: [] }
  })

  const attemptIds: number[] = []
  await reviseRows(tx, attempts, (row) => {
    const { id, report, answers, feedback, feedback_kind, why, place, into } = row
    const theirs = (erased.get(id) ?? []).map((one) => remarksText({ ...one, comments: one.text }))
    const scrub = (text: string, authorId?: number) =>
      theirs.includes(text) ? ERASED : person.scrub(text, authorId)

    attemptIds.push(id)
    return {
      report: person.scrub(report),
      // Who wrote which of the answers is not kept.
      answers: person.scrub(answers, person.id),
      feedback: scrub(feedback, feedback_kind === 'review' ? authors.get(id) : undefined),
      why: scrub(why, BY_PLEACH),
      // A worker finds its open attempts by these.
      ...(!isOpen(row) && {
        place: person.scrub(place, BY_PLEACH),
        into: person.scrub(into, BY_PLEACH),
      }),
    }
  })

  for (const id of attemptIds) await rewriteLog(tx, id, (log) => person.scrub(log))
  await reviseRows(tx, diffFiles, ({ path, old_path }) => ({
    path: person.scrub(path),
    old_path: person.scrub(old_path),
  }))
  await scrubPatches(tx, person)
}

function isWrittenBy(person: ErasedPerson, { actor_id, kind, text, line_comments }: Step): boolean {
  const isOwnText = kind === 'approved' || kind === 'sent_back' || kind === 'abandoned'
  const hasText = text !== '' || line_comments.length > 0
  return person.writings && actor_id === person.id && isOwnText && hasText
}

function scrubStep(person: ErasedPerson, step: Step): Partial<Step> {
  const scrub = (text: string) =>
    person.scrub(text, step.kind === 'abandoned' ? BY_PLEACH : step.actor_id)
  return {
    text: scrub(step.text),
    line_comments: step.line_comments.map((one) => ({
      ...one,
      path: scrub(one.path),
      text: scrub(one.text),
    })),
  }
}

async function scrubPatches(tx: Writer, person: ErasedPerson): Promise<void> {
  const lengths: { id: number; patch_length: number }[] = []
  await reviseRows(tx, patches, ({ id, text }) => {
    const scrubbed = person.scrub(text)
    if (scrubbed !== text) lengths.push({ id, patch_length: scrubbed.length })
    return { text: scrubbed }
  })
  await diffFiles.update(tx, lengths)
}
