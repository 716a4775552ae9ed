/** One edit of a text. */
export interface TextEdit {
  readonly before: string
  readonly after: string
}

/**
 * Whether going from the current text to the next undoes some of an earlier edit: a line that it
 * wrote goes, or one that it removed comes back. A writer who built on the edit does neither.
 */
export function undoes(next: TextEdit, earlier: TextEdit): boolean {
  if (next.before === earlier.after && next.after === earlier.before) return true

  const [current, wanted] = [linesOf(next.before), linesOf(next.after)]
  const [before, after] = [linesOf(earlier.before), linesOf(earlier.after)]
  const isDropped = (line: string) => !before.has(line) && current.has(line) && !wanted.has(line)
  const isBack = (line: string) => !after.has(line) && !current.has(line) && wanted.has(line)
  return [...after].some(isDropped) || [...before].some(isBack)
}

function linesOf(text: string): Set<string> {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim())
  return new Set(lines.filter((line) => line !== ''))
}
