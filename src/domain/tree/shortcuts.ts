import type { Reader } from '../../ports/index.js'
import { allActors, allows } from '../access/index.js'
import { ifFewer, inOrder, type Level, type Listing, type Scope } from '../core/index.js'
import { type Creative, creatives, PRIORITIES, type Readiness, smallSubtree } from './creatives.js'
import { smallReach } from './reach.js'
import { taggedIds } from './tags.js'

/** The parts of a filter that have a shortcut. */
interface Filter {
  readonly under?: Creative
  readonly tags?: readonly string[]
  /** What the caller needs on a Creative for it to count. Read, unless given. */
  readonly level?: Level
}

/** `inOrder` for Creatives, with a shortcut for each part of the filter and for a guest's shares. */
export function creativesInOrder<Key extends keyof Creative, Kept>(
  scope: Scope,
  { under, tags = [], level = 'read' }: Filter,
  listing: Omit<Listing<Pick<Creative, Key>, Creative, Kept>, 'isNarrow'>,
): AsyncGenerator<Kept[]> {
  const { tx, actor } = scope
  return inOrder({
    ...listing,
    // A write conflicts with changes to all that it reads, so a claim starts with the index.
    isNarrow: level === 'read' && !allows(actor.access, 'read'),
    shortcuts: [
      (most) => smallSubtree(tx, under, most),
      (most) => smallReach(scope, most, level),
      (most) => fewTagged(tx, tags, most),
      ...listing.shortcuts,
    ],
  })
}

/** What an actor has, or else what anyone has. Most tasks are nobody's. */
export async function fewAssigned(
  tx: Reader,
  wanted: { assigneeId?: number; states: readonly Readiness[]; priorities?: readonly number[] },
  most: number,
): Promise<Creative[] | undefined> {
  const { assigneeId, states, priorities = PRIORITIES } = wanted
  const holders = assigneeId ?? (await allActors(tx)).map(({ id }) => id)
  const equal = [holders, states, priorities]
  return ifFewer(await creatives.find(tx, { index: 'work', equal, limit: most }), most)
}

async function fewTagged(
  tx: Reader,
  tags: readonly string[],
  most: number,
): Promise<Creative[] | undefined> {
  const ids = await taggedIds(tx, tags, 0, most)
  return tags.length > 0 && ids.length < most ? creatives.get(tx, ids) : undefined
}
