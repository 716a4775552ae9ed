import { PleachError } from '../../../ports/index.js'
import type { Services } from '../../core/index.js'
import { nextTime, type Schedule } from './next-time.js'

/** Clocks that differ by less are both taken to be right, so neither undoes the other's firing. */
export const SKEW_MS = 10 * 60_000

/** The proper time, if `dueAt` passes over one: then it was set by a clock that was ahead. */
export async function broughtForward(
  services: Services,
  schedule: Schedule,
  dueAt: number,
  now: number,
): Promise<number | undefined> {
  try {
    const latest = await nextTime(services, schedule, now + SKEW_MS)
    if (latest === undefined || dueAt <= latest) return undefined
    return await nextTime(services, schedule, now)
  } catch (error) {
    // An unreadable schedule is reported when it is due.
    if (error instanceof PleachError) return undefined
    throw error
  }
}

/**
 * The proper time, if by this clock none has come since the last firing: then a clock that is far
 * behind brought `dueAt` forward. Otherwise the two would fire and bring forward without end.
 */
export async function putBack(
  services: Services,
  schedule: Schedule,
  { dueAt, lastAt }: { readonly dueAt: number; readonly lastAt: number },
  now: number,
): Promise<number | undefined> {
  if (dueAt > lastAt || lastAt > now + SKEW_MS) return undefined
  const next = await nextTime(services, schedule, lastAt)
  return next !== undefined && next > now ? next : undefined
}
