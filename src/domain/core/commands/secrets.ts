import { isRecord, parseJson, toJson } from '../text/json.js'
import type { Command } from './command.js'

/** Replaces a secret wherever a call is stored or reported. */
export const HIDDEN = '[secret]'

/**
 * A command's arguments or answer, with each field that it names in `secrets` hidden, at any
 * depth. It is the very same value if there is nothing to hide.
 */
export function hideSecrets({ secrets }: Pick<Command, 'secrets'>, value: unknown): unknown {
  return secrets ? hideFields(secrets, value) : value
}

function hideFields(names: readonly string[], value: unknown): unknown {
  if (typeof value === 'string') {
    // A caller may send a list or an object as JSON text.
    const parsed = /^\s*[[{]/.test(value) ? parseJson(value) : undefined
    const hidden = hideFields(names, parsed)
    return hidden === parsed ? value : toJson(hidden)
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => hideFields(names, item))
    return items.every((item, at) => Object.is(item, value[at])) ? value : items
  }
  if (!isRecord(value)) return value

  const entries = Object.entries(value).map(([key, inner]): [string, unknown] => {
    const isSecret = names.includes(key) && inner !== null && inner !== undefined
    return [key, isSecret ? HIDDEN : hideFields(names, inner)]
  })
  const isSame = entries.every(([key, inner]) => Object.is(inner, value[key]))
  return isSame ? value : Object.fromEntries(entries)
}
