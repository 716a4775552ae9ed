import type { Annotation } from '../import/annotation.js'
import { takeBox, withoutStar, withTick } from '../import/boxes.js'
import { differingFields } from './changes.js'
import type { ItemValues } from './plan-file.js'
import { valuesOf } from './source-file.js'
import type { Entry } from './target.js'

// What an item's first line says besides its title: by its box, or else by its annotation.

export interface Marks {
  /** The box and the title. */
  readonly boxed: string
  readonly keys: Annotation
  /** What the item will be read as. A tick ends the tag or the hold that its box stood for. */
  readonly values: ItemValues
}

/** `boxed` is the line's box and title so far. `takesBox` allows a box where there is none. */
export function marksOf(entry: Entry, given: string, takesBox: boolean): Marks {
  const { old, values: wanted } = entry
  const before = old?.item.values ?? saidBy('')
  const annotation = old?.place.annotation ?? {}
  if (entry.origin)
    return { boxed: given, keys: { archived: wanted.archived || undefined }, values: wanted }

  const hasBox = old?.place.hasBox ?? false
  const boxed = hasBox
    ? reboxed(given, before, wanted, annotation)
    : takesBox
      ? withBox(given, wanted)
      : given
  const [was, said] = [saidBy(hasBox ? given : ''), saidBy(hasBox || takesBox ? boxed : '')]

  const ended = annotation.tags ? [] : was.tags.filter((tag) => !said.tags.includes(tag))
  const hasHoldEnded = annotation.hold === undefined && wanted.hold === was.hold
  const values = {
    ...wanted,
    tags: wanted.tags.filter((tag) => !ended.includes(tag)),
    hold: hasHoldEnded ? said.hold : wanted.hold,
  }

  const unsaid = differingFields(values, said, false)
  const keys: Annotation = {}
  for (const field of differingFields(before, wanted, false)) {
    const isNeeded = unsaid.includes(field)
    if (field === 'done' && (isNeeded || annotation.progress === 1))
      keys.progress = isNeeded ? 1 : undefined
    if (field === 'priority') keys.priority = isNeeded ? values.priority : undefined
    if (field === 'tags') keys.tags = isNeeded ? [...values.tags] : undefined
    if (field === 'hold') keys.hold = isNeeded ? values.hold : undefined
    if (field === 'archived') keys.archived = isNeeded || undefined
    if (field === 'note') keys.note = undefined
  }
  if (entry.saysNote) keys.note = wanted.note
  return { boxed, keys, values }
}

function saidBy(boxed: string): ItemValues {
  return valuesOf({ description: '', fields: takeBox(boxed)?.fields ?? {} })
}

function withBox(title: string, { done }: ItemValues): string {
  return withTick(`[ ] ${title}`.trimEnd(), done)
}

/** A box that stands for a tag or a hold becomes a plain one when that is taken away. */
function reboxed(
  given: string,
  before: ItemValues,
  wanted: ItemValues,
  annotation: Annotation,
): string {
  const said = saidBy(given)
  const isDropped = (tag: string) => before.tags.includes(tag) && !wanted.tags.includes(tag)
  const boxed = isDropped('optional') ? withoutStar(given) : given

  const isReleased = said.hold !== '' && wanted.hold === '' && annotation.hold !== ''
  const isPlain = isReleased || saidBy(boxed).tags.some(isDropped)
  const isToggled = wanted.done !== before.done && wanted.done !== said.done
  return isPlain || isToggled ? withTick(boxed, wanted.done) : boxed
}
