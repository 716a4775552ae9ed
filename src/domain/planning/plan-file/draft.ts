import { present } from '../../core/index.js'
import { Gaps, type Setting } from './gaps.js'
import { isTouched, itemLines } from './item-lines.js'
import { blanked, joinLines, type Line } from './lines.js'
import type { Shape } from './places.js'
import type { ItemValues } from './plan-file.js'
import { referencesOf } from './references.js'
import { shapesOf } from './shapes.js'
import type { SourceFile } from './source-file.js'
import { type Entry, isGroup, type Target } from './target.js'

export interface Written {
  readonly entry: Entry
  /** From 1. */
  readonly line: number
  /** What it should be read as. */
  readonly values: ItemValues
  readonly isTouched: boolean
  /** It has no box, so whether it is a note follows from the boxes under it, as it did before. */
  readonly followsBoxes: boolean
}

/** A text that is yet to be read back. */
export interface Draft {
  readonly text: string
  readonly written: readonly Written[]
}

/** `dropped` are the texts of lines between the file's items that are left out. */
export function writeDraft(file: SourceFile, target: Target, dropped: ReadonlySet<string>): Draft {
  const { entries } = target
  const references = referencesOf(file, entries)
  const shapes = shapesOf(file, target, (entry) => references.has(entry))
  const gaps = new Gaps(file, entries, shapes)
  const usesBoxes = canUseBoxes(file, entries)

  const lines: Line[] = []
  const add = (more: readonly Line[]) => {
    for (const line of more) lines.push(line)
  }
  const addGap = (gap: readonly Line[]) => add(gap.filter(({ text }) => !dropped.has(text.trim())))
  const lastChild = new Map<Entry | undefined, Entry>()
  let above: Setting | undefined

  const written = entries.map((entry): Written => {
    const shape = present(shapes.get(entry), 'shape of an entry')
    const sibling = lastChild.get(entry.parent)
    const takesBox = usesBoxes && wantsBox(entry, shape, sibling)
    const job = {
      entry,
      shape,
      references: references.get(entry),
      takesBox,
      document: file.document,
    }
    const { lines: own, values, isRelaid } = itemLines(job)
    const setting = { entry, shape, isRelaid }

    const shared = sharedLine(above, entry, lines.at(-1), own[0])
    if (shared) lines.pop()
    else addGap(gaps.before(setting, above, sibling))
    const line = lines.length + 1
    add(shared ? own.with(0, shared) : own)

    above = setting
    lastChild.set(entry.parent, entry)
    const { old } = entry
    const keepsNote = old?.item.values.note === values.note && old.place.form !== 'block'
    const followsBoxes = keepsNote && !old.place.hasBox && !takesBox
    return { entry, line, values, isTouched: isTouched(job) || shape !== old?.place, followsBoxes }
  })
  addGap(gaps.after())
  return { text: joinLines(lines, file.text), written }
}

/** In a plan that has no boxes, the first would make notes of all its other tasks. */
function canUseBoxes({ places, reading }: SourceFile, entries: readonly Entry[]): boolean {
  if (reading.allTasks || places.some(({ hasBox }) => hasBox)) return true
  return !entries.some((entry) => entry.old && !entry.values.note && !isGroup(entry))
}

/** A group's progress follows from its children, so it gets a box only where its neighbour has one. */
function wantsBox(entry: Entry, shape: Shape, sibling: Entry | undefined): boolean {
  const { old, values, origin } = entry
  if (origin || old?.place.hasBox) return false
  if (values.done) return !old?.item.values.done
  if (values.note || (old && !old.item.values.note)) return false

  const isPlanTitle = shape.form === 'heading' && !entry.parent && !sibling
  if (!isGroup(entry)) return !isPlanTitle
  return !old && shape.form === 'item' && sibling?.old?.place.hasBox === true
}

/** The line of an item's mark and its first child, as in `- - a`, if they can still share it. */
function sharedLine(
  above: Setting | undefined,
  entry: Entry,
  mark: Line | undefined,
  first: Line | undefined,
): Line | undefined {
  if (!above?.entry.old?.place.sharesLine || above.entry !== entry.parent || !mark || !first)
    return undefined

  const isBare = mark.text.length === above.shape.lead.length + above.shape.marker.length
  return isBare && first.text.startsWith(blanked(mark.text))
    ? { ...first, text: mark.text + first.text.slice(mark.text.length) }
    : undefined
}
