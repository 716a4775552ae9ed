import { PleachError } from '../../../ports/index.js'
import { byteLength, formatNumber, isRecord, RANGES } from '../../core/index.js'
import { replyText } from './reply.js'

/** The most that a client shows of one answer, in each unit that it counts. */
export interface Ceiling {
  readonly chars: number
  /** In UTF-8. */
  readonly bytes?: number
  readonly lines?: number
}

/** A text is seldom even, so a second try aims a little low, to spare a third. */
const AIM = 0.95

/** Room for the line that says that `max_chars` was lowered. */
export const NOTICE_ROOM = 120

/** Over 1 for a text that the client would cut. */
export function fullness(text: string, { chars, bytes, lines }: Ceiling): number {
  return Math.max(
    text.length / chars,
    bytes ? byteLength(text) / bytes : 0,
    lines ? text.split('\n').length / lines : 0,
  )
}

/**
 * The largest page within `asked` characters and the ceiling. The command's own pager makes each
 * try, so a smaller page loses nothing and says how to go on.
 */
export async function pageWithin(
  ceiling: Ceiling,
  asked: number,
  read: (maxChars: number) => Promise<unknown>,
): Promise<unknown> {
  const pageOf = async (maxChars: number) => {
    const answer = await read(maxChars)
    return maxChars < asked ? withNotice(answer, maxChars) : answer
  }

  let maxChars = asked > ceiling.chars ? ceiling.chars - NOTICE_ROOM : asked
  for (;;) {
    let page: unknown
    try {
      page = await pageOf(maxChars)
    } catch (error) {
      const least = leastBudgetIn(error)
      if (least === undefined || (maxChars === asked && least <= ceiling.chars)) throw error

      page = least <= ceiling.chars && (await pageOf(least))
      if (page && fullness(replyText(page), ceiling) <= 1) return page
      throw noPageFits()
    }

    const text = replyText(page)
    const over = fullness(text, ceiling)
    if (over <= 1 || maxChars <= RANGES.maxChars.least) return page
    const smaller = Math.floor((Math.min(maxChars, text.length) / over) * AIM)
    maxChars = Math.max(smaller, RANGES.maxChars.least)
  }
}

export function leastBudgetIn(error: unknown): number | undefined {
  return error instanceof PleachError ? error.min_chars : undefined
}

/** Ahead of a text, so that its `More:` line stays last. */
export function withNotice(answer: unknown, maxChars: number): unknown {
  const notice = `max_chars was lowered to ${formatNumber(maxChars)}, so that this client shows the whole answer.`
  if (typeof answer === 'string') return `${notice}\n\n${answer}`
  if (!isRecord(answer)) return answer

  const warnings: unknown[] = Array.isArray(answer.warnings) ? answer.warnings : []
  return { ...answer, warnings: [...warnings, notice] }
}

function noPageFits(): PleachError {
  return new PleachError(
    'too_large',
    'Even the smallest page of this is more than this client shows. Ask for less at once, such as fewer topics.',
  )
}
