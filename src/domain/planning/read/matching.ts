import {
  holdsWords,
  nextChunkSize,
  type Scope,
  Shortlist,
  splitWords,
  unique,
} from '../../core/index.js'
import { Discussions } from '../../topics/index.js'
import {
  type Creative,
  creatives,
  descriptions,
  leastIdWithin,
  type Seen,
  shortcutsFor,
} from '../../tree/index.js'
import { fewByIndex, type Wanted } from './anywhere.js'
import type { Selection } from './cursor.js'

const FIRST_CHUNK = 200

/** The Creatives to look at next. */
interface Stretch {
  /** Their descriptions hold the words. */
  readonly described: ReadonlySet<number>
  /** Those, and the ones on which a message might. */
  readonly ids: number[]
  /** Where to go on, unless this is the end. */
  readonly last: number | undefined
}

/**
 * The entries whose description holds the words, or one of whose messages does. They go by id.
 * `count` is about how many a page holds.
 */
export async function* matching(
  scope: Scope,
  selection: Selection,
  { under, after: from, keep }: Wanted,
  count: number,
): AsyncGenerator<Seen[]> {
  const words = splitWords(selection.query ?? '')
  const discussions = new Discussions(scope, words)
  const shortlist = new Shortlist([
    ...shortcutsFor(scope, { under, tags: selection.tags }),
    (most) => fewByTimeOrProgress(scope, selection, most),
  ])

  let after: number | undefined = Math.max(from, under ? leastIdWithin(under) - 1 : 0)
  for (
    let [limit, walked] = [Math.min(count, FIRST_CHUNK), 0];
    after !== undefined;
    limit = nextChunkSize(limit)
  ) {
    // The entry at which a page stopped is found again, though it may have left the list.
    const rows = await shortlist.after(walked)
    const listed = rows && unique([from + 1, ...rows.map(({ id }) => id)])
    const { described, ids, last }: Stretch = listed
      ? await listedStretch(scope, words, listed, { after, limit })
      : await indexedStretch(scope, words, discussions, { after, limit })

    const entries = await keep(await creatives.get(scope.tx, ids))
    const others = entries.map(({ node }) => node.id).filter((id) => !described.has(id))
    const discussed = new Set(await discussions.among(others))
    yield entries.filter(({ node }) => described.has(node.id) || discussed.has(node.id))

    after = last
    walked += limit
  }
}

async function listedStretch(
  { tx }: Scope,
  words: readonly string[],
  listed: readonly number[],
  { after, limit }: { after: number; limit: number },
): Promise<Stretch> {
  const ids = listed
    .filter((id) => id > after)
    .sort((a, b) => a - b)
    .slice(0, limit)
  const holds = holdsWords(words)
  const rows = (await descriptions.get(tx, ids)).filter(({ text }) => holds(text))
  return { described: new Set(rows.map(({ id }) => id)), ids, last: ids[limit - 1] }
}

async function indexedStretch(
  { tx }: Scope,
  words: readonly string[],
  discussions: Discussions,
  { after, limit }: { after: number; limit: number },
): Promise<Stretch> {
  const [rows, candidates] = await Promise.all([
    descriptions.search(tx, { words, after, limit }),
    discussions.candidates(after, limit),
  ])
  const described = rows.map(({ id }) => id)
  const last = Math.min(described[limit - 1] ?? Infinity, candidates[limit - 1] ?? Infinity)
  return {
    described: new Set(described),
    ids: unique([...described, ...candidates]).filter((id) => id <= last),
    last: last === Infinity ? undefined : last,
  }
}

/** Leaves out `progress_max`, which a note passes here, though the index has it among the closed. */
async function fewByTimeOrProgress(
  scope: Scope,
  selection: Selection,
  most: number,
): Promise<Creative[] | undefined> {
  if (selection.updated_since === undefined && selection.progress_min !== 1) return undefined
  return fewByIndex(scope, { ...selection, progress_max: undefined }, most)
}
