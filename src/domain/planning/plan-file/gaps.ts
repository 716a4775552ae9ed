import { BLANK_LINE, isBlank, isRule, type Line, newLine, reindented } from './lines.js'
import { type Place, type Shape, TOP } from './places.js'
import type { SourceFile } from './source-file.js'
import type { Entry } from './target.js'

/** An entry as it is being set. */
export interface Setting {
  readonly entry: Entry
  readonly shape: Shape
  readonly isRelaid: boolean
}

/** The lines between items. Rules and link definitions stay where they were; blank lines follow the style. */
export class Gaps {
  /** Rules and definitions whose item has left, by the entry that now follows them. */
  private readonly left = new Map<Entry | undefined, Line[]>()
  private spacings?: Map<number | undefined, readonly Line[]>

  constructor(
    private readonly file: SourceFile,
    entries: readonly Entry[],
    private readonly shapes: ReadonlyMap<Entry, Shape>,
  ) {
    const kept = new Map(entries.map((entry) => [entry.old?.index, entry]))
    let waiting: Line[] = []
    for (const [index, { gap }] of file.places.entries()) {
      const entry = kept.get(index)
      if (!entry || entry.isPlaced) {
        if (index > 0 && !gap.every(isBlank)) for (const line of gap) waiting.push(line)
      } else if (waiting.length > 0 && !hasMoved(entry)) {
        this.left.set(entry, waiting)
        waiting = []
      }
    }
    this.left.set(undefined, waiting)
  }

  /** `sibling` is the entry before it under the same parent, and `above` the one written last. */
  before(own: Setting, above: Setting | undefined, sibling: Entry | undefined): readonly Line[] {
    const { entry, shape } = own
    const left = this.left.get(entry) ?? []
    const content = this.contentAbove(entry)
    if (!above) return [...(this.file.places[0]?.gap ?? this.file.tail), ...apart(left), ...content]

    const isAsBefore = entry.old && above.entry.old?.index === entry.old.index - 1
    const isSameForm = (one: Setting) => one.shape.form === one.entry.old?.place.form
    if (
      isAsBefore &&
      !entry.isPlaced &&
      left.length === 0 &&
      isSameForm(own) &&
      isSameForm(above)
    ) {
      const gap = content.length > 0 ? content : entry.old.place.gap
      // A loose item that goes on from a paragraph may be indented like code.
      const goesOn = shape.form === 'loose' && above.shape.form === 'block'
      const isAtRisk = (above.isRelaid && !goesOn) || (own.isRelaid && shape.form === 'block')
      const isTight = gap.length === 0 || !isBlank(gap[0] ?? BLANK_LINE)
      return isAtRisk && isTight && (gap.length > 0 || needsBlank(own, above))
        ? [BLANK_LINE, ...gap]
        : gap
    }

    const fixed = [...apart(left), ...apart(content)]
    const wouldBeBody =
      shape.form === 'block' &&
      entry.old?.place.kind === 'paragraph' &&
      above.entry === entry.parent
    if (wouldBeBody && !fixed.some(({ text }) => isRule(text)))
      fixed.push(...apart([newLine(`${shape.pad}---`)]))
    if (fixed.length > 0) return fixed

    const blanks = this.usualBlanks(own, above, sibling)
    return blanks.length === 0 && needsBlank(own, above) ? [BLANK_LINE] : blanks
  }

  after(): readonly Line[] {
    const { tail, places } = this.file
    const left = this.left.get(undefined) ?? []
    if (places.length === 0) return []

    const kept = left.slice(0, left.findLastIndex((line) => !isBlank(line)) + 1)
    return [...(kept[0] && !isBlank(kept[0]) ? [BLANK_LINE] : []), ...kept, ...tail]
  }

  /** Its own gap, if that holds more than blank lines and goes with it. */
  private contentAbove({ old, isPlaced, parent }: Entry): readonly Line[] {
    if (!old || isPlaced || old.index === 0 || old.place.gap.every(isBlank)) return []

    const [from, to] = [parent?.old?.place ?? TOP, (parent && this.shapes.get(parent)) ?? TOP]
    return old.place.gap.map((line) => reindented(line, from.pad, to.pad))
  }

  private usualBlanks(
    { entry, shape }: Setting,
    above: Setting,
    sibling: Entry | undefined,
  ): readonly Line[] {
    const { items, places } = this.file
    const blanksOf = (place: Place | undefined) =>
      place?.gap.every(isBlank) ? place.gap : undefined
    const own = entry.old?.index && !entry.isPlaced ? blanksOf(entry.old.place) : undefined
    if (shape.form !== 'item') return own ?? [BLANK_LINE]

    if (!sibling) {
      const parent = above.entry.old?.index ?? NaN
      const hadList = items[parent + 1]?.parent === parent && places[parent + 1]?.form === 'item'
      const usual = above.shape.form === 'heading' ? [BLANK_LINE] : []
      return (hadList && !above.isRelaid ? blanksOf(places[parent + 1]) : undefined) ?? usual
    }
    if (this.shapes.get(sibling)?.form === 'block') return own ?? [BLANK_LINE]
    return (followsItem(entry) ? own : undefined) ?? this.blanksAmong(entry.parent)
  }

  /** What stood between the last two list items under this parent. */
  private blanksAmong(parent: Entry | undefined): readonly Line[] {
    const { items, places } = this.file
    this.spacings ??= new Map(
      places.flatMap(({ form, previous, gap }, index) =>
        form === 'item' && previous?.form === form && gap.every(isBlank)
          ? [[items[index]?.parent, gap]]
          : [],
      ),
    )
    return this.spacings.get(parent && (parent.old?.index ?? -1)) ?? []
  }
}

function followsItem({ old }: Entry): boolean {
  const form = old?.place.previous?.form
  return form === 'item' || form === 'loose'
}

function hasMoved(entry: Entry | undefined): boolean {
  return entry !== undefined && (entry.isPlaced || hasMoved(entry.parent))
}

/** With a blank line on each side, unless there is nothing. */
function apart(lines: readonly Line[]): Line[] {
  const [first, last] = [lines[0], lines.at(-1)]
  if (!first || !last) return []
  return [...(isBlank(first) ? [] : [BLANK_LINE]), ...lines, ...(isBlank(last) ? [] : [BLANK_LINE])]
}

/** Whether it would otherwise be read as more of the lines above. */
function needsBlank({ entry, shape }: Setting, above: Setting): boolean {
  if (shape.form === 'loose')
    return above.shape.form !== 'loose' || above.entry.parent !== entry.parent
  if (shape.form !== 'item' || above.shape.form === 'block') return true

  // Only a bullet or the number 1, with text after it, can interrupt a paragraph.
  const place = entry.old?.place
  const isEmpty = place?.form === 'item' && (place.head.at > 0 || place.head.from === place.head.to)
  const opensList = above.entry === entry.parent || above.shape.form === 'loose'
  return opensList && (isEmpty || /^(?!1\D)\d/.test(shape.marker))
}
