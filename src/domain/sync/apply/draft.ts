import { allows, pathUnder } from '../../access/index.js'
import { groupBy, LIMITS, present, type WriteScope } from '../../core/index.js'
import { type ItemValues, ownerOfRoot } from '../../planning/index.js'
import { BLANK, type Creative, described, isLink, WorkingSet } from '../../tree/index.js'
import type { TreeEdit } from '../merge/index.js'
import type { PlanTree } from '../tree-side.js'
import { Siblings } from './siblings.js'

export type EditOf<Kind extends TreeEdit['kind']> = TreeEdit & { readonly kind: Kind }

export type Placing = EditOf<'create' | 'move'>

export function isPlacing(edit: TreeEdit): edit is Placing {
  return edit.kind === 'create' || edit.kind === 'move'
}

/** What edits are made against. */
export interface Ground extends PlanTree {
  /** Every child of the home, if an edit puts something there. */
  readonly homeChildren: readonly Creative[]
  readonly mayWriteHome: boolean
}

const NOT_IN_PLAN = 'It needs an item that is not in the tied subtree.'

/**
 * The tree as some edits would leave it, in one working set, with nothing written. Texts, tags and
 * ticks of stored Creatives are left to whoever saves it, since those have rows of their own.
 */
export class Draft {
  readonly set: WorkingSet
  /** The edits that cannot be made in any order, with the reason. */
  readonly refused = new Map<TreeEdit, string>()
  private readonly children: ReadonlyMap<number, Creative[]>
  private readonly siblings = new Map<number, Siblings>()
  private readonly homeId: number

  /** `ids` has an id for each item that is to be created. */
  constructor(
    scope: WriteScope,
    private readonly ground: Ground,
    edits: readonly TreeEdit[],
    private readonly ids: ReadonlyMap<number, number>,
  ) {
    this.set = new WorkingSet(scope)
    // A group that loses its last task is what the file says it is, as it would be in an import.
    this.set.isRearranging = true
    this.homeId = ground.home?.id ?? 0
    const isRearranged = edits.some(isPlacing)
    this.children = groupBy(isRearranged ? ground.rows.values() : [], (row) => row.parent_id)

    for (const edit of edits) {
      const why = this.make(edit)
      if (why !== undefined) this.refused.set(edit, why)
    }
    for (const edit of edits) if (edit.kind === 'create') this.tieLink(edit)
    if (isRearranged) this.settlePlaces()
  }

  /** The id that an edit's id stands for. No id stands for the home. */
  idOf(id: number | undefined): number {
    return id === undefined ? this.homeId : (this.ids.get(id) ?? id)
  }

  /** As it would be. None if it is outside the plan, or was not created. */
  rowOf(id: number): Creative | undefined {
    return this.set.has(id) ? this.set.get(id) : this.ground.rows.get(id)
  }

  /** Every row of the plan as it would be, with the siblings that had to make room. */
  rows(): Creative[] {
    const untouched = [...this.ground.rows.values()].filter(({ id }) => !this.set.has(id))
    return [...untouched, ...this.set.all()]
  }

  /** Whether `rows` has all the children of a stored Creative. */
  hasAllUnder(id: number): boolean {
    return this.ground.rows.has(id)
  }

  private make(edit: TreeEdit): string | undefined {
    if (edit.kind === 'create') return this.create(edit)

    const row = this.item(edit.id)
    if (!row) return NOT_IN_PLAN
    if (!this.mayWrite(row.id)) return `You may not write to Creative ${row.id}.`
    if (edit.kind === 'move') return this.move(edit, row)
    if (edit.kind === 'set') return this.change(row, edit.values)
    return this.wait(edit, row)
  }

  private create(edit: EditOf<'create'>): string | undefined {
    const why = this.faultOfParent(edit)
    if (why !== undefined) return why

    const { actor, now } = this.set.scope
    const { text, done, archived, ...columns } = edit.values
    const row = this.set.add({
      id: this.idOf(edit.id),
      ...BLANK,
      ...(edit.origin === undefined && { ...described(text), ...columns, own_progress: +done }),
      archived,
      origin_id: edit.origin === undefined ? 0 : this.idOf(edit.origin),
      parent_id: this.idOf(edit.parent),
      path: '',
      position: 0,
      owner_id: ownerOfRoot(actor),
      created_by: actor.id,
      created_at: now,
      updated_at: now,
    })
    this.place(edit, row)
    return undefined
  }

  private move(edit: EditOf<'move'>, row: Creative): string | undefined {
    const why = this.faultOfParent(edit)
    if (why !== undefined) return why
    for (let above = this.rowOf(this.idOf(edit.parent)); above; above = this.rowOf(above.parent_id))
      if (above.id === row.id) return 'It would contain itself, which is a cycle.'

    this.siblingsUnder(row.parent_id).remove(row.id)
    const moved = this.revised(row)
    moved.parent_id = this.idOf(edit.parent)
    this.place(edit, moved)
    return undefined
  }

  private change(row: Creative, values: Partial<ItemValues>): string | undefined {
    const { text: _text, done: _done, tags, ...columns } = values
    if (isLink(row) && values.archived === undefined)
      return `A link has no state of its own. Change that on Creative ${row.origin_id}.`
    if (tags && tags.length > LIMITS.tags.max)
      return `It would have more than ${LIMITS.tags.max} tags.`

    Object.assign(this.revised(row), columns)
    return undefined
  }

  private wait(edit: EditOf<'block' | 'unblock'>, row: Creative): string | undefined {
    const blockerId = this.idOf(edit.blocker)
    const others = row.blocked_by.filter((id) => id !== blockerId)
    if (edit.kind === 'block') {
      const blocker = this.item(edit.blocker)
      if (!blocker) return NOT_IN_PLAN
      if (isLink(row) || isLink(blocker)) return 'A link neither waits nor is waited for.'
      if (others.length >= LIMITS.blockers.max)
        return `It would have more than ${LIMITS.blockers.max} blockers.`
      others.push(blockerId)
    }
    if (others.length !== row.blocked_by.length) this.revised(row).blocked_by = others
    return undefined
  }

  /** In the set, an origin passes its progress on to its new link. */
  private tieLink(edit: EditOf<'create'>): void {
    if (edit.origin === undefined || this.refused.has(edit)) return
    const origin = this.item(edit.origin)
    if (!origin || isLink(origin)) this.refused.set(edit, NOT_IN_PLAN)
    else if (!this.set.has(origin.id)) this.set.edit(origin)
  }

  private faultOfParent({ parent }: Placing): string | undefined {
    if (parent === undefined)
      return this.ground.mayWriteHome
        ? undefined
        : "You may not put anything beside the plan's top-level items."

    const row = this.item(parent)
    if (!row) return NOT_IN_PLAN
    if (isLink(row)) return 'A link has no children of its own.'
    return this.mayWrite(row.id) ? undefined : `You may not write to Creative ${row.id}.`
  }

  private place({ after }: Placing, row: Creative): void {
    const siblings = this.siblingsUnder(row.parent_id)
    const anchor = after === undefined ? undefined : this.idOf(after)
    if (anchor !== undefined && siblings.has(anchor)) siblings.putAfter(row.id, anchor)
    else siblings.putBeforeFirst(row.id, (id) => after === undefined && this.isItem(id))
  }

  private siblingsUnder(parentId: number): Siblings {
    let siblings = this.siblings.get(parentId)
    if (!siblings) {
      const isHome = parentId === this.homeId
      siblings = new Siblings(
        isHome ? this.ground.homeChildren : (this.children.get(parentId) ?? []),
      )
      this.siblings.set(parentId, siblings)
    }
    return siblings
  }

  private settlePlaces(): void {
    const strangers = new Map(this.ground.homeChildren.map((row) => [row.id, row]))
    for (const siblings of this.siblings.values()) {
      for (const [id, position] of siblings.newPositions())
        this.working(present(this.rowOf(id) ?? strangers.get(id), 'sibling')).position = position
    }

    const children = groupBy(this.rows(), (row) => row.parent_id)
    const settle = (parent: Creative | undefined): void => {
      const path = pathUnder(parent)
      for (const row of children.get(parent?.id ?? 0) ?? []) {
        const owner_id = parent?.owner_id ?? row.owner_id
        settle(row.path === path ? row : Object.assign(this.working(row), { path, owner_id }))
      }
    }
    settle(this.ground.home)
  }

  /** One that the merge was shown, or one that has been created. */
  private item(id: number): Creative | undefined {
    const own = this.idOf(id)
    return this.isItem(own) ? this.rowOf(own) : undefined
  }

  private isItem(id: number): boolean {
    return this.ground.shown.has(id) || (this.set.has(id) && !this.set.before(this.set.get(id)))
  }

  private mayWrite(id: number): boolean {
    return allows(this.ground.shown.get(id)?.nodeLevel ?? 'write', 'write')
  }

  private working(row: Creative): Creative {
    return this.set.has(row.id) ? this.set.get(row.id) : this.set.edit(row)
  }

  private revised(row: Creative): Creative {
    const copy = this.working(row)
    return this.set.before(copy) ? this.set.revise(copy) : copy
  }
}
