import type { MarkdownDocument } from '../../../ports/index.js'
import { titleOf } from '../../tree/index.js'
import { type Annotation, changeAnnotation, splitAnnotation } from '../import/annotation.js'
import { takeBox, withTitle } from '../import/boxes.js'
import { linkLabel } from '../import/verbatim.js'
import { canBeTitle, layoutOf, linesFor, type Setting, withoutDefinitions } from './body.js'
import { marksOf } from './head.js'
import { isBlank, type Line, newLine, reindented } from './lines.js'
import type { Place, Shape } from './places.js'
import type { ItemValues } from './plan-file.js'
import { type Entry, MOST_CARE } from './target.js'

export interface ItemLines {
  readonly lines: readonly Line[]
  /** What they will be read as. */
  readonly values: ItemValues
  /** It is new, or has another form or another body, so its neighbours may need a blank line. */
  readonly isRelaid: boolean
}

export interface ItemJob {
  readonly entry: Entry
  readonly shape: Shape
  readonly references: Annotation | undefined
  /** It gets a box if it has none. */
  readonly takesBox: boolean
  readonly document: MarkdownDocument
}

/** What is to be written of a text. Whatever is left out stays as it is. */
interface TextEdit {
  readonly title?: string
  readonly below?: readonly string[]
  readonly quoted?: boolean
}

export function itemLines(job: ItemJob): ItemLines {
  const { entry, shape, references, takesBox } = job
  const place = entry.old?.place
  if (place && shape === place && !isTouched(job))
    return { lines: place.lines, values: entry.values, isRelaid: false }
  if (shape.form === 'block') return blockLines(job)

  const frame = place && keepsFrame(entry, place, shape) ? place : undefined
  const { title: oldBoxed, comment } = splitAnnotation(place ? headOf(place) : '')
  const hasBox = place?.hasBox ?? false
  const oldTitle = ((hasBox ? takeBox(oldBoxed)?.title : undefined) ?? oldBoxed).trimStart()
  const setting = { hasBox: hasBox || takesBox, isHeading: shape.form === 'heading' }
  const edit = textEdit(job, frame, oldTitle, setting)

  const title = edit.title ?? oldTitle
  const isRetitled = title.trimEnd() !== oldTitle.normalize() && title !== oldTitle
  const retitled = hasBox ? withTitle(oldBoxed, title.trimEnd()) : title.trimEnd()
  const { boxed, keys, values } = marksOf(entry, isRetitled ? retitled : oldBoxed, takesBox)
  const quoting = edit.below && { quoted: edit.quoted || undefined }
  const wrapped = place && wrappedComment(place)
  const annotation = changeAnnotation(wrapped ?? comment, { ...references, ...keys, ...quoting })
  const staysWrapped = wrapped !== undefined && frame !== undefined && !edit.below
  const onHead = wrapped ? annotation.replace(/^\s*(?=<)/, ' ') : annotation
  const head = (staysWrapped ? boxed : boxed + onHead).trimStart()
  const own = staysWrapped ? withComment(frame, wrapped, annotation) : (frame?.lines ?? [])

  // Spaces that end a title's line are part of the text, if its paragraph goes on.
  const spaces = title.slice(title.trimEnd().length)
  const ending = edit.below?.[0] && !edit.quoted ? spaces : undefined
  const opening = frame
    ? framed(frame, shape, head, ending)
    : [{ text: prefixOf(shape) + head + spaces, end: place?.lines[place.head.at]?.end ?? '' }]
  const rest = edit.below
    ? [...(frame?.underline ? [frame.underline] : []), ...linesFor(edit.below, shape.pad, place)]
    : frame
      ? own.slice(frame.head.at + 1).map((line) => reindented(line, frame.pad, shape.pad))
      : []
  return { lines: [...opening, ...rest], values, isRelaid: !frame || edit.below !== undefined }
}

export function isTouched({ entry, references }: Pick<ItemJob, 'entry' | 'references'>): boolean {
  return entry.isChanged || entry.saysNote || references !== undefined
}

function blockLines({ entry, shape, document }: ItemJob): ItemLines {
  const { old, values } = entry
  const isSame = old?.item.values.text === values.text
  const lines = isSame
    ? old.place.lines.map((line) => reindented(line, old.place.pad, shape.pad))
    : linesFor(withoutDefinitions(values.text, document).split('\n'), shape.pad, old?.place)
  return { lines, values, isRelaid: !isSame }
}

/** Whether what stands around its title can stay. An underline gives only two levels. */
function keepsFrame({ care }: Entry, place: Place, shape: Shape): boolean {
  return care === 0 && place.form === shape.form && (!place.underline || shape === place)
}

function wrappedComment({ lines, wrappedAt }: Place): string | undefined {
  const line = lines[wrappedAt ?? -1]
  return line && splitAnnotation(line.text.trimEnd()).comment
}

/** The item's lines, with another comment in the place of the wrapped one. */
function withComment({ lines, wrappedAt }: Place, old: string, comment: string): Line[] {
  return lines.flatMap((line, at) => {
    if (at !== wrappedAt) return line
    const changed = { ...line, text: line.text.replace(old, () => comment) }
    return isBlank(changed) ? [] : changed
  })
}

function headOf({ lines, head }: Place): string {
  return lines[head.at]?.text.slice(head.from, head.to) ?? ''
}

function textEdit(
  { entry, document }: ItemJob,
  frame: Place | undefined,
  oldTitle: string,
  setting: Setting,
): TextEdit {
  const { old, origin, values } = entry
  if (origin) {
    const isSame = frame && old?.item.origin !== undefined && old.item.origin === origin.old?.index
    return isSame ? {} : { title: linkLabel(titleOf(origin.values.text)), below: [] }
  }

  const before = old?.item.values.text
  if (frame && before === values.text) return {}

  const [title = ''] = values.text.split('\n', 1)
  const isOnlyTitle = before === oldTitle.normalize() + values.text.slice(title.length)
  if (frame && oldTitle && isOnlyTitle && canBeTitle(title, setting)) return { title }

  const known = new Set(
    old?.place.form === 'block' || old?.place.annotation.quoted ? [] : old?.place.said,
  )

  return layoutOf(values.text, document, { ...setting, known, mustQuote: entry.care === MOST_CARE })
}

function prefixOf({ form, lead, marker, level }: Shape): string {
  return form === 'heading'
    ? `${lead}${'#'.repeat(level)} `
    : lead + (marker.trimEnd() === marker ? `${marker} ` : marker)
}

/** The item's lines down to its title's, with another head in them, and moved to their new indent. */
function framed(place: Place, shape: Shape, head: string, ending: string | undefined): Line[] {
  const { at, from, to } = place.head
  return place.lines.slice(0, at + 1).map((line, index) => {
    const before = line.text.slice(0, from)
    const needsSpace = from === to && head !== '' && /\S$/.test(before)
    const text = before + (needsSpace ? ' ' : '') + head + (ending ?? line.text.slice(to))
    const edited = index === at ? { ...line, text } : line
    if (shape === place) return edited
    if (index > 0) return reindented(edited, place.pad, shape.pad)

    const rest = edited.text.slice(place.lead.length + place.marker.length)
    const opened =
      shape.form === 'heading'
        ? shape.lead + rest.replace(/^#+/, '#'.repeat(shape.level))
        : prefixOf(shape) + rest
    return { ...newLine(opened), end: line.end }
  })
}
