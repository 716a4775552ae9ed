import { shorten } from './clip.js'
import { toJson } from './json.js'

/** `1,000,000`. Written out, because loading `Intl` number data would slow every start. */
export function formatNumber(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** `1 task`, `2 tasks`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`
}

/** `a, b and 3 more`. */
export function firstFew(names: readonly (string | number)[], most: number): string {
  const named = names.slice(0, most).join(', ')
  return names.length > most ? `${named} and ${formatNumber(names.length - most)} more` : named
}

/** A user's text as it is named inside one of our sentences: short, quoted and on one line. */
export function quoted(text: string, length = 60): string {
  return toJson(shorten(text, length))
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString()
}
