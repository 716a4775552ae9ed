import type { MarkdownDocument } from '../../../ports/index.js'
import { groupBy } from '../../core/index.js'
import { looksAnnotated } from '../import/annotation.js'
import { takeBox } from '../import/boxes.js'
import { inQuote, isPlain, isVisible, type Layout } from '../import/verbatim.js'
import { BLANK_LINE, isBlank, type Line, newLine, reindented } from './lines.js'
import type { Place } from './places.js'

// A text is first written as people would write it. If that is read back wrong, it is quoted.

const DEFINITION = /^\[[^[\]]+\]: \S/

/** What stands before a title on its line. */
export interface Setting {
  readonly hasBox: boolean
  readonly isHeading: boolean
}

/** After a box or a `#`, a title may look like the start of a block, as `1. Set up` does. */
export function canBeTitle(title: string, { hasBox, isHeading }: Setting): boolean {
  if (!/^\S.*$/.test(title) || !isVisible(title) || looksAnnotated(title)) return false
  return (
    hasBox || (isHeading ? !takeBox(title) : isPlain(title.trimEnd().replace(/(?!^)<!--/g, '')))
  )
}

/** `known` are the lines that the item has now, which are fit to stand there. */
export function layoutOf(
  text: string,
  document: MarkdownDocument,
  setting: Setting & {
    readonly mustQuote: boolean
    readonly known: ReadonlySet<string | undefined>
  },
): Layout {
  const [title = '', ...below] = withoutDefinitions(text, document).split('\n')
  const isTitle = canBeTitle(title, setting)
  const isNewDefinition = (line: string) =>
    DEFINITION.test(line) && document.definitionsUsedBy(line).length === 0
  const fits = (line: string) =>
    setting.known.has(line) || isPlain(line.trim()) || isNewDefinition(line)
  const isParagraphs = below.every((line, at) =>
    line === '' ? Boolean(below[at + 1]) : fits(line),
  )
  const isCut = setting.isHeading && Boolean(below[0])
  return isTitle && isParagraphs && !isCut && !setting.mustQuote
    ? { title, below, quoted: false }
    : inQuote(text, isTitle && title.trimEnd() === title && !title.endsWith('#'))
}

/** The text without the link definitions that reading adds to it from elsewhere in the file. */
export function withoutDefinitions(text: string, document: MarkdownDocument): string {
  return document
    .definitionsUsedBy(text)
    .reduceRight(
      (rest, definition) =>
        rest.endsWith(`\n\n${definition}`) ? rest.slice(0, -definition.length - 2) : rest,
      text,
    )
}

/** The lines for these texts. One that the item had keeps its bytes, and the blank lines above it. */
export function linesFor(texts: readonly string[], pad: string, place: Place | undefined): Line[] {
  const fresh = (text: string) => (text === '' ? BLANK_LINE : newLine(pad + text))
  if (!place) return texts.map(fresh)

  const first = place.form === 'block' ? 0 : place.head.at + 1
  const indexes = [...place.lines.keys()].slice(first).reverse()
  const unused = groupBy(indexes, (at) => place.said[at])
  const found = texts.map((text) => unused.get(text)?.pop())

  return texts.flatMap((text, at) => {
    const own = found[at]
    const next = found[at + 1]
    const kept =
      own !== undefined
        ? place.lines.slice(own, own + 1)
        : text === '' && next !== undefined && place.form !== 'block'
          ? blanksAbove(place, next)
          : []
    return kept.length > 0 ? kept.map((line) => reindented(line, place.pad, pad)) : fresh(text)
  })
}

function blanksAbove({ lines }: Place, end: number): Line[] {
  let start = end
  while (start > 0 && isBlank(lines[start - 1] ?? BLANK_LINE)) start--
  return lines.slice(start, end)
}
