const MILLISECONDS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
}

/** `2026-01-31T09:00:00Z`, and the same as `20260131T090000Z`. */
const EXTENDED_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?(Z|[+-]\d\d:?\d\d)?)?$/i
const BASIC_TIME = /^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/i

/** `"500ms"`, `"30s"`, `"2h"` in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)$/.exec(text.trim()) ?? []
  const milliseconds = MILLISECONDS[unit]
  return milliseconds === undefined ? undefined : Number(amount) * milliseconds
}

/** ISO 8601. A time with no zone is in UTC, so that a call means the same on every machine. */
export function parseTimestamp(text: string): number | undefined {
  const match = EXTENDED_TIME.exec(text.trim()) ?? BASIC_TIME.exec(text.trim())
  if (!match) return undefined

  const [, year, month, date, hour = '00', minute = '00', second = '00', zone = 'Z'] = match
  const day = `${year}-${month}-${date}`
  const time = Date.parse(`${day}T${hour}:${minute}:${second}${zone.toUpperCase()}`)
  // `Date` would roll 30 February over into March.
  const isRealDay = !Number.isNaN(time) && new Date(`${day}T00:00Z`).toISOString().startsWith(day)
  return isRealDay ? time : undefined
}
