import { chainOf } from '../../access/index.js'
import { present, type WriteScope } from '../../core/index.js'
import { fireDropTriggers } from '../../dispatch/index.js'
import { completeLeaf, reopenLeaf, storeAdded, tellHolders } from '../../planning/index.js'
import { reserveCreativeIds } from '../../topics/index.js'
import {
  type Creative,
  forgetPlace,
  replaceDescriptions,
  retag,
  saveTree,
  type WorkingSet,
} from '../../tree/index.js'
import type { CheckedEdits } from './check.js'
import { Draft, type EditOf, type Ground } from './draft.js'

export interface Made {
  /** The id that each created item got, by its negative one. */
  readonly ids: ReadonlyMap<number, number>
  /** The plan's top-level items afterwards. */
  readonly topIds: readonly number[]
  /** What it took from others. */
  readonly warnings: readonly string[]
}

/** Makes the allowed edits as one change: one version for each Creative, and one roll-up. */
export async function makeEdits(
  scope: WriteScope,
  { ground, allowed }: CheckedEdits,
): Promise<Made> {
  const creations = allowed.filter((edit) => edit.kind === 'create')
  const reserved = creations.length > 0 ? await reserveCreativeIds(scope.tx, creations.length) : []
  const ids = new Map(creations.map(({ id }, at) => [id, present(reserved[at], 'reserved id')]))
  const draft = new Draft(scope, ground, allowed, ids)
  const { set } = draft

  const topIds = [...ground.shown.keys(), ...reserved].filter(
    (id) => draft.rowOf(id)?.parent_id === draft.idOf(undefined),
  )
  if (allowed.length === 0) return { ids, topIds, warnings: [] }

  await storeAdded(
    scope,
    creations.map(({ id, origin, values }) => ({
      row: set.get(draft.idOf(id)),
      description: origin === undefined ? values.text : '',
    })),
  )
  for (const { kind, id } of allowed) {
    const stored = kind === 'move' && ground.rows.get(id)
    if (stored) await forgetPlace(scope.tx, stored, set.get(id).parent_id)
  }
  const changes = allowed.filter((edit) => edit.kind === 'set')
  const warnings = await changeValues(set, ground, changes)

  await saveTree(set)
  await fireDropTriggers(scope, set)
  await tellOfArchiving(scope, ground, changes)
  return { ids, topIds, warnings }
}

async function changeValues(
  set: WorkingSet,
  ground: Ground,
  edits: readonly EditOf<'set'>[],
): Promise<string[]> {
  const { scope, tx } = set
  const warnings: string[] = []
  const texts: { creative: Creative; from: string; description: string }[] = []

  for (const { id, values } of edits) {
    const { text, tags, done } = values
    const creative = set.get(id)
    if (text !== undefined)
      texts.push({ creative, from: ground.textOf(creative), description: text })
    if (tags) {
      const kept = creative.tags.filter((tag) => tags.includes(tag))
      await retag(tx, creative, [...kept, ...tags.filter((tag) => !kept.includes(tag))])
    }
    if (done !== undefined)
      warnings.push(...(await (done ? completeLeaf : reopenLeaf)(scope, creative)))
  }
  await replaceDescriptions(set, texts)
  return warnings
}

async function tellOfArchiving(
  scope: WriteScope,
  ground: Ground,
  edits: readonly EditOf<'set'>[],
): Promise<void> {
  const archived = new Set(edits.flatMap(({ id, values }) => (values.archived ? id : [])))
  if (archived.size === 0) return

  const taken = [...ground.rows.values()].filter(
    (row) => row.assignee_id !== 0 && chainOf(row).some((id) => archived.has(id)),
  )
  await tellHolders(scope, taken, 'archived')
}
