const TAB_STOP = 4

export interface Line {
  readonly text: string
  /** Empty on a last line without one, and on a new line, which takes that of the line above. */
  readonly end: string
}

export const BLANK_LINE = newLine('')

export function newLine(text: string): Line {
  return { text, end: '' }
}

/** Without the byte order mark. */
export function splitLines(text: string): Line[] {
  const parts = text.replace(/^\ufeff/, '').split(/(\r\n?|\n)/)
  const lines: Line[] = []
  for (let at = 0; at < parts.length; at += 2)
    lines.push({ text: parts[at] ?? '', end: parts[at + 1] ?? '' })
  return parts.at(-1) === '' ? lines.slice(0, -1) : lines
}

/** With the byte order mark of the original, and a final line end only if that has one. */
export function joinLines(lines: readonly Line[], original: string): string {
  const endsOpen = /[^\r\n\ufeff]/.test(original.slice(-1))
  let above = /\r\n?|\n/.exec(original)?.[0] ?? '\n'
  const texts = lines.map(({ text, end }, at) => {
    // A carriage return and the line feed of an empty line would be read as one line end.
    const wouldMerge = above === '\r' && text === '' && end === '\n' && at > 0
    above = wouldMerge ? '\r\n' : end || above
    return endsOpen && at === lines.length - 1 ? text : text + above
  })
  return (original.startsWith('\ufeff') ? '\ufeff' : '') + texts.join('')
}

export function isBlank({ text }: Line): boolean {
  return /^[ \t]*$/.test(text)
}

export function isRule(text: string): boolean {
  return /^(?:-{3,}|\*{3,}|_{3,})$/.test(text.replace(/[ \t]/g, ''))
}

export function leadOf(text: string): string {
  return /^[ \t]*/.exec(text)?.[0] ?? ''
}

/** In columns. */
export function widthOf(text: string): number {
  let width = 0
  for (const character of text) width += character === '\t' ? TAB_STOP - (width % TAB_STOP) : 1
  return width
}

/** White space of the same width. */
export function blanked(text: string): string {
  return text.replace(/[^\t]/g, ' ')
}

/** The line as it stands in a container with another indent. */
export function reindented(line: Line, from: string, to: string): Line {
  const columns = widthOf(from)
  if (columns === widthOf(to) || line.text === '') return line

  const lead = leadOf(line.text)
  let taken = 0
  while (taken < lead.length && widthOf(lead.slice(0, taken)) < columns) taken++
  const restOfTab = ' '.repeat(Math.max(0, widthOf(lead.slice(0, taken)) - columns))
  return { ...line, text: to + restOfTab + line.text.slice(taken) }
}
