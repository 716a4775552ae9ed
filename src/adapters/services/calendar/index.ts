import type { Calendar } from '../../../ports/index.js'

const DAY_MS = 86_400_000

/** The first time after `after` on a clock that never changes, both read as if they were UTC. */
type WallSchedule = (after: number) => number | undefined

/** The library is loaded on first use, since most calls never need it. */
export const cronCalendar: Calendar = {
  async next(expression, timezone, after) {
    const { Cron } = await import('croner')
    try {
      // The library would take a date for a job that runs once.
      if (expression.includes(':')) throw new Error('it is not a cron expression')
      const cron = new Cron(expression, { utcOffset: 0 })
      const schedule: WallSchedule = (wall) => cron.nextRun(new Date(wall))?.getTime()
      return nextInZone(schedule, offsetsOf(timezone), after, runsEveryHour(expression))
    } catch (error) {
      throw new RangeError(
        error instanceof Error ? error.message.replace(/^Cron\w*: /, '') : String(error),
        { cause: error },
      )
    }
  },
}

/**
 * A time that the clocks skip comes late, by as much as they jumped. One that they repeat counts
 * the first time only, unless the job runs every hour and so keeps its pace.
 */
function nextInZone(
  schedule: WallSchedule,
  offsetAt: (time: number) => number,
  after: number,
  keepsPace: boolean,
): number | undefined {
  const instantsOf = (wall: number): number[] => {
    const [early, late] = [wall - offsetAt(wall - DAY_MS), wall - offsetAt(wall + DAY_MS)]
    const real = [early, late].filter((time) => time + offsetAt(time) === wall)
    return keepsPace ? real : [real[0] ?? early]
  }

  // Near a change the clocks can be read in two ways, and either may lead to the next time.
  const found: number[] = []
  for (const offset of new Set([offsetAt(after - DAY_MS), offsetAt(after + DAY_MS)])) {
    for (let wall = schedule(after + offset); wall !== undefined; wall = schedule(wall)) {
      const time = instantsOf(wall).find((instant) => instant > after)
      if (time === undefined) continue
      found.push(time)
      break
    }
  }
  return found.length > 0 ? Math.min(...found) : undefined
}

function runsEveryHour(expression: string): boolean {
  const fields = expression.trim().split(/\s+/)
  return fields[0] === '@hourly' || fields[fields.length > 5 ? 2 : 1] === '*'
}

/** How far a zone's clocks are ahead of UTC at a time. */
function offsetsOf(timeZone: string): (time: number) => number {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  return (time) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? []
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000
  }
}
