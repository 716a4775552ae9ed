import { patternOnUse } from '../../core/index.js'
import type { Seed } from '../edit/seeds.js'

// The checkboxes that people, editors and agents write.

/** One character between brackets. A letter or a digit makes a label, such as `[P]` or `[1]`. */
const BRACKETS = String.raw`[[［][^\S\n]{0,3}(?:([xX]|[^\s\p{L}\p{N}[\]\\])\ufe0f?[^\S\n]{0,3})?[\]］](?!\()`
const BOX = String.raw`(?:${BRACKETS}|([☐☑☒])\ufe0f?)`
/** Emphasis may open before the box. Kiro's star for an optional task follows it. */
const openingBox = patternOnUse(String.raw`^(\*\*|__|~~)?${BOX}(\\?\*(?=\s|$))?\s*`, 'u')

const TICKS = new Set('xX✓✔✅☑☒')
const UNDER_WAY = new Set('-/')
const DEFERRED = '~'

const looksLikeBox = patternOnUse(
  [
    String.raw`^[\s>#*+•–—\-\d.)]{0,200}(?:${BOX}(?![,;)}\]]|\s*$)|\\\[[ xX]\\?\]|\[[a-zA-OQ-Z]\] |[⬜□◻🔲])`,
    String.raw`\|\s{0,200}${BOX}\s{0,200}(?:\||$)`,
    String.raw`(?<![^\s|(*])(?:\[[ xX~/-]\](?![^\s|*.,])|[☐☑☒])`,
    String.raw`<input [^<>]{0,200}checkbox`,
  ].join('|'),
  'u',
)

export interface Box {
  /** The text without its box. */
  readonly title: string
  readonly fields: Seed['fields']
}

export function takeBox(text: string): Box | undefined {
  const match = openingBox().exec(text)
  if (!match) return undefined

  const [whole, emphasis = '', inBrackets, symbol, star] = match
  const mark = inBrackets ?? symbol ?? ''
  const tags = [...(star ? ['optional'] : []), ...(UNDER_WAY.has(mark) ? ['in-progress'] : [])]
  const rest = text.slice(whole.length)
  const isEmphasisOnBox = emphasis !== '' && rest.startsWith(emphasis)
  return {
    title: isEmphasisOnBox ? rest.slice(emphasis.length) : emphasis + rest,
    fields: {
      own_progress: TICKS.has(mark) ? 1 : 0,
      ...(tags.length > 0 && { tags }),
      ...(mark === DEFERRED && { hold: `marked [${DEFERRED}] in the plan` }),
    },
  }
}

/** The text, which opens with a box, with that box ticked or empty. One character changes. */
export function withTick(text: string, isTicked: boolean): string {
  const [whole = '', , inBrackets, symbol] = openingBox().exec(text) ?? []
  const rest = text.slice(whole.length)
  if (symbol) return whole.replace(symbol, isTicked ? '☑' : '☐') + rest

  const sign = inBrackets ? /(?<=[[［]\s*)\S\ufe0f?/u : /(?<=[[［])\s?/u
  const changed = whole.replace(sign, isTicked ? 'x' : ' ')
  return changed.replace(/(?<=[[［])\s{4,}/u, ' ') + rest
}

/** The text, which opens with a box, without the star that makes it optional. */
export function withoutStar(text: string): string {
  const [whole = '', , , , star] = openingBox().exec(text) ?? []
  return star ? whole.replace(/\\?\*(?=\s*$)/, '') + text.slice(whole.length) : text
}

/** Another title after the text's box, if it has one. */
export function withTitle(text: string, title: string): string {
  const [whole, emphasis = ''] = openingBox().exec(text) ?? []
  if (whole === undefined) return title

  const spaced = (box: string, rest: string) =>
    rest === '' ? box.trimEnd() : box + (/\s$/.test(box) ? '' : ' ') + rest
  if (text.startsWith(emphasis, whole.length)) return spaced(whole + emphasis, title)
  return title.startsWith(emphasis)
    ? spaced(whole, title.slice(emphasis.length))
    : spaced(whole.slice(emphasis.length), title)
}

/** The lines of a text that hold something like a box, each with its distance from the first. */
export function boxLikeLines(text: string): { offset: number; text: string }[] {
  if (!/[[［☐☑☒⬜□◻🔲<]/u.test(text)) return []
  return text
    .split('\n')
    .flatMap((line, offset) =>
      looksLikeBox().test(withoutCodeSpans(line)) ? [{ offset, text: line.trim() }] : [],
    )
}

export function withoutCodeSpans(text: string): string {
  return text.replace(/`[^`\n]*`/g, '``')
}
