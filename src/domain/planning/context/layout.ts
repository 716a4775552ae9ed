import {
  budgetTooSmall,
  clipPoint,
  codePointStart,
  formatNumber,
  longestFit,
  prefixLines,
} from '../../core/index.js'

// Every line of somebody's text starts with `> `, and no line of ours does. So no text can pass for
// a heading or a `More:` line, nor for the instructions that a prompt puts after it.

export interface Section {
  /** Our own lines, which are never cut. */
  readonly heading: string
  readonly quote?: Quote
  /** The part of the budget that it gets before any later section gets a place. */
  readonly share?: number
}

export interface Quote {
  readonly text: string
  /** What matters most, where only some fits. */
  readonly keep: 'start' | 'end'
  /** The `More:` line that leads to all of it. */
  readonly more: string
  /** `text` itself is not all that there is, for this reason. */
  readonly lacks?: string
}

const BREAK = '\n\n'

/** A section that could show less than this of its text waits for the next page. */
const WORTH_SHOWING = 200

/**
 * As many of the sections as the budget holds, in their order. Short texts come whole, and long
 * ones share the rest. `ending` gives what closes a page of so many sections, if anything.
 */
export function layOut(
  sections: readonly Section[],
  budget: number,
  ending: (shown: number) => string | undefined,
): string {
  const roomFor = (count: number) => {
    const end = ending(count)
    return budget - BREAK.length * (count - 1) - (end ? BREAK.length + end.length : 0)
  }
  const wholes = sections.map(whole)
  const wanted = wholes.map((text) => text.length)
  const bare = sections.map((section, at) => Math.min(wanted[at] ?? 0, cut(section, '').length))
  const least = sections.map(({ share = 0 }, at) => {
    const fair = Math.max((bare[at] ?? 0) + WORTH_SHOWING, Math.floor(share * budget))
    return Math.min(wanted[at] ?? 0, fair)
  })

  let count = sections.length
  while (count > 1 && sum(least.slice(0, count)) > roomFor(count)) count--

  const room = roomFor(count)
  if (count === 1 && room < sum(bare.slice(0, 1)))
    throw budgetTooSmall(budget - room + sum(bare.slice(0, 1)))

  const rooms = count === 1 ? [room] : shareOut(room, least.slice(0, count), wanted)
  const shown = sections.slice(0, count).map((section, at) => {
    const [text = '', own = 0] = [wholes[at], rooms[at]]
    return text.length <= own ? text : cutTo(section, own)
  })
  return [...shown, ending(count)].filter(Boolean).join(BREAK)
}

/** Each gets its least, and then an equal part of what is spare, up to what it wants. */
function shareOut(room: number, least: readonly number[], wanted: readonly number[]): number[] {
  const claims = least
    .map((given, at) => ({ at, given, lacking: (wanted[at] ?? 0) - given }))
    .sort((a, b) => a.lacking - b.lacking)

  let spare = room - sum(least)
  for (const [served, claim] of claims.entries()) {
    const extra = Math.min(claim.lacking, Math.floor(spare / (claims.length - served)))
    claim.given += extra
    spare -= extra
  }
  return claims.sort((a, b) => a.at - b.at).map(({ given }) => given)
}

function whole({ heading, quote }: Section): string {
  if (!quote) return heading
  const rest = quote.lacks ? [quote.lacks, quote.more] : []
  return [heading, ...quoteLines(quote.text), ...rest].join('\n')
}

function cutTo(section: Section, room: number): string {
  const { text = '', keep } = section.quote ?? {}
  const partOf = (length: number) =>
    keep === 'end' ? endOf(text, length) : text.slice(0, clipPoint(text, length))
  const most = Math.min(room, text.length - 1)
  const fitting = longestFit(' '.repeat(Math.max(0, most)), ({ length }) => {
    return cut(section, partOf(length)).length <= room
  })
  return cut(section, partOf(fitting.length))
}

function cut(section: Section, part: string): string {
  const { heading, quote } = section
  if (!quote || quote.text === '') return whole(section)

  const left = formatNumber(quote.text.length - part.length)
  const side = quote.keep === 'end' ? 'first' : 'last'
  const marked = part === '' ? '' : quote.keep === 'end' ? `…${part}` : `${part}…`
  const notice = `The ${side} ${left} characters are left out.`
  return [heading, ...quoteLines(marked), notice, quote.more].join('\n')
}

function endOf(text: string, length: number): string {
  const start = text.length - length
  return text.slice(codePointStart(text, start) === start ? start : start + 1)
}

function quoteLines(text: string): string[] {
  return text === '' ? [] : [prefixLines(text, '> ')]
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, one) => total + one, 0)
}
