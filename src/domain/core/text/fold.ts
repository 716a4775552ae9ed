const NOT_ASCII = /[^\0-\x7f]/

/** Up to this length, no text is slow to normalise. */
const SHORT = 2000
const GRAPHEME_JOINER = '\u034f'

/** The form in which text is compared when letter case and Unicode normal form do not count. */
export function foldText(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase()

  // Going through upper case joins ß with ss. Final sigma depends on its place in a word, which
  // would make a prefix differ from the word that it starts.
  const lower = breakMarkRuns(text).normalize('NFD').toLowerCase().toUpperCase().toLowerCase()
  return lower.replaceAll('ς', 'σ').normalize('NFC')
}

/** Normalising sorts each run of combining marks in quadratic time, and a joiner ends a run. */
function breakMarkRuns(text: string): string {
  return text.length <= SHORT ? text : text.replace(/\p{M}{100}(?=\p{M})/gu, `$&${GRAPHEME_JOINER}`)
}

/** Tells whether a text holds every word, as a store's search does. */
export function holdsWords(words: readonly string[]): (text: string) => boolean {
  const folded = words.map(foldText)
  return (text) => {
    const whole = foldText(text)
    return folded.every((word) => whole.includes(word))
  }
}

export function splitWords(query: string): string[] {
  return query.split(/\s+/).filter((word) => word !== '')
}
