import type { Reader } from '../../../ports/index.js'
import { asRows, toJson, unique, type WriteScope } from '../../core/index.js'
import type { Reading } from '../../planning/index.js'
import type { SyncInput } from '../input.js'
import type { Base, BaseItem } from '../merge/index.js'
import {
  type Shape,
  type Tie,
  type TieItem,
  tieItems,
  ties,
  type TieTop,
  tieTops,
} from './tables.js'

const REVISIONS_KEPT = 8

/** A tie with all its rows. */
export interface StoredTie {
  readonly tie: Tie
  readonly tops: readonly TieTop[]
  readonly items: readonly TieItem[]
}

/** What a sync leaves for the next. */
export interface NextTie {
  readonly shape: Shape
  readonly homeId: number
  readonly topIds: readonly number[]
  readonly reading: Reading
  readonly base: Base
}

export async function loadTie(tx: Reader, tie: Tie): Promise<StoredTie> {
  const own = { index: 'tie', equal: [tie.id] } as const
  return { tie, tops: await tieTops.find(tx, own), items: await tieItems.find(tx, own) }
}

export function baseOf({ tie, items }: StoredTie): Base {
  return { file: tie.base, items: items.map(({ memory }) => memory) }
}

/** Writes only the rows that differ, so a sync that finds nothing to do writes nothing. */
export async function saveTie(
  scope: WriteScope,
  { file, repository, revision }: SyncInput,
  stored: StoredTie | undefined,
  next: NextTie,
): Promise<void> {
  const { tx, actor, now } = scope
  const before = stored?.tie
  const revisions = unique([...(revision ? [revision] : []), ...(before?.revisions ?? [])])
  const columns = {
    file,
    repository: before?.repository || (repository ?? ''),
    created_by: before?.file === file ? before.created_by : actor.id,
    shape: next.shape,
    home_id: next.homeId,
    in_order: next.reading.inOrder,
    all_tasks: next.reading.allTasks,
    base: next.base.file,
    revisions: revisions.slice(0, REVISIONS_KEPT),
  }
  const { id } = before ?? (await ties.insertOne(tx, { ...columns, synced_at: now }))

  await saveTops(scope, id, stored?.tops ?? [], next.topIds)
  const hasChanged = await saveItems(scope, id, stored?.items ?? [], next.base.items)
  if (before && (hasChanged || toJson({ ...before, ...columns }) !== toJson(before)))
    await ties.update(tx, [{ id, ...columns, synced_at: now }])
}

export async function deleteTies({ tx }: WriteScope, ids: readonly number[]): Promise<void> {
  const own = { index: 'tie', equal: [ids] } as const
  await tieItems.delete(tx, await tieItems.find(tx, own))
  await tieTops.delete(tx, await tieTops.find(tx, own))
  await ties.delete(tx, asRows(ids))
}

async function saveTops(
  { tx }: WriteScope,
  tie_id: number,
  rows: readonly TieTop[],
  ids: readonly number[],
): Promise<void> {
  const missing = new Set(ids)
  await tieTops.delete(
    tx,
    rows.filter((row) => !missing.delete(row.creative_id)),
  )
  await tieTops.insertLater(
    tx,
    Array.from(missing, (creative_id) => ({ tie_id, creative_id })),
  )
}

/** Gives whether anything differed. */
async function saveItems(
  { tx }: WriteScope,
  tie_id: number,
  rows: readonly TieItem[],
  items: readonly BaseItem[],
): Promise<boolean> {
  const left = new Map(rows.map((row) => [row.creative_id, row]))
  const added: Omit<TieItem, 'id'>[] = []
  const changed: Pick<TieItem, 'id' | 'memory'>[] = []
  for (const memory of items) {
    const row = left.get(memory.id)
    left.delete(memory.id)
    if (!row) added.push({ tie_id, creative_id: memory.id, memory })
    else if (row.memory !== memory && JSON.stringify(row.memory) !== JSON.stringify(memory))
      changed.push({ id: row.id, memory })
  }

  await tieItems.delete(tx, [...left.values()])
  await tieItems.update(tx, changed)
  await tieItems.insertLater(tx, added)
  return left.size + changed.length + added.length > 0
}
