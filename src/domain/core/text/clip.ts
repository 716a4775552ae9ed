/** How far back a clip goes to the start of a grapheme. Longer ones are split. */
const GRAPHEME_REACH = 64

let graphemes: Intl.Segmenter | undefined

/** The index itself, or the one before it when it lies inside a surrogate pair. */
export function codePointStart(text: string, index: number): number {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index
}

/**
 * Where to cut `text` so that at most `length` UTF-16 units remain. The cut never splits a
 * surrogate pair, and splits a grapheme only when nothing would remain otherwise.
 */
export function clipPoint(text: string, length: number): number {
  if (length >= text.length) return text.length
  if (length <= 0) return 0

  const end = codePointStart(text, length)
  if (/^[ -~]{2}$/.test(text.slice(end - 1, end + 1))) return end

  // From the very start, because in a row of flags only counting tells where one of them ends.
  graphemes ??= new Intl.Segmenter('en', { granularity: 'grapheme' })
  const start = graphemes.segment(text.slice(0, end + 2)).containing(end)?.index ?? 0
  return start > 0 && end - start < GRAPHEME_REACH ? start : end
}

/** The longest start of `text` for which `fits` holds, given that it holds for shorter ones. */
export function longestFit(text: string, fits: (start: string) => boolean): string {
  let low = 0
  let high = text.length
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (fits(text.slice(0, codePointStart(text, middle)))) low = middle
    else high = middle - 1
  }
  return text.slice(0, clipPoint(text, low))
}

/** At most `length` units, ending in an ellipsis when something was left out. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, clipPoint(text, length - 1))}…`
}
