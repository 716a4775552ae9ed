import {
  canonicalJson,
  checkLimit,
  type JsonObject,
  LIMITS,
  toJson,
  withoutNulls,
} from '../core/index.js'
import type { Creative } from './creatives.js'

/** What a host keeps on a Creative. Each is absent until it is set. */
export interface HostData {
  /** The host's own key for it. No other Creative outside the trash has the same. */
  readonly external_id?: string
  readonly fields?: JsonObject
}

export function hostDataOf({ external_id, fields }: Creative): HostData {
  return {
    ...(external_id !== '' && { external_id }),
    ...(Object.keys(fields).length > 0 && { fields }),
  }
}

/** Each key of the patch replaces that key, and null removes it. With no difference, gives `held`. */
export function mergeFields(held: JsonObject, patch?: JsonObject): JsonObject {
  if (!patch) return held
  const merged = withoutNulls({ ...held, ...patch })
  if (canonicalJson(merged) === canonicalJson(held)) return held

  checkLimit(LIMITS.fields, 'fields, with the keys that it keeps,', toJson(merged).length)
  return merged
}

/** The patch that turns one into the other. */
export function fieldsPatch(from: JsonObject, to: JsonObject): JsonObject {
  const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))]
  const differing = Object.keys({ ...from, ...to }).filter(
    (key) => canonicalJson(before.get(key)) !== canonicalJson(after.get(key)),
  )
  return Object.fromEntries(differing.map((key) => [key, after.get(key) ?? null]))
}

export function hostDataLines({ external_id, fields }: HostData): string[] {
  return [
    ...(external_id === undefined ? [] : [`external_id: ${toJson(external_id)}`]),
    ...(fields === undefined ? [] : [`fields: ${toJson(fields)}`]),
  ]
}
