export type Json = string | number | boolean | null | readonly Json[] | JsonObject

export interface JsonObject {
  readonly [key: string]: Json
}

/** What `JSON.stringify` leaves raw although it steers a terminal or ends a line. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029]/g

/** JSON as every front end sends it. Budgets are measured on this text. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(UNSAFE, escapeUnit)
}

/** One UTF-16 unit as JSON's `\u` escape. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
}

/** The first items, as far as their JSON and its commas fit in `room` characters. */
export function fittingItems<T>(items: readonly T[], room: number): T[] {
  const fitting: T[] = []
  let used = 0
  for (const item of items) {
    used += toJson(item).length + 1
    if (used > room) break
    fitting.push(item)
  }
  return fitting
}

/** The value that the text holds, or `undefined` when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** At the top level only. */
export function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null))
}

/** The same text for the same value, in whatever order its keys were written. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) =>
    isRecord(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  )
}

/** Whether such an object is in the value, at any depth. */
export function holdsRecord(
  json: unknown,
  isWanted: (record: Record<string, unknown>) => boolean,
): boolean {
  if (Array.isArray(json)) return json.some((item) => holdsRecord(item, isWanted))
  return isRecord(json) && (isWanted(json) || holdsRecord(Object.values(json), isWanted))
}
