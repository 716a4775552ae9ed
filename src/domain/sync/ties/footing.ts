import { PleachError } from '../../../ports/index.js'
import { isInbox, isTrashed, isWithin, pathUnder } from '../../access/index.js'
import { quoted, type Scope, step } from '../../core/index.js'
import { type Creative, creatives } from '../../tree/index.js'
import type { StoredTie } from './stored.js'
import type { Tie } from './tables.js'

/** Where a plan stands in the tree now. */
export interface Footing {
  /** The parent of its top-level items; none at the top level. The caller may be unable to read it. */
  readonly home: Creative | undefined
  /** Its top-level items, or `all` if every child of the home is one. */
  readonly tops: readonly Creative[] | 'all'
}

/** A tie follows its subtree, wherever that has been moved since the last sync. */
export async function footingOf({ tx }: Scope, stored: StoredTie): Promise<Footing> {
  const { tie, tops: held, items } = stored
  const former = await creatives.get(
    tx,
    held.map((top) => top.creative_id),
  )
  const live = former.filter((row) => !isTrashed(row))
  const [first] = live.toSorted((a, b) => a.path.length - b.path.length)

  if (tie.shape === 'under') {
    if (!first) throw inTheTrash(tie)
    return { home: first, tops: 'all' }
  }

  const hasLeft = first && live.every((row) => row.parent_id !== tie.home_id)
  const isTogether =
    first && live.every((row) => row.parent_id === first.parent_id || isWithin(row, first))
  const homeId = hasLeft && (tie.shape === 'one' || isTogether) ? first.parent_id : tie.home_id
  const home = await creatives.getOne(tx, homeId)
  if (first && tie.shape === 'one') return { home, tops: [first] }

  // An item can have come up to them, as when the heading above it was deleted.
  const known = new Set([...items, ...held].map((row) => row.creative_id))
  const siblings = await creatives.find(tx, { index: 'path', equal: [pathUnder(home)] })
  const tops = siblings.filter((row) => known.has(row.id) && !isTrashed(row))
  if (tops.length === 0 && !first) throw inTheTrash(tie)
  return { home, tops: tops.length > 1 ? spanOf(siblings, tops) : tops }
}

/** What stands between two of a plan's top-level items is one too, unless another tie has it. */
export async function withThoseBetween(
  { tx }: Scope,
  { home, tops }: Footing,
): Promise<Footing['tops']> {
  if (tops === 'all' || tops.length <= 1) return tops
  return spanOf(await creatives.find(tx, { index: 'path', equal: [pathUnder(home)] }), tops)
}

function spanOf(siblings: readonly Creative[], tops: readonly Creative[]): Creative[] {
  const ids = new Set(tops.map(({ id }) => id))
  const isTop = ({ id }: Creative): boolean => ids.has(id)
  return siblings
    .slice(siblings.findIndex(isTop), siblings.findLastIndex(isTop) + 1)
    .filter((row) => !isInbox(row))
}

function inTheTrash({ file }: Tie): PleachError {
  return new PleachError(
    'conflict',
    `The subtree that ${quoted(file)} is tied to is in the trash, so nothing was synced. Undelete it, or untie the file (--untie) and sync again to import it anew.`,
    {
      next: [
        step('See the trash', 'creative_trash'),
        step('Untie the file', 'sync_untie', { file }),
      ],
    },
  )
}
