// What the items that have been paired say about those between them.
import type { Entry, Sides } from './entry.js'

/** A run of unpaired siblings. Its ends are the known items on both sides of it, or the parent. */
export interface Gap {
  readonly after: Entry | undefined
  readonly before: Entry | undefined
  readonly members: Entry[]
}

export interface Place {
  readonly gap: Gap
  readonly offset: number
}

export function placesOf({ file, known }: Sides): Map<Entry, Place> {
  const places = new Map<Entry, Place>()
  const add = (parent: Entry, asKnown: (entry: Entry) => Entry | undefined): void => {
    let after = asKnown(parent)
    let members: Entry[] = []
    const close = (before: Entry | undefined): void => {
      const gap = { after, before, members }
      for (const [offset, member] of members.entries()) places.set(member, { gap, offset })
      after = before
      members = []
    }

    for (const child of parent.children)
      if (child.partner) close(asKnown(child))
      else if (!child.item.isAbsent) members.push(child)
    close(asKnown(parent))
  }

  for (const parent of [file.top, ...file.entries]) add(parent, ({ partner }) => partner)
  for (const parent of [known.top, ...known.entries]) add(parent, (entry) => entry)
  return places
}

/** The unpaired items beside which the labels have changed, so that their own say little. */
export function amidRenumbering({ file, known }: Sides): Set<Entry> {
  const amid = new Set<Entry>()
  for (const { entries } of [file, known])
    for (const run of [entries, entries.toReversed()]) {
      let isRenumbered = false
      for (const entry of run) {
        const { label, partner } = entry
        if (!partner && isRenumbered) amid.add(entry)
        else if (label && partner?.label) isRenumbered = !shareLabel(entry, partner)
      }
    }
  return amid
}

export function shareLabel(a: Entry, b: Entry): boolean {
  return a.wordings.some(({ label }) => label && b.wordings.some((other) => other.label === label))
}

/** They follow or precede the same item. */
export function shareNeighbour(a: Place | undefined, b: Place | undefined): boolean {
  return !!a && !!b && (a.gap.after === b.gap.after || a.gap.before === b.gap.before)
}

/** The length of their run, if one stands just where the other stood. Otherwise 0. */
export function sharedRun(a: Place | undefined, b: Place | undefined): number {
  if (!a || !b || a.gap.after !== b.gap.after || a.gap.before !== b.gap.before) return 0
  const { length } = a.gap.members
  return a.offset === b.offset && length === b.gap.members.length ? length : 0
}
