import { expect } from 'vitest'
import type { Calendar } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

/** `times` are in UTC: one to start after, and then those that follow each other. */
async function expectTimes(
  calendar: Calendar,
  expression: string,
  zone: string,
  times: readonly string[],
): Promise<void> {
  const instants = times.map((time) => Date.parse(`${time}Z`))
  const shown = (time?: number) => (time === undefined ? time : new Date(time).toISOString())

  for (const [at, after] of instants.slice(0, -1).entries()) {
    const next = await calendar.next(expression, zone, after)
    expect(shown(next), `"${expression}" in ${zone} after ${shown(after)}`).toBe(
      shown(instants[at + 1]),
    )
  }
}

export const CALENDAR_CASES: Cases<Calendar> = {
  async 'the next time is the first that is later than the one given'(create) {
    await expectTimes(await create(), '0 9 * * *', 'UTC', [
      '2021-12-31T08:59:59.999',
      '2021-12-31T09:00',
      '2022-01-01T09:00',
    ])
  },

  async 'lists, ranges, steps and weekdays are read as cron reads them'(create) {
    const calendar = await create()
    await expectTimes(calendar, '*/30 8,17 * * 1-5', 'UTC', [
      '2024-03-01T08:10',
      '2024-03-01T08:30',
      '2024-03-01T17:00',
      '2024-03-01T17:30',
      '2024-03-04T08:00',
    ])
    await expectTimes(calendar, '0 0 * * 0', 'UTC', ['2024-03-01T00:00', '2024-03-03T00:00'])
  },

  async 'of six fields, the first is the second'(create) {
    await expectTimes(await create(), '15 0 9 * * *', 'UTC', [
      '2024-03-01T09:00',
      '2024-03-01T09:00:15',
      '2024-03-02T09:00:15',
    ])
  },

  async 'a day that a month lacks is passed over, for years if need be'(create) {
    const calendar = await create()
    await expectTimes(calendar, '0 0 31 * *', 'UTC', ['2024-03-31T00:00', '2024-05-31T00:00'])
    await expectTimes(calendar, '0 0 29 2 *', 'UTC', ['2024-02-29T00:00', '2028-02-29T00:00'])
  },

  async "times are those on the zone's clocks, in summer as in winter"(create) {
    const calendar = await create()
    await expectTimes(calendar, '0 9 * * *', 'Asia/Kathmandu', [
      '2024-03-01T00:00',
      '2024-03-01T03:15',
    ])
    await expectTimes(calendar, '0 9 * * *', 'Europe/Berlin', [
      '2024-03-30T08:00',
      '2024-03-31T07:00',
    ])
    await expectTimes(calendar, '0 9 * * *', 'America/New_York', [
      '2024-11-02T13:00',
      '2024-11-03T14:00',
    ])
  },

  async 'a time that the clocks skip comes late, and one that they repeat comes once'(create) {
    const calendar = await create()
    await expectTimes(calendar, '30 2 * * *', 'Europe/Berlin', [
      '2024-03-30T01:30',
      '2024-03-31T01:30',
      '2024-04-01T00:30',
    ])
    await expectTimes(calendar, '30 2 * * *', 'Europe/Berlin', [
      '2024-10-26T00:30',
      '2024-10-27T00:30',
      '2024-10-28T01:30',
    ])
  },

  async 'a job of every hour keeps its pace when the clocks go back'(create) {
    await expectTimes(await create(), '30 * * * *', 'Europe/Berlin', [
      '2024-10-26T23:30',
      '2024-10-27T00:30',
      '2024-10-27T01:30',
      '2024-10-27T02:30',
    ])
  },

  async 'a day that never comes gives no time'(create) {
    const next = (await create()).next('0 0 30 2 *', 'UTC', 0)
    // To refuse it as unreadable is as good.
    const found = await next.catch((error: unknown) =>
      error instanceof RangeError ? undefined : error,
    )
    expect(found).toBeUndefined()
  },

  async 'an expression or a zone that cannot be read rejects with a RangeError'(create) {
    const calendar = await create()
    for (const expression of ['soon', '61 * * * *', '2030-01-01T09:00:00'])
      await expect(calendar.next(expression, 'UTC', 0), expression).rejects.toThrow(RangeError)
    await expect(calendar.next('0 9 * * *', 'Mars/Olympus', 0)).rejects.toThrow(RangeError)
  },
}

export function calendarContract(options: PortContractOptions<Calendar>): void {
  declareSuite('calendar', CALENDAR_CASES, options)
}
