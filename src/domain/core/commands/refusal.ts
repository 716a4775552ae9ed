import { PleachError } from '../../../ports/index.js'
import { longestFit } from '../text/clip.js'
import { toJson } from '../text/json.js'

/** The refusal with as much left out as it takes to stay within a caller's budget. */
export function fitRefusal(refusal: PleachError, maxChars: number): PleachError {
  // One character is left for the line break with which a terminal ends an answer.
  const fits = (candidate: PleachError) => toJson(candidate).length < maxChars
  if (fits(refusal)) return refusal

  const { code, min_chars, cause } = refusal
  const bare = (message: string) => new PleachError(code, message, { min_chars, cause })
  if (fits(bare(refusal.error))) return bare(refusal.error)
  return bare(`${longestFit(refusal.error, (start) => fits(bare(`${start}…`)))}…`)
}

export function damagedCursor(): PleachError {
  return new PleachError(
    'invalid',
    'The cursor is damaged. Pass next_cursor exactly as given, or leave it out to start again.',
  )
}
