import { pathUnder } from '../../access/index.js'
import { groupBy, type Scope } from '../../core/index.js'
import { type Creative, creatives, rootsInReach, see, type Seen } from '../../tree/index.js'

/** Loads the children that a caller may see, for many parents at a time. */
export class Children {
  private readonly loaded = new Map<number, Seen[]>()
  /** Parents that were seen and not yet asked about, by their depth in the walk. */
  private readonly expected: Map<number, Creative>[] = []

  /** `chunk` is about how many rows one look-up brings. */
  constructor(
    private readonly scope: Scope,
    readonly chunk: number,
    private readonly includeArchived: boolean,
  ) {}

  /** Says that the children of these will be asked for, so that they can come along with others. */
  expect(parents: readonly Seen[], depth: number): void {
    const expected = (this.expected[depth] ??= new Map())
    for (const { content } of parents) {
      const isSmall = content.children > 0 && content.children <= this.chunk
      if (isSmall && !this.loaded.has(content.id)) expected.set(content.id, content)
    }
  }

  /** In order and in chunks, from a position on. With no parent, the roots. `depth` is the parent's. */
  async *of(
    parent: Creative | undefined,
    depth: number,
    from = -Number.MAX_SAFE_INTEGER,
  ): AsyncGenerator<Seen[]> {
    const roots = parent ? undefined : await rootsInReach(this.scope)
    if (roots) return yield await this.shown(roots.filter(({ position }) => position >= from))

    if (parent && parent.children <= this.chunk) {
      if (parent.children > 0 && !this.loaded.has(parent.id))
        await this.loadWithOthers(parent, depth)
      yield (this.loaded.get(parent.id) ?? []).filter(({ node }) => node.position >= from)
      return
    }

    const siblings = { index: 'path', equal: [pathUnder(parent)], limit: this.chunk } as const
    for (let position: number | undefined = from - 1; position !== undefined;) {
      const rows: Creative[] = await creatives.find(this.scope.tx, { ...siblings, gt: [position] })
      yield await this.shown(rows)
      position = rows[this.chunk - 1]?.position
    }
  }

  isShown({ node, content }: Seen): boolean {
    return this.includeArchived || (!node.archived && !content.archived)
  }

  private async loadWithOthers(parent: Creative, depth: number): Promise<void> {
    const parents = [parent]
    let room = this.chunk - parent.children
    for (const other of this.expected[depth]?.values() ?? []) {
      if (other.id === parent.id) continue
      if ((room -= other.children) < 0) break
      parents.push(other)
    }

    const rows = await creatives.find(this.scope.tx, {
      index: 'path',
      equal: [parents.map(pathUnder)],
    })
    const shown = await this.shown(rows)
    const byParent = groupBy(shown, ({ node }) => node.parent_id)
    for (const { id } of parents) {
      this.expected[depth]?.delete(id)
      this.loaded.set(id, byParent.get(id) ?? [])
    }
    this.expect(shown, depth + 1)
  }

  private async shown(rows: readonly Creative[]): Promise<Seen[]> {
    return (await see(this.scope, rows)).filter((seen) => this.isShown(seen))
  }
}
