import type { Writer } from '../../ports/index.js'
import { ancestorIds } from '../access/index.js'
import { present, unique, type WriteScope } from '../core/index.js'
import { type Creative, creatives, descendantsOf } from './creatives.js'

/**
 * The Creatives that one change works on. It hands out one working copy of each, to be changed
 * in place, and writes the differences in bulk. `saveTree` settles what follows from them first.
 */
export class WorkingSet {
  private readonly working = new Map<number, Creative>()
  private readonly stored = new Map<number, Creative>()

  readonly tx: Writer
  readonly now: number

  /** The descriptions that this change replaces, for the history. */
  readonly replacedTexts = new Map<number, string>()

  /** It moves work that is still in use, so a group that it empties has had nothing put away. */
  isRearranging = false

  constructor(readonly scope: WriteScope) {
    this.tx = scope.tx
    this.now = scope.now
  }

  /** The working copy of a row that was read in this transaction. */
  edit(row: Creative): Creative {
    let copy = this.working.get(row.id)
    if (!copy) {
      copy = { ...row }
      this.working.set(row.id, copy)
      this.stored.set(row.id, row)
    }
    return copy
  }

  /** Like `edit`, for a change that a caller asked for. */
  revise(row: Creative): Creative {
    const copy = this.edit(row)
    copy.version = (this.before(copy) ?? copy).version + 1
    copy.updated_at = this.now
    return copy
  }

  add(row: Creative): Creative {
    this.working.set(row.id, row)
    return row
  }

  has(id: number): boolean {
    return this.working.has(id)
  }

  get(id: number): Creative {
    return present(this.working.get(id), `Creative ${id} in the working set`)
  }

  all(): Creative[] {
    return [...this.working.values()]
  }

  /** The row as the store has it; `undefined` for a new one. */
  before(row: Creative): Creative | undefined {
    return this.stored.get(row.id)
  }

  async load(ids: Iterable<number>): Promise<void> {
    const missing = unique(ids).filter((id) => id !== 0 && !this.working.has(id))
    for (const row of await creatives.get(this.tx, missing)) this.edit(row)
  }

  /** Loads what is above the rows, where they are now and where they were. */
  async loadAncestors(rows: readonly Creative[]): Promise<void> {
    const paths = unique(rows.flatMap((row) => [row.path, this.before(row)?.path ?? row.path]))
    await this.load(paths.flatMap((path) => ancestorIds({ path })))
  }

  /** What the store has under the row, each parent before its children. */
  async loadDescendants(row: Creative): Promise<Creative[]> {
    const stored = this.before(row)
    if (!stored || stored.children === 0) return []
    return (await descendantsOf(this.tx, stored)).map((descendant) => this.edit(descendant))
  }

  async write(): Promise<void> {
    const added: Creative[] = []
    const changes: (Partial<Creative> & { id: number })[] = []
    for (const row of this.working.values()) {
      const before = this.before(row)
      const changed = before && differences(before, row)
      if (!changed) added.push(row)
      else if (Object.keys(changed).length > 0) changes.push({ id: row.id, ...changed })
    }
    await creatives.update(this.tx, changes)
    await creatives.insertLater(this.tx, added)
  }
}

function differences(before: Creative, after: Creative): Partial<Creative> {
  const old: Record<string, unknown> = before
  const now: Record<string, unknown> = after
  const changed: Record<string, unknown> = {}
  for (const column in now) if (old[column] !== now[column]) changed[column] = now[column]
  return changed
}
