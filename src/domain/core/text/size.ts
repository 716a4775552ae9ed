/** The most bytes that one UTF-16 unit takes in UTF-8. */
const WIDEST_UNIT = 3

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length
}

/** A `max_chars` with which a text in any script is within `maxBytes` too. */
export function charsWithin(maxChars: number, maxBytes = Infinity): number {
  return Math.min(maxChars, Math.floor(maxBytes / WIDEST_UNIT))
}
