import type { Reader, Writer } from '../../../ports/index.js'
import { codePointStart, defineTable, integer, type RowOf, text } from '../../core/index.js'

/** Of one attempt, the newest characters that are kept. */
export const LOG_LENGTH = 1_000_000
/** Every part but the last is full, so a page reads few rows however small the writes were. */
const PART_LENGTH = 4000

/** Colours, cursor moves and window titles, which mean nothing outside the terminal they were for. */
// oxlint-disable-next-line no-control-regex -- these are the sequences to leave out
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g

/** What the agent, the setup and the checks printed. Writing to it is no event. */
export const logParts = defineTable('attempt_logs', {
  columns: {
    attempt_id: integer,
    /** How many characters came before it, dropped ones included. */
    start: integer,
    text,
  },
  indexes: { attempt: ['attempt_id', 'start'] },
  quiet: true,
})

type LogPart = RowOf<typeof logParts>

/** A program's output as plain lines. */
export function plainOutput(output: string): string {
  return output
    .replace(ESCAPES, '')
    .replace(/\r+\n?/g, '\n')
    .replace(/[^\P{Cc}\t\n]/gu, '\ufffd')
}

export async function appendLog(tx: Writer, attemptId: number, output: string): Promise<void> {
  const added = plainOutput(output)
  if (added === '') return

  const last = await lastPart(tx, attemptId)
  const start = last?.start ?? 0
  const whole = (last?.text ?? '') + added
  const keptFrom = start + whole.length - LOG_LENGTH - PART_LENGTH
  const dropped =
    keptFrom < 0
      ? []
      : await logParts.find(tx, { index: 'attempt', equal: [attemptId], lte: [keptFrom] })

  await logParts.delete(
    tx,
    last && !dropped.some(({ id }) => id === last.id) ? [...dropped, last] : dropped,
  )
  await logParts.insertLater(
    tx,
    partsOf(attemptId, start, whole).filter((part) => part.start > keptFrom),
  )
}

/** Where the kept part of a log begins, and where it ends. */
export async function logBounds(
  tx: Reader,
  attemptId: number,
): Promise<{ first: number; end: number }> {
  const [first, last] = await Promise.all([
    logParts.first(tx, { index: 'attempt', equal: [attemptId] }),
    lastPart(tx, attemptId),
  ])
  return { first: first?.start ?? 0, end: last ? last.start + last.text.length : 0 }
}

/** Up to `length` characters from an offset that is still kept, and the offset at which they begin. */
export async function readLog(
  tx: Reader,
  attemptId: number,
  from: number,
  length: number,
): Promise<{ start: number; text: string }> {
  const parts = await logParts.find(tx, {
    index: 'attempt',
    equal: [attemptId],
    gt: [from - PART_LENGTH],
    lt: [from + length],
  })
  const offset = parts[0]?.start ?? from
  const whole = parts.map((part) => part.text).join('')
  const at = codePointStart(whole, Math.max(0, from - offset))
  return { start: offset + at, text: whole.slice(at, codePointStart(whole, at + length)) }
}

/** It sees the log whole, since a word may lie across two parts. */
export async function rewriteLog(
  tx: Writer,
  attemptId: number,
  rewrite: (log: string) => string,
): Promise<void> {
  const parts = await logParts.find(tx, { index: 'attempt', equal: [attemptId] })
  const log = parts.map((part) => part.text).join('')
  const rewritten = rewrite(log)
  if (rewritten === log) return

  await logParts.delete(tx, parts)
  await logParts.insert(tx, partsOf(attemptId, parts[0]?.start ?? 0, rewritten))
}

function lastPart(tx: Reader, attemptId: number): Promise<LogPart | undefined> {
  return logParts.first(tx, { index: 'attempt', equal: [attemptId], descending: true })
}

function partsOf(attempt_id: number, start: number, log: string): Omit<LogPart, 'id'>[] {
  const parts = []
  for (let at = 0; at < log.length;) {
    const end = codePointStart(log, at + PART_LENGTH)
    parts.push({ attempt_id, start: start + at, text: log.slice(at, end) })
    at = end
  }
  return parts
}
