import { canBeTitle } from './body.js'
import { differingFields } from './changes.js'
import { blanked, widthOf } from './lines.js'
import { type Shape, TOP } from './places.js'
import { type SourceFile, valuesOf } from './source-file.js'
import { type Entry, isGroup, type Target } from './target.js'

const DEEPEST_HEADING = 6
/** In a new file, groups down to this level are headings. */
const DEEPEST_NEW_HEADING = 2
/** Indented this far, an item is code. */
const CODE_INDENT = 4
const FRONT_MATTER = /^(?:---|\+\+\+)\n/
const LOOSE = { hasBox: true, isHeading: false }
const NUMBERED = /^\d+/
const OPENS_BLOCK = /^(?:```|~~~|\||>|<)/

/** The form and indent of every entry: its own where that still fits, or else its siblings'. */
export function shapesOf(
  file: SourceFile,
  { roots }: Target,
  isAnnotated: (entry: Entry) => boolean,
): Map<Entry, Shape> {
  const title = file.items.length === 0 && roots.length === 1 ? roots[0] : undefined
  const shaper = new Shaper(file, title, isAnnotated)
  shaper.shapeAll(roots, TOP, TOP)
  return shaper.shapes
}

/** Where an entry stands among its siblings. */
interface Spot {
  readonly parent: Shape
  /** The parent as it was in the file. */
  readonly oldParent: Shape
  readonly previous: Shape | undefined
  /** The last two list items before it. */
  readonly itemsAbove: readonly Shape[]
  /** The next sibling that keeps its place. */
  readonly next: Shape | undefined
  /** Every later sibling is a heading or would make a good one. */
  readonly beforeSections: boolean
  /** No list item before it has children. */
  readonly afterLeaves: boolean
}

class Shaper {
  readonly shapes = new Map<Entry, Shape>()
  private readonly bullet: string
  /** What the file indents a list within a list by. */
  private readonly step: string

  constructor(
    { places, items }: SourceFile,
    /** The only top item of a file that was empty. */
    private readonly title: Entry | undefined,
    private readonly isAnnotated: (entry: Entry) => boolean,
  ) {
    const bulleted = places.filter(({ marker }) => /^[-+*]\s/.test(marker))
    this.bullet = (bulleted.find(({ hasBox }) => hasBox) ?? bulleted[0])?.marker ?? '- '

    const parentOf = (index: number) => places[items[index]?.parent ?? -1]
    const nested = places.findIndex(
      ({ form }, at) => form === 'item' && parentOf(at)?.form === form,
    )
    this.step = places[nested]?.lead.slice(parentOf(nested)?.lead.length) ?? ''
  }

  shapeAll(siblings: readonly Entry[], parent: Shape, oldParent: Shape): void {
    const nexts: (Shape | undefined)[] = []
    let lastNonSection = -1
    for (let at = siblings.length - 1; at >= 0; at--) {
      const sibling = siblings[at]
      nexts[at] = sibling?.isPlaced ? nexts[at + 1] : sibling?.old?.place
      if (lastNonSection < 0 && sibling && !isSection(sibling)) lastNonSection = at
    }

    let previous: Shape | undefined
    let itemsAbove: Shape[] = []
    let afterLeaves = true
    for (const [at, entry] of siblings.entries()) {
      const next = nexts[at + 1]
      const beforeSections = at >= lastNonSection
      const spot = { parent, oldParent, previous, itemsAbove, next, beforeSections, afterLeaves }
      const shape = this.shapeOf(entry, spot)
      this.shapes.set(entry, shape)
      this.shapeAll(entry.children, shape, entry.old?.place ?? shape)

      previous = shape
      if (shape.form === 'item') itemsAbove = [...itemsAbove.slice(-1), shape]
      if (shape.form === 'item' && !entry.values.note) afterLeaves &&= isNewLeaf(entry)
    }
  }

  private shapeOf(entry: Entry, spot: Spot): Shape {
    const { parent, oldParent, previous } = spot
    const place = entry.old?.place
    if (previous?.form === 'heading' || this.isHeading(entry, spot)) return headingAt(entry, spot)

    const isAtHome =
      !entry.isPlaced && parent.form === oldParent.form && parent.pad === oldParent.pad
    if (place?.form === 'loose' && isAtHome && staysLoose(entry, spot)) return place
    if (this.isBlock(entry, spot))
      return place && isAtHome
        ? place
        : { ...TOP, form: 'block', lead: parent.pad, pad: parent.pad }
    if (place?.form !== 'item' || entry.isPlaced) return this.newItem(entry, spot)

    const isUndisturbed = isAtHome && previous === place.previous
    const lead = shifted(place.lead, spot)
    if (isUndisturbed || (lead === place.lead && fits(lead, spot))) return place
    return itemShape(fits(lead, spot) ? lead : (previous?.lead ?? parent.pad), place.marker)
  }

  private isHeading(entry: Entry, spot: Spot): boolean {
    const { parent, oldParent, next, beforeSections, afterLeaves } = spot
    const wasHeading = entry.old?.place.form === 'heading'
    if (parent.level >= DEEPEST_HEADING) return false
    if (wasHeading && !entry.isPlaced) return parent.form === oldParent.form
    if (parent.form !== 'heading' || (next && next.form !== 'heading')) return false
    if (entry.old) return wasHeading && beforeSections

    if (!beforeSections || !(entry === this.title ? hasOwnTitle(entry) : isSection(entry)))
      return false
    return next !== undefined || (parent.level < DEEPEST_NEW_HEADING && afterLeaves)
  }

  /** Only a bare note can be a block, and a paragraph straight under a title would be its body. */
  private isBlock(entry: Entry, { previous, parent }: Spot): boolean {
    const { old, values } = entry
    const isFrontMatter = parent === TOP && !previous && FRONT_MATTER.test(values.text)
    if (old ? old.place.form !== 'block' : !isFrontMatter && !OPENS_BLOCK.test(values.text))
      return false
    if (entry.isPlaced && old?.place.kind === 'paragraph' && !previous && parent !== TOP)
      return false

    const bare = valuesOf({ description: values.text, fields: { note: true } })
    return (
      entry.care === 0 &&
      entry.children.length === 0 &&
      !this.isAnnotated(entry) &&
      differingFields(values, bare, false).length === 0
    )
  }

  private newItem(entry: Entry, spot: Spot): Shape {
    const { parent, itemsAbove, next } = spot
    const above = itemsAbove.at(-1)
    if (above && fits(above.lead, spot)) return itemShape(above.lead, markerAfter(itemsAbove))
    if (next?.form === 'item' && fits(shifted(next.lead, spot), spot))
      return itemShape(shifted(next.lead, spot), next.marker)

    const own = entry.old?.place.marker.replace(NUMBERED, '1')
    const stepped = parent.lead + this.step
    // A heading or a note below it that is indented further would be read as a part of it.
    const leads = [
      ...(next?.lead ? [shifted(next.lead, spot)] : []),
      ...(parent.form === 'item' ? [stepped] : []),
    ]
    return itemShape(leads.find((lead) => fits(lead, spot)) ?? parent.pad, own || this.bullet)
  }
}

function isNewLeaf({ old, children }: Entry): boolean {
  return !old && children.length === 0
}

function isSection(entry: Entry): boolean {
  if (entry.old) return entry.old.place.form === 'heading'
  const isParent = entry.values.note ? entry.children.length > 0 : isGroup(entry)
  return isParent && hasOwnTitle(entry)
}

function hasOwnTitle({ values }: Entry): boolean {
  return /^[^\n]+(?:$|\n\n)/.test(values.text)
}

/** A loose line can have only what the line above it allows. */
function staysLoose({ care, children, old, values }: Entry, { previous }: Spot): boolean {
  const isAfterOld = !previous || previous === old?.place.previous || old?.place.lead === ''
  const isLine = values.text === old?.item.values.text || canBeTitle(values.text, LOOSE)
  return care === 0 && isAfterOld && isLine && !children.some(({ isPlaced }) => isPlaced)
}

/** It is deeper than its parent, and no deeper than the heading before it. */
function headingAt({ old, isPlaced }: Entry, spot: Spot): Shape {
  const { parent, oldParent, previous, next } = spot
  const deepest = previous?.form === 'heading' ? previous.level : DEEPEST_HEADING
  const stays = old?.place.form === 'heading' && !isPlaced
  const shift = parent.level - oldParent.level
  const model = previous?.form === 'heading' ? deepest : (next?.level ?? -Infinity) + shift
  const level = Math.min(
    deepest,
    Math.max(parent.level + 1, stays ? old.place.level + shift : model),
  )

  if (stays && level === old.place.level && parent.pad === old.place.pad) return old.place
  return { form: 'heading', level, lead: parent.pad, marker: '', pad: parent.pad }
}

function itemShape(lead: string, given: string): Shape {
  const marker = given.replace(/(?<=\S)$|\t/, ' ')
  return { form: 'item', level: 0, lead, marker, pad: blanked(lead + marker) }
}

/** The next number, unless the list gives every item the same. */
function markerAfter(itemsAbove: readonly Shape[]): string {
  const marker = itemsAbove.at(-1)?.marker ?? ''
  if (itemsAbove.length > 1 && itemsAbove[0]?.marker === marker) return marker
  return marker.replace(NUMBERED, (number) => String(Number(number) + 1))
}

/** The indent moves as far as its parent's did, and stays one of tabs if it can. */
function shifted(lead: string, { parent, oldParent }: Spot): string {
  const shift = widthOf(parent.pad) - widthOf(oldParent.pad)
  if (shift === 0) return lead

  const width = Math.max(0, widthOf(lead) + shift)
  const tabs = lead.includes('\t') ? Math.floor(width / widthOf('\t')) : 0
  return '\t'.repeat(tabs).padEnd(tabs + width - tabs * widthOf('\t'))
}

/** Whether a list item with this indent is a child of the parent, and not of the item above. */
function fits(lead: string, { parent, previous }: Spot): boolean {
  const depth = widthOf(lead) - widthOf(parent.pad)
  const isInsidePrevious = previous?.form === 'item' && widthOf(lead) >= widthOf(previous.pad)
  return depth >= 0 && depth < CODE_INDENT && !isInsidePrevious
}
