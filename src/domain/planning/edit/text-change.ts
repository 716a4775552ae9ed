import { codePointStart, counted, LIMITS, quoted, toJson } from '../../core/index.js'
import { titleOf } from '../../tree/index.js'

/** Characters of each text that are shown, and how many of them come before the difference. */
const EXCERPT = 70
const LEAD = 20

/** A new text in one line: its whole title, and how much more there is. */
export function newText(description: string): string {
  const title = titleOf(description)
  const more = description.trim().length - title.length
  const rest = more > 0 ? ` (and ${counted(more, 'more character')})` : ''
  return quoted(title, LIMITS.name.max) + rest
}

/** A change of text in one line, which shows both texts where they first differ. */
export function textChange(before: string, after: string): string {
  if (before === after) return 'keep its text'

  let same = 0
  while (before[same] === after[same]) same++
  const start = codePointStart(before, Math.max(0, same - LEAD))
  const end = start + EXCERPT
  const excerpt = (text: string) => {
    const shown = text.slice(start, codePointStart(text, end))
    return toJson(`${start > 0 ? '…' : ''}${shown}${text.length > end ? '…' : ''}`)
  }

  const shown = `change its text from ${excerpt(before)} to ${excerpt(after)}`
  const unseen = Math.max(before.length, after.length) - end
  let sameAtEnd = 0
  while (sameAtEnd < unseen && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++
  return sameAtEnd < unseen ? `${shown} (and more further on)` : shown
}
