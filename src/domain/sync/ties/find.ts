import { PleachError, type Reader } from '../../../ports/index.js'
import { chainOf, isTrashed, loadAccess } from '../../access/index.js'
import { byId, quoted, type Scope, step, unique } from '../../core/index.js'
import { type Creative, creatives } from '../../tree/index.js'
import { type Tie, ties, tieTops } from './tables.js'

/** A flat list has a top for each task, and its first few say who may know of it. */
const TOPS_SAMPLED = 20

export interface TieName {
  readonly file: string
  readonly repository?: string | undefined
}

/** A tie that the caller may know of. */
export interface SeenTie {
  readonly tie: Tie
  /** The first few of its tops that they may read, also those in the trash. */
  readonly tops: readonly Creative[]
  readonly mayWrite: boolean
}

export async function seeTies({ tx, actor }: Scope, rows: readonly Tie[]): Promise<SeenTie[]> {
  const seen: SeenTie[] = []
  for (const tie of rows) {
    const held = await tieTops.find(tx, { index: 'tie', equal: [tie.id], limit: TOPS_SAMPLED })
    const all = await creatives.get(
      tx,
      held.map((top) => top.creative_id),
    )
    const access = await loadAccess(tx, all, actor)
    const tops = all.filter((top) => access.allows(actor, top, 'read'))
    const mayWrite = tops.every((top) => access.allows(actor, top, 'write'))
    if (tops.length > 0) seen.push({ tie, tops, mayWrite })
  }
  return seen
}

export function isOfRepository(tie: Tie, repository: string | undefined): boolean {
  return !repository || tie.repository === '' || tie.repository === repository
}

/** The tie of this name that the caller may know of. `id` chooses among several. */
export async function findTie(
  scope: Scope,
  { file, repository }: TieName,
  id?: number,
): Promise<SeenTie | undefined> {
  const named = await ties.find(scope.tx, { index: 'file', equal: [file] })
  let found = await seeTies(
    scope,
    named.filter((tie) => isOfRepository(tie, repository)),
  )
  const preferences = [
    ({ tops }: SeenTie) => tops.some((top) => top.id === id),
    ({ tie }: SeenTie) => tie.home_id === id,
    ({ tie }: SeenTie) => tie.repository === repository,
  ]
  for (const isPreferred of preferences)
    if (found.some(isPreferred)) found = found.filter(isPreferred)
  if (found.length <= 1) return found[0]

  const ids = found.flatMap(({ tops }) => tops.slice(0, 1).map((top) => top.id))
  throw new PleachError(
    'conflict',
    `Several files named ${quoted(file)} are tied, to Creatives ${ids.join(', ')}. Say which with id (--id), or name the repository.`,
    { details: { creative_ids: ids }, next: [step('List them', 'sync_list', { file })] },
  )
}

export function requireWritable({ tie, mayWrite }: SeenTie): Tie {
  if (mayWrite) return tie
  throw needsWrite('the subtree', tie)
}

/** To end a tie, or change its file or reading, bears on those who have its other tops too. */
export async function requireWholeTie({ tx, actor }: Scope, tie: Tie): Promise<void> {
  const held = await tieTops.find(tx, { index: 'tie', equal: [tie.id] })
  const tops = await creatives.get(
    tx,
    held.map((top) => top.creative_id),
  )
  const access = await loadAccess(tx, tops, actor)
  // One that has left is in nobody's way.
  const isThere = (top: Creative) =>
    tie.shape !== 'several' || (top.parent_id === tie.home_id && !isTrashed(top))
  if (tops.some((top) => isThere(top) && !access.allows(actor, top, 'write')))
    throw needsWrite('all', tie)
}

function needsWrite(what: string, { file }: Tie): PleachError {
  return new PleachError(
    'forbidden',
    `This needs write access to ${what} that ${quoted(file)} is tied to. Ask an admin of it to share it with you.`,
  )
}

/** The Creative that stands for a tie in answers, if there is one that the caller may read. */
export async function topOf({ tx, actor }: Scope, seen: SeenTie): Promise<Creative | undefined> {
  const { tie, tops } = seen
  if (tie.shape !== 'several') return tops[0]

  const home = await creatives.getOne(tx, tie.home_id)
  if (!home || isTrashed(home)) return undefined
  return (await loadAccess(tx, [home], actor)).allows(actor, home, 'read') ? home : undefined
}

/** By Creative, the tie whose top it is. One of several that has left its home is free. */
export async function tiesAt(tx: Reader, rows: readonly Creative[]): Promise<Map<number, Tie>> {
  const known = byId(rows)
  const tops = await tieTops.find(tx, { index: 'creative', equal: [[...known.keys()]] })
  const holders = byId(await ties.get(tx, unique(tops.map((top) => top.tie_id))))

  const found = new Map<number, Tie>()
  for (const { tie_id, creative_id } of tops) {
    const tie = holders.get(tie_id)
    if (tie && (tie.shape !== 'several' || tie.home_id === known.get(creative_id)?.parent_id))
      found.set(creative_id, tie)
  }
  return found
}

/** The tie that a Creative belongs to: the nearest one, at it or above it. */
export async function tieAround(tx: Reader, row: Creative): Promise<Tie | undefined> {
  const chain = chainOf(row)
  const found = await tiesAt(tx, await creatives.get(tx, chain))
  return chain.map((id) => found.get(id)).find((tie) => tie !== undefined)
}
