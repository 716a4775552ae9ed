import type { Reader } from '../../../ports/index.js'
import { isTrashed, pathUnder } from '../../access/index.js'
import { byId, groupBy, unique } from '../../core/index.js'
import { componentsOf } from '../../planning/index.js'
import { awaitedBy, creatives } from '../../tree/index.js'
import type { TreeEdit } from '../merge/index.js'
import type { Draft } from './draft.js'

const WAITS_FOR_ITSELF =
  'It could never be done: it would wait for itself, in a cycle. A parent waits for its children, and its blockers hold them up too.'

/** A moment that an edit makes wait for another. A start is written as -id, and a finish as id. */
interface NewWait {
  readonly edit: TreeEdit
  readonly waiter: number
  readonly awaited: number
}

/** The edits that close a circle, found in one pass. A blocker gives way before a place does. */
export async function deadlocksIn(
  draft: Draft,
  edits: readonly TreeEdit[],
): Promise<Map<TreeEdit, string>> {
  const waits = edits.flatMap((edit) => waitsOf(draft, edit))
  if (waits.length === 0) return new Map()

  const starts = unique(waits.map(({ waiter }) => waiter))
  const components = componentsOf(await momentsFrom(draft.set.tx, draft, starts))
  const closing = waits.filter(
    ({ waiter, awaited }) => components.get(waiter) === components.get(awaited),
  )
  const blockers = closing.filter(({ edit }) => edit.kind === 'block')
  return new Map(
    (blockers.length > 0 ? blockers : closing).map(({ edit }) => [edit, WAITS_FOR_ITSELF]),
  )
}

function waitsOf(draft: Draft, edit: TreeEdit): NewWait[] {
  const id = draft.idOf(edit.id)
  if (edit.kind === 'block') return [{ edit, waiter: -id, awaited: draft.idOf(edit.blocker) }]
  if (edit.kind === 'create' && edit.origin !== undefined)
    return [{ edit, waiter: id, awaited: draft.idOf(edit.origin) }]
  if (edit.kind !== 'move') return []

  const parent = draft.idOf(edit.parent)
  if (parent === 0 || parent === draft.set.before(draft.set.get(id))?.parent_id) return []
  return [
    { edit, waiter: -id, awaited: -parent },
    { edit, waiter: parent, awaited: id },
  ]
}

/** What each moment would wait for, through the draft and on through the rest of the tree. */
async function momentsFrom(
  tx: Reader,
  draft: Draft,
  starts: readonly number[],
): Promise<Map<number, number[]>> {
  const drafted = byId(draft.rows())
  const draftedUnder = groupBy(drafted.values(), (row) => row.parent_id)
  const rows = new Map(drafted)
  const edges = new Map<number, number[]>()

  for (let wave = starts; wave.length > 0;) {
    const missing = unique(wave.map(Math.abs)).filter((id) => !rows.has(id))
    for (const row of await creatives.get(tx, missing)) rows.set(row.id, row)

    const outside = wave
      .flatMap((moment) => rows.get(moment) ?? [])
      .filter((row) => row.children > 0 && !draft.hasAllUnder(row.id))
    const stored = await creatives.find(tx, { index: 'path', equal: [outside.map(pathUnder)] })
    const storedUnder = groupBy(
      stored.filter(({ id }) => !drafted.has(id)),
      (row) => row.parent_id,
    )

    const reached = wave.flatMap((moment) => {
      const row = rows.get(Math.abs(moment))
      const children = [...(storedUnder.get(moment) ?? []), ...(draftedUnder.get(moment) ?? [])]
      const childIds = children.map(({ id }) => id)
      const awaited = row && !isTrashed(row) ? awaitedBy(moment, row, childIds) : []
      edges.set(moment, awaited)
      return awaited
    })
    wave = unique(reached).filter((moment) => !edges.has(moment))
  }
  return edges
}
