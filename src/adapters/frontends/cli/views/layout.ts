import { patternOnUse } from '../../../../domain/core/index.js'

const zeroWidth = patternOnUse(String.raw`[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]`, 'u')
const doubleWidth = patternOnUse(
  String.raw`[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]`,
  'u',
)

/** A line's indent, with its bullet or number. */
const LEAD = /^ *(?:(?:[-*+]|\d{1,9}[.)]) +)?/

/** The columns that a terminal gives to a text. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length

  let width = 0
  for (const character of text) {
    if (!zeroWidth().test(character)) width += doubleWidth().test(character) ? 2 : 1
  }
  return width
}

/** One line within a width, with `…` where it was cut. */
export function fit(text: string, width: number): string {
  return widthOf(text) <= width ? text : `${(split(text, width - 1)[0] ?? '').trimEnd()}…`
}

/** A line for each pair, with the second texts under each other. */
export function columns(
  rows: readonly (readonly [string, string])[],
  paint = (text: string) => text,
): string[] {
  const width = Math.max(0, ...rows.map(([left]) => left.length))
  return rows.map(([left, right]) =>
    `${paint(left)}${' '.repeat(width - left.length + 2)}${right}`.trimEnd(),
  )
}

/** Breaks lines between words. Fenced code stays as it is, so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  let isCode = false
  return text.split('\n').flatMap((line) => {
    if (/^\s*(```|~~~)/.test(line)) isCode = !isCode
    return isCode || widthOf(line) <= width ? line : wrapLine(line, width)
  })
}

function wrapLine(text: string, width: number): string[] {
  const [lead = ''] = LEAD.exec(text) ?? []
  const hang = lead.length < width / 2 ? lead.length : 0
  const room = width - hang
  // A URL stays whole, so that it can be clicked.
  const words = text
    .slice(hang)
    .split(' ')
    .flatMap((word) => (word.includes('://') ? word : split(word, room)))

  return pack(words, room).map(
    (line, at) => (at === 0 ? text.slice(0, hang) : ' '.repeat(hang)) + line,
  )
}

function pack(words: readonly string[], width: number): string[] {
  const lines: string[][] = []
  let used = Infinity
  for (const word of words) {
    used += 1 + widthOf(word)
    if (used > width) {
      lines.push([])
      used = widthOf(word)
    }
    lines.at(-1)?.push(word)
  }
  return lines.map((line) => line.join(' '))
}

function split(text: string, width: number): string[] {
  const pieces: string[] = []
  let piece = ''
  let used = 0
  for (const character of text) {
    used += widthOf(character)
    if (used > width && piece !== '') {
      pieces.push(piece)
      piece = ''
      used = widthOf(character)
    }
    piece += character
  }
  return [...pieces, piece]
}

/** Such as `2026-03-09 14:05`, in the machine's time zone. */
export function localTime(iso: string): string {
  const time = new Date(iso)
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
  return shifted.toISOString().slice(0, 16).replace('T', ' ')
}
