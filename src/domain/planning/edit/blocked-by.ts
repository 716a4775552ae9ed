import { PleachError } from '../../../ports/index.js'
import { chainOf, isTrashed } from '../../access/index.js'
import { firstFew, quoted, type Scope, unique } from '../../core/index.js'
import {
  type Creative,
  creatives,
  isFinished,
  isStopped,
  seeIds,
  unknownCreative,
} from '../../tree/index.js'

const BLOCKERS_NAMED = 5

/** The new `blocked_by`. It keeps the blockers that the caller cannot see, and so cannot mean to drop. */
export async function requireBlockers(
  scope: Scope,
  asked: readonly number[],
  held: readonly number[] = [],
): Promise<number[]> {
  const named = await requireNewBlockers(scope, asked, held)
  const seen = await seeIds(scope, held)
  const unseen = await creatives.get(
    scope.tx,
    held.filter((id) => !seen.has(id)),
  )
  const wanted = unique([...named, ...unseen.filter((row) => !isTrashed(row)).map((row) => row.id)])
  const isSame = wanted.length === held.length && wanted.every((id) => held.includes(id))
  return isSame ? [...held] : wanted
}

/** The ids that the asked ones stand for: a link blocks as its origin. */
export async function requireNewBlockers(
  scope: Scope,
  asked: readonly number[],
  held: readonly number[],
): Promise<number[]> {
  const seen = await seeIds(scope, asked)
  return asked.map((id) => {
    const blocker = seen.get(id)?.content
    if (!blocker) throw unknownCreative(id)
    if (blocker.note && !held.includes(blocker.id))
      throw new PleachError(
        'conflict',
        `Creative ${id} is a note, which is never done, so it cannot be a blocker.`,
      )
    return blocker.id
  })
}

/** Names the open blockers, on it or above it, that the caller may read. */
export async function blockerWarnings(scope: Scope, creative: Creative): Promise<string[]> {
  if (!isStopped(creative)) return []

  const chain = await seeIds(scope, chainOf(creative))
  const blockers = await seeIds(
    scope,
    [...chain.values()].flatMap(({ node }) => node.blocked_by),
  )
  const open = [...blockers.values()]
    .map(({ content }) => content)
    .filter((blocker) => !isFinished(blocker))
  if (open.length === 0) return []

  const names = open.map(({ id, title }) => `[${id}] ${quoted(title)}`)
  return [`Creative ${creative.id} is blocked by ${firstFew(names, BLOCKERS_NAMED)}, still open.`]
}
