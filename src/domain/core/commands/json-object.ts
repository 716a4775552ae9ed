import * as z from 'zod'
import { isRecord, type Json, type JsonObject, toJson, withoutNulls } from '../text/json.js'
import { quoted } from '../text/words.js'
import type { Limit } from './limits.js'
import { representable, unchecked } from './unchecked.js'

interface Bounds {
  /** Of its JSON, in characters. A key set to null only removes, so it does not count. */
  readonly size: Limit
  readonly depth: Limit
}

type Path = readonly (string | number)[]

/** Ends the reading of a value. */
class Unfit extends Error {
  constructor(readonly issue: Pick<z.core.$ZodIssueCustom, 'params'> & { message?: string }) {
    super('Unfit')
  }
}

/**
 * An object that JSON holds without loss, as a copy. A key whose value is `undefined` is left out.
 * Its input type is loose, so that a value typed by a host's own interface is taken too.
 */
export function jsonObject(description: string, bounds: Bounds): z.ZodType<JsonObject, object> {
  const reader = unchecked<object>().transform((value, { issues }) => {
    try {
      return readObject(value, bounds)
    } catch (error) {
      if (!(error instanceof Unfit)) throw error
      issues.push({ code: 'custom', input: undefined, ...error.issue })
      return z.NEVER
    }
  })
  return representable(reader).meta({ type: 'object', description })
}

function readObject(top: unknown, { size, depth }: Bounds): JsonObject {
  if (!isPlain(top)) throw new Unfit({ message: 'must be a JSON object, such as {"size": 3}' })

  let count = 0
  const read = (value: unknown, path: Path): Json => {
    // Shared references can make a small object stand for a vast text.
    if (++count > size.max) throw new Unfit({ params: { limit: size } })
    if (!Array.isArray(value) && !isPlain(value)) return readScalar(value, path)
    if (path.length >= depth.max) throw new Unfit({ params: { limit: depth } })

    return Array.isArray(value)
      ? Array.from(value, (item, at) => read(item, [...path, at]))
      : readEntries(value, path)
  }

  const readEntries = (record: Record<string, unknown>, path: Path): JsonObject => {
    // Code that later copies such a key by assignment would change a prototype.
    if (Object.hasOwn(record, '__proto__'))
      throw new Unfit({ message: 'cannot have the key "__proto__". Rename it' })

    const given = Object.entries(record).filter(([, value]) => value !== undefined)
    return Object.fromEntries(given.map(([key, value]) => [key, read(value, [...path, key])]))
  }

  const copy = readEntries(top, [])
  const { length } = toJson(withoutNulls(copy))
  if (length > size.max) throw new Unfit({ params: { limit: size, found: length } })
  return copy
}

function readScalar(value: unknown, path: Path): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value || 0

  const where = quoted(path.join('.'))
  throw new Unfit({
    message: `has ${kindOf(value)} at ${where}, which JSON cannot hold exactly. Give it as text`,
  })
}

function kindOf(value: unknown): string {
  if (typeof value === 'number') return Number.isFinite(value) ? 'a very large number' : `${value}`
  if (value instanceof Date) return 'a Date'
  if (value === undefined) return 'undefined'
  return typeof value === 'object' ? 'an instance of a class' : `a ${typeof value}`
}

/** Also one from another realm, whose `Object.prototype` is not ours. */
function isPlain(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}
