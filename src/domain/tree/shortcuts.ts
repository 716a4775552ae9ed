import type { Reader } from '../../ports/index.js'
import { allActors, allows } from '../access/index.js'
import {
  ifFewer,
  inOrder,
  type Level,
  type Listing,
  type Scope,
  type Shortcut,
} from '../core/index.js'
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

/** One for each part of the filter, and one for a guest's shares. */
export function shortcutsFor(
  scope: Scope,
  { under, tags = [], level }: Filter,
): Shortcut<Creative>[] {
  return [
    (most) => smallSubtree(scope.tx, under, most),
    (most) => smallReach(scope, most, level),
    (most) => fewTagged(scope.tx, tags, most),
  ]
}

/** `inOrder` for Creatives, with the shortcuts for the filter. */
export function creativesInOrder<Key extends keyof Creative, Kept>(
  scope: Scope,
  filter: Filter,
  listing: Omit<Listing<Pick<Creative, Key>, Creative, Kept>, 'isNarrow'>,
): AsyncGenerator<Kept[]> {
  const { level = 'read' } = filter
  return inOrder({
    ...listing,
    // A write conflicts with changes to all that it reads, so a claim starts with the index.
    isNarrow: level === 'read' && !allows(scope.actor.access, 'read'),
    shortcuts: [...shortcutsFor(scope, filter), ...listing.shortcuts],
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
