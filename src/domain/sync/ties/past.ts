import type { Reader } from '../../../ports/index.js'
import { isTrashed, loadAccess } from '../../access/index.js'
import { byId, groupBy, type Scope, unique } from '../../core/index.js'
import {
  type Creative,
  creatives,
  descriptions,
  events,
  pastDescriptions,
  see,
} from '../../tree/index.js'
import { loadPlanRows } from '../tree-side.js'
import type { Footing } from './footing.js'

const IDS_AT_ONCE = 50

/** A Creative of a plan that has no tie, with what its history knows. */
export interface Past {
  /** Its row as it was made. */
  readonly first: Creative
  /** From its first to its present one. */
  readonly texts: readonly string[]
  /** The call that made most of the plan made it too. */
  readonly isImported: boolean
}

/** What the caller may read of a plan, and of what has left it. The oldest first. */
export async function loadPasts(scope: Scope, footing: Footing): Promise<Past[]> {
  const { tx } = scope
  const seen = await see(scope, await loadPlanRows(scope, footing))
  const rows = seen.map(({ node }) => node)
  const calls = [...groupBy(rows, callOf).values()]
  const imported = calls.reduce((most, one) => (one.length > most.length ? one : most), [])
  const present = byId(rows)
  const others = (await madeWith(scope, imported)).filter(({ id }) => !present.has(id))

  const all = [...rows, ...others].sort((a, b) => a.id - b.id)
  const shownBy = new Map(seen.map(({ node, content }) => [node.id, content.id]))
  const textIdOf = ({ id }: Creative): number => shownBy.get(id) ?? id
  const texts = byId(await descriptions.get(tx, unique(all.map(textIdOf))))
  const historyOf = await loadHistories(tx, all)

  const isImported = new Set(imported.length + others.length > 1 ? [...imported, ...others] : [])
  const pasts = all.map((row): Past => {
    const { first, replaced } = historyOf(row)
    return {
      first,
      texts: [...replaced, texts.get(textIdOf(row))?.text ?? row.title],
      isImported: isImported.has(row),
    }
  })

  // One call can make other trees too, which were never in this plan.
  const members = new Set(present.keys())
  const isAway = new Set(
    others.filter((row) => isTrashed(row) || row.parent_id !== (footing.home?.id ?? 0)).map(idOf),
  )
  const homes = new Set(
    pasts.filter(({ first }) => present.has(first.id)).map(({ first }) => first.parent_id),
  )
  for (const { first } of pasts) {
    const wasHere = members.has(first.parent_id) || homes.has(first.parent_id)
    if (wasHere && isAway.has(first.id)) members.add(first.id)
  }
  return pasts.filter(({ first }) => members.has(first.id))
}

export function callOf({ created_at, created_by }: Creative): string {
  return `${created_by} ${created_at}`
}

function idOf({ id }: Creative): number {
  return id
}

/** An import numbers its items in a row, so the others have the ids between and around these. */
async function madeWith({ tx, actor }: Scope, rows: readonly Creative[]): Promise<Creative[]> {
  const sorted = rows.toSorted((a, b) => a.id - b.id)
  const found: Creative[] = []
  for (const [at, row] of sorted.entries()) {
    const directions = [
      ...(at === 0 ? [-1] : []),
      ...(sorted[at + 1]?.id === row.id + 1 ? [] : [1]),
    ]
    for (const direction of directions)
      for (const one of await runFrom(tx, row, direction, sorted[at + 1]?.id)) found.push(one)
  }
  const access = await loadAccess(tx, found, actor)
  return found.filter((row) => row.origin_id === 0 && access.allows(actor, row, 'read'))
}

async function runFrom(
  tx: Reader,
  start: Creative,
  direction: number,
  end = Infinity,
): Promise<Creative[]> {
  const run: Creative[] = []
  for (let from = start.id; ; from += direction * IDS_AT_ONCE) {
    const ids = Array.from({ length: IDS_AT_ONCE }, (_, at) => from + direction * (at + 1))
    const rows = await creatives.get(
      tx,
      ids.filter((id) => id > 0 && id < end),
    )
    const same = rows.filter((row) => callOf(row) === callOf(start))
    run.push(...same)
    if (same.length === 0 || same.length < rows.length) return run
  }
}

async function loadHistories(
  tx: Reader,
  rows: readonly Creative[],
): Promise<(row: Creative) => { first: Creative; replaced: string[] }> {
  const edited = rows.filter(({ version }) => version > 1).map(idOf)
  const all = await events.find(tx, { index: 'creative', equal: [edited] })
  const rewordings = all.filter((event) => event.replaced_length > 0).map(({ id }) => id)
  const texts = byId(await pastDescriptions.get(tx, rewordings))
  const ofRow = groupBy(all, (event) => event.creative_id)

  return (row) => {
    const edits = (ofRow.get(row.id) ?? []).toSorted((a, b) => a.version - b.version)
    return {
      first: edits.reduceRight((later, { before }) => ({ ...later, ...before }), row),
      replaced: edits.flatMap(({ id }) => texts.get(id)?.text ?? []),
    }
  }
}
