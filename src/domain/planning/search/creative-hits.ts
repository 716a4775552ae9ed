import { isWithin } from '../../access/index.js'
import { byId, foldText, type RowOf, type Scope } from '../../core/index.js'
import {
  type Creative,
  descriptions,
  FEW,
  hasAnyTag,
  seeIds,
  taggedNewestFirst,
} from '../../tree/index.js'
import type { Criteria, Hit } from './hits.js'
import type { Query } from './query.js'
import { snippetOf } from './snippet.js'

const LONGEST_CHUNK = 500

type Description = RowOf<typeof descriptions>

/** Gives the next descriptions below an id, newest first. */
type Source = (before: number | undefined, limit: number) => Promise<Description[]>

/** The Creative that `#150` names. */
export async function namedHit(
  scope: Scope,
  { id }: Query,
  under: Creative | undefined,
): Promise<Hit | undefined> {
  const seen = id === undefined ? undefined : (await seeIds(scope, [id])).get(id)
  if (!seen || (under && !isWithin(seen.node, under))) return undefined

  const { text } = await descriptions.getKnown(scope.tx, seen.content.id)
  return hitOf({ ...seen.content, id: seen.node.id }, text, [])
}

/** Those that hold the words, or have the query's tags and hold the rest. Newest first. */
export async function creativeHits(scope: Scope, criteria: Criteria, query: Query): Promise<Hit[]> {
  const source = holding(scope, criteria.words)
  const byWords = await collect(scope, source, criteria, ({ id }) => id !== query.id)
  const byTags = await taggedHits(scope, criteria, query)
  return [...byId([...byWords, ...byTags]).values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, criteria.count)
}

async function taggedHits(scope: Scope, criteria: Criteria, { tags, rest }: Query): Promise<Hit[]> {
  const [first] = tags
  if (first === undefined) return []

  const words = rest.map(foldText)
  const isWanted = (creative: Creative, text: string) => {
    const folded = words.length > 0 ? foldText(text) : ''
    return (
      tags.every((tag) => hasAnyTag(creative, [tag])) &&
      words.every((word) => folded.includes(word))
    )
  }
  const wordsNarrowMore =
    words.length > 0 && (await taggedNewestFirst(scope.tx, first, undefined, FEW)).length === FEW
  const source = wordsNarrowMore ? holding(scope, rest) : tagged(scope, first)
  return collect(scope, source, { ...criteria, words: rest }, isWanted)
}

function holding({ tx }: Scope, words: readonly string[]): Source {
  return (after, limit) => descriptions.search(tx, { words, after, descending: true, limit })
}

function tagged({ tx }: Scope, tag: string): Source {
  return async (before, limit) =>
    (await descriptions.get(tx, await taggedNewestFirst(tx, tag, before, limit))).reverse()
}

async function collect(
  scope: Scope,
  source: Source,
  { words, under, before, count }: Criteria,
  isWanted: (creative: Creative, text: string) => boolean,
): Promise<Hit[]> {
  const hits: Hit[] = []
  for (
    let after = before, limit = count;
    hits.length < count;
    limit = Math.min(LONGEST_CHUNK, limit * 4)
  ) {
    const found = await source(after, limit)
    const seen = await seeIds(
      scope,
      found.map(({ id }) => id),
    )
    for (const { id, text } of found) {
      const creative = seen.get(id)?.content
      if (!creative || (under && !isWithin(creative, under)) || hits.length === count) continue
      if (isWanted(creative, text)) hits.push(hitOf(creative, text, words))
    }
    after = found[limit - 1]?.id
    if (after === undefined) break
  }
  return hits
}

function hitOf(creative: Creative, text: string, words: readonly string[]): Hit {
  const { id, title, progress, note, archived } = creative
  return {
    type: 'creative',
    id,
    title,
    progress,
    ...(note && { note }),
    ...(archived && { archived }),
    snippet: snippetOf(text, words),
    open: { tool: 'creative_retrieval_service', arguments: { id } },
  }
}
