import type { Calendar } from '../../ports/index.js'

const HOUR_MS = 3_600_000

/** The library is loaded on first use, since most calls never need it. */
export const cronCalendar: Calendar = {
  async next(expression, timezone, after) {
    const { Cron } = await import('croner')
    try {
      // The library would take a date for a job that runs once.
      if (expression.includes(':')) throw new Error('it is not a cron expression')
      const cron = new Cron(expression, { timezone })
      // In the hour that the clocks repeat, a time of day may be given in its first, past sense.
      for (let from = after; from <= after + 2 * HOUR_MS; from += HOUR_MS / 60) {
        const next = cron.nextRun(new Date(from))?.getTime()
        if (next === undefined || next > after) return next
      }
      return undefined
    } catch (error) {
      throw new RangeError(
        error instanceof Error ? error.message.replace(/^Cron\w*: /, '') : String(error),
        { cause: error },
      )
    }
  },
}
