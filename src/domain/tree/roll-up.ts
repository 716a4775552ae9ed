import { chainOf } from '../access/index.js'
import { groupBy, unique } from '../core/index.js'
import { type Creative, isLink, linksTo } from './creatives.js'
import {
  addWeight,
  isSameWeight,
  lostFinishedWork,
  mirrorOf,
  progressOf,
  type Weight,
  weightOf,
} from './progress.js'
import { addSpent } from './spending.js'
import type { WorkingSet } from './working-set.js'

/**
 * Carries the changes in a working set up the tree and through links, in waves. Each parent's
 * counters change by the difference alone, so the cost does not depend on its other children.
 */
export async function rollUp(set: WorkingSet): Promise<void> {
  const accounted = new Map<Creative, Weight | undefined>()
  const links = new Links(set)
  const staysDone = (row: Creative) => !set.isRearranging && lostFinishedWork(set.before(row), row)

  for (let wave = set.all(); wave.length > 0;) {
    for (const row of wave) {
      if (!isLink(row)) setProgress(set, row, staysDone(row) ? 1 : progressOf(row))
    }

    const held = (row: Creative) =>
      accounted.has(row) ? accounted.get(row) : weightOf(set.before(row))
    const changed = wave.filter((row) => !isSameWeight(held(row), weightOf(row)))
    const [, mirrored] = await Promise.all([set.loadAncestors(changed), links.mirror(wave)])

    const next = new Set(mirrored)
    for (const row of changed) {
      const weight = weightOf(row)
      for (const [part, sign] of [[held(row), -1] as const, [weight, 1] as const]) {
        if (!part) continue
        const parent = set.get(part.parentId)
        addWeight(parent, part, sign)
        parent.spent = addSpent(parent.spent, part.spent, sign)
        next.add(parent)
      }
      accounted.set(row, weight)
    }
    wave = [...next]
  }

  // Only now, since a group can be empty between two waves.
  for (const row of set.all()) if (staysDone(row)) row.own_progress = 1
}

function setProgress(set: WorkingSet, row: Creative, progress: number): void {
  if (row.progress === progress) return
  row.progress = progress
  row.updated_at = set.now
}

class Links {
  private readonly byOrigin = new Map<number, Creative[]>()

  /** By origin, the links that the store does not have yet. */
  private readonly added: ReadonlyMap<number, Creative[]>

  constructor(private readonly set: WorkingSet) {
    const added = set.all().filter((row) => isLink(row) && !set.before(row))
    this.added = groupBy(added, (link) => link.origin_id)
  }

  /** Brings the links to these rows up to date, and returns those that changed. */
  async mirror(rows: readonly Creative[]): Promise<Creative[]> {
    await this.load(rows.filter((row) => !this.byOrigin.has(row.id) && this.showsAnew(row)))

    return rows.flatMap((origin) => {
      const { progress, note } = mirrorOf(origin)
      const links = [...(this.byOrigin.get(origin.id) ?? []), ...(this.added.get(origin.id) ?? [])]
      const behind = links.filter((link) => link.progress !== progress || link.note !== note)
      for (const link of behind) {
        link.note = note
        setProgress(this.set, link, progress)
      }
      return behind
    })
  }

  private showsAnew(row: Creative): boolean {
    const before = this.set.before(row)
    if (!before || isLink(row)) return false
    return before.progress !== row.progress || mirrorOf(before).note !== mirrorOf(row).note
  }

  /** The ancestors' links come along, since their progress is about to change too. */
  private async load(origins: readonly Creative[]): Promise<void> {
    const ids = unique(origins.flatMap(chainOf)).filter((id) => !this.byOrigin.has(id))
    for (const id of ids) this.byOrigin.set(id, [])
    for (const link of await linksTo(this.set.tx, ids)) {
      this.byOrigin.get(link.origin_id)?.push(this.set.edit(link))
    }
  }
}
