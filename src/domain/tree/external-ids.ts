import { PleachError, type Reader } from '../../ports/index.js'
import { isGuest, isTrashed } from '../access/index.js'
import { defineTable, type Findings, quoted, type Scope, step, text } from '../core/index.js'
import { type Creative, creatives } from './creatives.js'
import { seeIds } from './seen.js'
import type { WorkingSet } from './working-set.js'

/**
 * The `external_id` of each Creative that has one and is not in the trash, by the Creative's id.
 * A table of its own, since a unique index on the column would also hold the many empty values.
 */
export const externalIds = defineTable('external_ids', {
  columns: { key: text },
  unique: { key: ['key'] },
})

/** It checks no access. */
export async function holderOfExternalId(tx: Reader, key: string): Promise<Creative | undefined> {
  const entry = await externalIds.first(tx, { index: 'key', equal: [key] })
  return entry && creatives.getOne(tx, entry.id)
}

/**
 * Gives each row the id that it asks for, or refuses. One that comes back from the trash loses its
 * id instead if that was taken meanwhile, so that nothing can keep it from coming back.
 */
export async function settleExternalIds(set: WorkingSet): Promise<void> {
  const { tx } = set
  if (set.all().some((row) => row.external_id !== (set.before(row)?.external_id ?? '')))
    refuseGuest(set.scope)

  const changed = set.all().filter((row) => keyOf(row) !== keyOf(set.before(row)))
  await externalIds.delete(
    tx,
    changed.filter((row) => keyOf(set.before(row)) !== ''),
  )

  const asking = changed.filter((row) => keyOf(row) !== '')
  const taken = await externalIds.find(tx, { index: 'key', equal: [asking.map(keyOf)] })
  const holders = new Map(taken.map(({ key, id }) => [key, id]))

  for (const row of asking) {
    const holderId = holders.get(row.external_id)
    const before = set.before(row)
    if (holderId === undefined) holders.set(row.external_id, row.id)
    else if (before && isTrashed(before)) set.revise(row).external_id = ''
    else throw await externalIdTaken(set.scope, row.external_id, holderId)
  }
  await externalIds.insert(tx, asking.flatMap(entryOf))
}

/** A guest who took an id could block a host's upsert, or have it write where the guest reads. */
function refuseGuest({ actor }: Scope): void {
  if (![actor, ...(actor.limitedBy ?? [])].some(isGuest)) return
  throw new PleachError(
    'forbidden',
    'External ids hold for the whole workspace, so a guest cannot give or change one. Leave it out, or ask a member.',
  )
}

/** It names the holder only to a caller who may read that. */
async function externalIdTaken(
  scope: Scope,
  external_id: string,
  holderId: number,
): Promise<PleachError> {
  const taken = `The external id ${quoted(external_id)} is taken`
  if (!(await seeIds(scope, [holderId])).has(holderId))
    return new PleachError('conflict', `${taken}. Choose another.`, { details: { external_id } })

  return new PleachError(
    'conflict',
    `${taken} by Creative ${holderId}. Update that one, or choose another.`,
    {
      details: { external_id, creative_id: holderId },
      next: [step('See it', 'creative_find', { external_id })],
    },
  )
}

export async function checkExternalIds(
  stored: readonly Creative[],
  findings: Findings,
): Promise<void> {
  const entries = await externalIds.find(findings.tx, { index: 'id' })
  const holders = new Map<string, Creative>()
  for (const row of stored.filter((one) => keyOf(one) !== '')) {
    const holder = holders.get(row.external_id)
    if (!holder) holders.set(row.external_id, row)
    else {
      const problem = `it has the same external id as ${holder.id}`
      findings.lost('creatives', row.id, problem, 'Give one of the two another external_id.')
    }
  }

  const right = new Set(entries.filter(({ id, key }) => holders.get(key)?.id === id))
  const keys = new Set([...right].map(({ key }) => key))
  await findings.rows(
    externalIds,
    entries.filter((entry) => !right.has(entry)),
    [],
  )
  await findings.missing(
    externalIds,
    [...holders.values()].flatMap(entryOf).filter(({ key }) => !keys.has(key)),
  )
}

function keyOf(row: Creative | undefined): string {
  return row && row.external_id !== '' && !isTrashed(row) ? row.external_id : ''
}

function entryOf(row: Creative): { id: number; key: string }[] {
  return keyOf(row) === '' ? [] : [{ id: row.id, key: row.external_id }]
}
