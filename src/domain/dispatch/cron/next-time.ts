import { PleachError } from '../../../ports/index.js'
import { quoted, type Services } from '../../core/index.js'

export interface Schedule {
  readonly schedule: string
  readonly timezone: string
}

/** How long a cron job or trigger that could not fire is left before it is tried again. */
export const RETRY_MS = 60_000

export async function nextTime(
  { calendar }: Services,
  { schedule, timezone }: Schedule,
  after: number,
): Promise<number | undefined> {
  try {
    return await calendar.next(schedule, timezone, after)
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new PleachError(
      'invalid',
      `The schedule ${quoted(schedule)} in ${quoted(timezone)} cannot be read: ${quoted(error.message, 200)}. Write it like "0 9 * * 1-5", in a zone like Europe/Berlin.`,
    )
  }
}

/** Why a stored schedule cannot be read, if it cannot. */
export async function scheduleFault(
  services: Services,
  schedule: Schedule,
): Promise<string | undefined> {
  try {
    await nextTime(services, schedule, services.clock.now())
    return undefined
  } catch (error) {
    if (error instanceof PleachError) return error.message
    throw error
  }
}
