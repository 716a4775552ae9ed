import { isWithin } from '../../access/index.js'
import { byId, holdsWords, type Scope, takeFirst } from '../../core/index.js'
import {
  type Creative,
  creatives,
  creativesInOrder,
  descriptions,
  hasAnyTag,
  isLink,
  see,
  seeIds,
  taggedNewestFirst,
} from '../../tree/index.js'
import type { Criteria, Hit } from './hits.js'
import type { Query } from './query.js'
import { snippetOf } from './snippet.js'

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
  const { id, tags, rest } = query
  const byWords = await collect(scope, criteria, [], id)
  const byTags = tags.length > 0 ? await collect(scope, { ...criteria, words: rest }, tags) : []
  return [...byId([...byWords, ...byTags]).values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, criteria.count)
}

/** Those that hold all the words and have all the tags. */
function collect(
  scope: Scope,
  { words, under, before, count }: Criteria,
  tags: readonly string[],
  exceptId?: number,
): Promise<Hit[]> {
  const { tx } = scope
  const holds = holdsWords(words)
  const isWanted = (row: Creative) =>
    row.id !== exceptId &&
    !isLink(row) &&
    (!under || isWithin(row, under)) &&
    tags.every((tag) => hasAnyTag(row, [tag]))

  const [tag] = tags
  const idsBelow = async (after: number | undefined, limit: number) =>
    tag !== undefined && words.length === 0
      ? taggedNewestFirst(tx, tag, after, limit)
      : (await descriptions.search(tx, { words, after, descending: true, limit })).map(
          ({ id }) => id,
        )

  const filter = { under, tags: tags.slice(0, 1) }
  const hits = creativesInOrder<'id', Hit>(scope, filter, {
    stretch: async (last, limit) =>
      (await creatives.get(tx, await idsBelow(last?.id, limit))).reverse(),
    compare: (a, b) => b.id - a.id,
    async keep(rows) {
      const seen = (await see(scope, rows.filter(isWanted))).map(({ node }) => node)
      const texts = byId(
        await descriptions.get(
          tx,
          seen.map(({ id }) => id),
        ),
      )
      return seen.flatMap((row) => {
        const text = texts.get(row.id)?.text ?? ''
        return holds(text) ? hitOf(row, text, words) : []
      })
    },
    after: before === undefined ? undefined : { id: before },
    count,
    shortcuts: [],
  })
  return takeFirst(hits, count)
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
