import { clipPoint, codePointStart, foldText, longestFit } from '../../core/index.js'

const BEFORE = 60
const LENGTH = 200

/** Folding may change a text's length, so a match is looked for in windows and then placed. */
const WINDOW = 4000
const OVERLAP = 1000

/** One line of the text around its first match. */
export function snippetOf(text: string, words: readonly string[]): string {
  const start = codePointStart(text, Math.max(0, firstMatch(text, words.map(foldText)) - BEFORE))
  const end = start + clipPoint(text.slice(start, start + LENGTH + 2), LENGTH)
  const line = text
    .slice(start, end)
    .replace(/[\s\u0085]+/g, ' ')
    .trim()
  return `${start > 0 ? '…' : ''}${line}${end < text.length ? '…' : ''}`
}

function firstMatch(text: string, words: readonly string[]): number {
  for (let start = 0; start < text.length; start += WINDOW) {
    const window = text.slice(start, start + WINDOW + OVERLAP)
    const folded = foldText(window)
    const at = Math.min(...words.map((word) => folded.indexOf(word)).filter((index) => index >= 0))
    if (at === Infinity) continue
    if (folded.length === window.length) return start + at
    return start + longestFit(window, (part) => foldText(part).length <= at).length
  }
  return 0
}
