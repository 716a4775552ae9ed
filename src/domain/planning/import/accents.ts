import { overLimit } from '../../core/index.js'

/** Composing sorts each run of marks, in quadratic time. No script needs a long one. */
const MARK_LIMIT = { max: 100, of: 'combining marks in a row' }
const TOO_MANY_MARKS = new RegExp(`(?<!\\p{M})\\p{M}{${MARK_LIMIT.max + 1}}`, 'u')

export function composeAccents(text: string): string {
  if (TOO_MANY_MARKS.test(text)) throw overLimit(MARK_LIMIT, 'A letter in this document')
  return text.normalize('NFC')
}

/** Whether `composeAccents` gives the text back as it is. */
export function isComposed(text: string): boolean {
  return !TOO_MANY_MARKS.test(text) && text.normalize('NFC') === text
}
