import { allows, ancestorIds, chainOf, loadAccess, pathUnder } from '../../access/index.js'
import { groupBy, LIMITS, type Scope } from '../../core/index.js'
import { agentAmong, type Creative, creatives, refuseWidening } from '../../tree/index.js'
import type { Side, TreeEdit } from '../merge/index.js'
import type { PlanTree } from '../tree-side.js'
import { barredToAgents, ticksInAttempts } from './attempts.js'
import { deadlocksIn } from './deadlocks.js'
import { Draft, type Ground, isPlacing } from './draft.js'
import { refusalOf, withoutWrites } from './rehearsal.js'

/** Above every id that a store gives in practice. */
const STAND_IN = 2 ** 52

export interface CheckedEdits {
  readonly ground: Ground
  /** Those that can all be made together, in their order. */
  readonly allowed: readonly TreeEdit[]
  readonly refused: ReadonlyMap<TreeEdit, string>
}

/**
 * Sorts the edits by the tree's rules. It only reads, so a dry run and a preview get the answer that
 * the sync would. A refusal changes what the rest would do, so the rest is checked again.
 */
export async function checkEdits(
  scope: Scope,
  tree: PlanTree,
  edits: readonly TreeEdit[],
  take: Side | undefined,
): Promise<CheckedEdits> {
  const ground = await groundOf(scope, tree, edits)
  const isAgent = agentAmong(scope.actor) !== undefined
  const ids = new Map(edits.flatMap(({ id }) => (id < 0 ? [[id, STAND_IN - id]] : [])))
  const draftOf = (some: readonly TreeEdit[]) => new Draft(withoutWrites(scope), ground, some, ids)
  const refused = take === 'file' && !isAgent ? new Map() : ticksInAttempts(ground, edits)

  for (;;) {
    const allowed = edits.filter((edit) => !refused.has(edit))
    const draft = draftOf(allowed)
    let found: ReadonlyMap<TreeEdit, string> = draft.refused
    if (found.size === 0) found = tooDeep(draft, allowed)
    if (found.size === 0) found = await widenings(draft, allowed)
    if (found.size === 0) found = await deadlocksIn(draft, allowed)
    if (found.size === 0 && isAgent) found = await barredToAgents(ground, allowed, draftOf)
    if (found.size === 0) return { ground, allowed, refused }
    for (const [edit, why] of found) refused.set(edit, why)
  }
}

async function groundOf(scope: Scope, tree: PlanTree, edits: readonly TreeEdit[]): Promise<Ground> {
  const { tx, actor } = scope
  const { home } = tree
  if (!edits.some((edit) => isPlacing(edit) && edit.parent === undefined))
    return { ...tree, homeChildren: [], mayWriteHome: false }

  const level = home ? (await loadAccess(tx, [home], actor)).level(actor, home) : actor.access
  // A plan that has no item yet goes after the last child.
  const last = tree.rows.size === 0 && { descending: true, limit: 1 }
  const homeChildren = await creatives.find(tx, {
    index: 'path',
    equal: [pathUnder(home)],
    ...last,
  })
  return { ...tree, homeChildren, mayWriteHome: allows(level, 'write') }
}

/** Blames the nearest edit that gave a row its new parent or ancestor. */
function tooDeep(draft: Draft, edits: readonly TreeEdit[]): Map<TreeEdit, string> {
  const { set } = draft
  const deep = set.all().filter((row) => ancestorIds(row).length >= LIMITS.depth.max)
  if (deep.length === 0) return new Map()

  const placings = new Map(
    edits
      .filter((edit) => isPlacing(edit) && hasNewParent(draft, edit))
      .map((edit) => [draft.idOf(edit.id), edit]),
  )
  const why = `The tree would have more than ${LIMITS.depth.max} levels.`
  const blamed = deep.flatMap((row) =>
    chainOf(row)
      .flatMap((id) => placings.get(id) ?? [])
      .slice(0, 1),
  )
  return new Map(blamed.map((edit) => [edit, why]))
}

async function widenings(draft: Draft, edits: readonly TreeEdit[]): Promise<Map<TreeEdit, string>> {
  const { set } = draft
  const refused = new Map<TreeEdit, string>()
  const moves = edits.filter((edit) => edit.kind === 'move' && hasNewParent(draft, edit))
  if (moves.length === 0) return refused

  const children = groupBy(set.all(), (row) => row.parent_id)
  const subtree = (row: Creative): Creative[] => [
    row,
    ...(children.get(row.id) ?? []).flatMap(subtree),
  ]
  for (const edit of moves) {
    const moved = set.get(draft.idOf(edit.id))
    const stored = subtree(moved).filter((row) => set.before(row))
    const why = await refusalOf(() => refuseWidening(set.scope, set, moved, stored))
    if (why !== undefined) refused.set(edit, why)
  }
  return refused
}

function hasNewParent(draft: Draft, { id }: TreeEdit): boolean {
  const row = draft.set.get(draft.idOf(id))
  return row.parent_id !== draft.set.before(row)?.parent_id
}
