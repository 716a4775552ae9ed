import type { StateBlock } from 'markdown-it'

/** How many lines without a `>` may continue one quote. Later ones start a block of their own. */
const LAZY_LINES = 20

export function isQuoteLine(state: StateBlock, line: number): boolean {
  const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0)
  return state.src[start] === '>' && (state.sCount[line] ?? 0) >= state.blkIndent
}

/** Takes a quote that stands straight under an HTML comment, without reading what is in it. */
export function sealedQuote(state: StateBlock, start: number, end: number): boolean {
  const above = start === 0 ? '' : state.getLines(start - 1, start, 0, false)
  if (!above.trimEnd().endsWith('-->')) return false

  state.line = start
  while (state.line < end && isQuoteLine(state, state.line)) state.line++
  state.push('blockquote_open', 'blockquote', 0)
  return true
}

/**
 * The line before which a quote has to end. markdown-it looks ahead over every line that might
 * continue one, which takes quadratic time where many quotes turn out to end early.
 */
export function quoteHorizon(state: StateBlock, start: number, end: number): number {
  let lazy = 0
  for (let line = start; line < end; line++) {
    if (state.isEmpty(line)) return line + 1
    if (!isQuoteLine(state, line) && ++lazy > LAZY_LINES) return line
  }
  return end
}
