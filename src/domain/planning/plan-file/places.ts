import { type Block, PleachError } from '../../../ports/index.js'
import { present } from '../../core/index.js'
import { flatten } from '../edit/seeds.js'
import { annotatedLine, type Annotation } from '../import/annotation.js'
import type { Source } from '../import/outline.js'
import type { ReadDocument } from '../import/read-plan.js'
import { blanked, isRule, leadOf, type Line, newLine, splitLines, widthOf } from './lines.js'

// Where each item's bytes lie. The parser gives lines, and cleaning a document changes no line's
// number, so every line of the original belongs to one item or to the gap before one.

const LIST_MARK = /^([ \t]*)([-+*]|\d{1,9}[.)])([ \t]+|$)/
const ATX_MARK = /^[ \t]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?#{1,6}(?:[ \t]+|$)/
/** With more spaces after its mark, an item opens with code. */
const WIDEST_SPACE = 4

/** How an item is set in the document. */
export interface Shape {
  /** A loose item has a box, and no list mark that Markdown knows. A block is a note. */
  readonly form: Source['form'] | 'loose'
  /** Of a heading. */
  readonly level: number
  /** The indent of its first line. */
  readonly lead: string
  /** A list item's bullet or number, with the spaces after it. */
  readonly marker: string
  /** The indent of its other lines, and of its children. */
  readonly pad: string
}

export const TOP: Shape = { form: 'heading', level: 0, lead: '', marker: '', pad: '' }

export interface Place extends Shape {
  /** The index of its first line. */
  readonly start: number
  /** The sibling before it. */
  readonly previous: Place | undefined
  /** Blank lines, rules and link definitions between the item before and this one. */
  readonly gap: readonly Line[]
  readonly lines: readonly Line[]
  /** What the parser read on each of those lines. */
  readonly said: readonly (string | undefined)[]
  /** Where its box, title and annotation are: the index in `lines`, and the columns. */
  readonly head: { readonly at: number; readonly from: number; readonly to: number }
  /** The index in `lines` of its annotation, if that was wrapped onto a later line. */
  readonly wrappedAt: number | undefined
  readonly underline: Line | undefined
  /** Its first child starts on the line of its mark, as in `- - a`. Each has its part of that line. */
  readonly sharesLine: boolean
  /** Of a note that is a block. */
  readonly kind: Block['kind'] | undefined
  readonly hasBox: boolean
  readonly annotation: Annotation
}

export interface Places {
  readonly places: readonly Place[]
  /** What follows the last item. */
  readonly tail: readonly Line[]
}

export function findPlaces(text: string, { outline, cleaned }: ReadDocument): Places {
  const finder = new PlaceFinder(splitLines(text), cleaned.split('\n'))
  const latestAt: Place[] = []
  const places = flatten(outline.seeds).map(({ seed, depth }) => {
    const source = present(outline.sources.get(seed), 'source of a seed')
    const place = finder.next(source, latestAt[depth - 1] ?? TOP, {
      previous: latestAt[depth],
      hasBox: outline.boxes.has(seed),
      annotation: outline.annotations.get(seed) ?? {},
    })
    latestAt.splice(depth, Infinity)
    latestAt[depth] = place
    return place
  })
  return { places, tail: finder.rest() }
}

class PlaceFinder {
  /** The first line that no item has taken. */
  private cursor = 0

  constructor(
    private readonly lines: Line[],
    private readonly cleaned: string[],
  ) {}

  next(
    source: Source,
    parent: Shape,
    read: Pick<Place, 'previous' | 'hasBox' | 'annotation'>,
  ): Place {
    const { title, body } = source
    const first = title ?? body[0]
    const marked = source.form === 'item' ? this.markedLine(title) : undefined
    const start = marked ?? (first ? lineOf(first) : this.cursor)
    const shape = this.shapeAt(start, source, marked !== undefined, parent)

    const said: (string | undefined)[] = [undefined]
    for (const block of title ? [title, ...body] : body)
      for (const [at, text] of linesOf(block).entries()) said[lineOf(block) + at - start] = text
    const isUnderlined = title?.kind === 'heading' && !ATX_MARK.test(this.cleanAt(lineOf(title)))
    const under = isUnderlined ? lineOf(title) + linesOf(title).length : undefined
    const end = Math.max(start + said.length, (under ?? 0) + 1)

    const opening = shape.lead.length + shape.marker.length
    const sharesLine = !first && this.cleanAt(start).slice(opening).trim() !== ''
    const head = title
      ? this.headOf(title, start)
      : { at: 0, from: first ? 0 : opening, to: first ? 0 : opening }
    const gap = this.lines.slice(this.cursor, start)
    const lines = sharesLine ? [this.takeMark(start, opening)] : this.lines.slice(start, end)
    this.cursor = sharesLine ? start : end

    const underline = under === undefined ? undefined : this.lines[under]
    const kind = source.form === 'block' ? first?.kind : undefined
    const below = title ? annotatedLine(linesOf(title)) : 0
    const wrappedAt = below > 0 ? head.at + below : undefined
    return {
      start,
      gap,
      lines,
      said,
      head,
      wrappedAt,
      underline,
      sharesLine,
      kind,
      ...shape,
      ...read,
    }
  }

  rest(): Line[] {
    return this.lines.slice(this.cursor)
  }

  /** The line of an item's mark, which the parser does not tell. A loose item has none. */
  private markedLine(title: Block | undefined): number | undefined {
    const last = title ? lineOf(title) : this.lines.length - 1
    for (let at = this.cursor; at <= last; at++) {
      const line = this.cleanAt(at)
      if (LIST_MARK.test(line) && !isRule(line)) return at
    }
    return undefined
  }

  private shapeAt(start: number, { form, title }: Source, isMarked: boolean, parent: Shape): Shape {
    const line = this.cleanAt(start)
    const lead = leadOf(line)
    const isTooDeep = widthOf(lead) >= widthOf(parent.pad) + WIDEST_SPACE && parent.form !== 'loose'
    if (!isMarked || isTooDeep) {
      const level = title?.kind === 'heading' ? title.level : 0
      return { form: form === 'item' ? 'loose' : form, level, lead, marker: '', pad: parent.pad }
    }

    const [whole = '', , mark = '', spaces = ''] = LIST_MARK.exec(line) ?? []
    const isNarrow = widthOf(whole) - widthOf(lead + mark) <= WIDEST_SPACE && whole !== line
    const marker = mark + (isNarrow ? spaces : spaces.slice(0, 1))
    return { form, level: 0, lead, marker, pad: blanked(lead + mark + (isNarrow ? spaces : ' ')) }
  }

  /** Composing accents changes the length of a title, but not of what stands around it. */
  private headOf(title: Block, start: number): Place['head'] {
    const at = lineOf(title)
    const line = this.cleanAt(at).replaceAll('\0', '\ufffd')
    const text = linesOf(title)[0]?.trimEnd() ?? ''
    const mark = title.kind === 'heading' ? ATX_MARK.exec(line) : undefined
    const from = Math.max(0, mark ? line.indexOf(text, mark[0].length) : line.lastIndexOf(text))
    const after = line.length - from - text.length
    return { at: at - start, from, to: (this.lines[at]?.text.length ?? 0) - after }
  }

  private takeMark(at: number, length: number): Line {
    const line = this.lines[at] ?? newLine('')
    const without = (text: string) => blanked(text.slice(0, length)) + text.slice(length)
    this.lines[at] = { ...line, text: without(line.text) }
    this.cleaned[at] = without(this.cleanAt(at))
    return newLine(line.text.slice(0, length))
  }

  private cleanAt(at: number): string {
    return this.cleaned[at] ?? ''
  }
}

function lineOf({ line }: Block): number {
  if (line !== undefined) return line - 1
  throw new PleachError(
    'invalid',
    'A file cannot be synced with this Markdown adapter, since its blocks have no `line`. Give them one, or use the built-in adapter.',
  )
}

function linesOf(block: Block): string[] {
  if (block.kind === 'heading') return block.text.split('\n')
  return 'source' in block ? block.source.split('\n') : []
}
