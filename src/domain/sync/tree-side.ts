import { chainOf, isTrashed, loadAccess, pathUnder } from '../access/index.js'
import { byId, groupBy, type Scope, unique } from '../core/index.js'
import type { ItemValues } from '../planning/index.js'
import {
  type Creative,
  creatives,
  descendantsOf,
  descriptions,
  isLink,
  isOnlyTitle,
  see,
  type Seen,
} from '../tree/index.js'
import type { Absence, TreeItem, TreeSide } from './merge/index.js'
import { tiesAt } from './ties/find.js'
import type { Footing } from './ties/footing.js'

/** Up to so many subtrees are each read as one range. More are read level by level. */
const FEW_SUBTREES = 8

/** The tree's side of a sync, with the rows behind it. */
export interface PlanTree {
  readonly home: Creative | undefined
  /** The tops and all under them, whoever may read it and whichever tie it belongs to. */
  readonly rows: ReadonlyMap<number, Creative>
  /** The items of `side`. */
  readonly shown: ReadonlyMap<number, Seen>
  readonly side: TreeSide
  textOf(row: Creative): string
}

export async function loadPlanTree(
  scope: Scope,
  footing: Footing,
  tieId: number | undefined,
  knownIds: readonly number[],
): Promise<PlanTree> {
  const { tx } = scope
  const { home } = footing
  const all = await loadPlanRows(scope, footing)
  const others = await tiesAt(tx, all)
  const readable = new Map((await see(scope, all)).map((seen) => [seen.node.id, seen]))
  const children = groupBy(all, (row) => row.parent_id)

  // A Creative belongs to the nearest tie, so another file's subtree is no part of this plan.
  const isOthers = (id: number) => (others.get(id)?.id ?? tieId) !== tieId
  const shown = new Map<number, Seen>()
  const show = (parentId: number): void => {
    for (const row of (children.get(parentId) ?? []).sort((a, b) => a.position - b.position)) {
      const seen = readable.get(row.id)
      if (!seen || isOthers(row.id)) continue
      shown.set(row.id, seen)
      show(row.id)
    }
  }
  show(home?.id ?? 0)

  const longer = [...shown.values()]
    .map(({ content }) => content)
    .filter((row) => !isOnlyTitle(row))
  const texts = byId(await descriptions.get(tx, unique(longer.map((row) => row.id))))
  const textOf = (row: Creative) => texts.get(row.id)?.text ?? row.title

  const items = Array.from(shown.values(), ({ node, content }): TreeItem => ({
    id: node.id,
    values: valuesOf(node, content, textOf(content)),
    parent: shown.has(node.parent_id) ? node.parent_id : undefined,
    origin: isLink(node) ? node.origin_id : undefined,
    blockers: node.blocked_by,
  }))
  const rows = byId(all)
  const absent = await absencesOf(
    scope,
    knownIds.filter((id) => !shown.has(id)),
    (row) => rows.has(row.id) && !chainOf(row).some(isOthers),
  )
  return { home, rows, shown, side: { items, absent }, textOf }
}

export async function loadPlanRows({ tx }: Scope, { home, tops }: Footing): Promise<Creative[]> {
  if (tops === 'all') return home ? descendantsOf(tx, home) : []

  const levels = [[...tops]]
  const parentsIn = (rows: readonly Creative[]) => rows.filter((row) => row.children > 0)
  for (let parents = parentsIn(tops); parents.length > 0;) {
    if (parents.length <= FEW_SUBTREES) {
      for (const parent of parents) levels.push(await descendantsOf(tx, parent))
      break
    }
    const level = await creatives.find(tx, { index: 'path', equal: [parents.map(pathUnder)] })
    levels.push(level)
    parents = parentsIn(level)
  }
  return levels.flat()
}

export function valuesOf(node: Creative, content: Creative, text: string): ItemValues {
  const { note, priority, tags, hold, own_progress } = content
  const { archived } = node
  return { text, done: own_progress === 1, note, priority, tags: tags.toSorted(), hold, archived }
}

/** `isCutOff` tells what is still in the plan, but lies below or shows something that the caller may not read. */
async function absencesOf(
  { tx, actor }: Scope,
  ids: readonly number[],
  isCutOff: (row: Creative) => boolean,
): Promise<Map<number, Absence>> {
  const rows = await creatives.get(tx, ids)
  const access = await loadAccess(tx, rows, actor)
  const absenceOf = (row: Creative): Absence => {
    if (!access.allows(actor, row, 'read') || isCutOff(row)) return 'hidden'
    return isTrashed(row) ? 'trashed' : 'moved_out'
  }
  return new Map(rows.map((row) => [row.id, absenceOf(row)]))
}
