export interface Lines {
  readonly write: (text: string) => void
  readonly end: () => void
}

/** Cuts a stream of text into lines. One over `longest` is dropped, and never held in memory. */
export function lines(longest: number, onLine: (line: string) => void): Lines {
  let line = ''
  let isTooLong = false

  const end = (): void => {
    if (!isTooLong && line !== '') onLine(line.replace(/\r$/, ''))
    line = ''
    isTooLong = false
  }
  const write = (text: string): void => {
    for (const [at, part] of text.split('\n').entries()) {
      if (at > 0) end()
      isTooLong ||= line.length + part.length > longest
      line = isTooLong ? '' : line + part
    }
  }
  return { write, end }
}
