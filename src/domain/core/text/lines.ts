/** Everything that some reader takes for the end of a line. Python's `splitlines` takes all. */
// oxlint-disable-next-line no-control-regex -- these controls are the ones that end a line
const LINE_BREAK = /\r\n|[\n\v\f\r\x1c-\x1e\u0085\u2028\u2029]/g

export function firstLine(text: string): string {
  const end = text.search(LINE_BREAK)
  return end === -1 ? text : text.slice(0, end)
}

export function oneLine(text: string): string {
  return text.replace(LINE_BREAK, ' ')
}

/** Starts every line with the prefix, so that no line of the text can pass for one of ours. */
export function prefixLines(text: string, prefix: string): string {
  return prefix + text.replace(LINE_BREAK, (lineBreak) => lineBreak + prefix)
}
