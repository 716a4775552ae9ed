import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import {
  budgetTooSmall,
  damagedCursor,
  defineCommand,
  field,
  fittingItems,
  RANGES,
  seal,
  splitWords,
  toJson,
  unseal,
} from '../../core/index.js'
import { requireTopic } from '../../topics/index.js'
import { progressMark, requireCreative } from '../../tree/index.js'
import { creativeHits, namedHit } from './creative-hits.js'
import { type Hit, messageHits } from './hits.js'
import { readQuery } from './query.js'

/** What an answer takes beside its results, at most. */
const FRAME_COST = 100

/** The Creative that a query names stands out of order, so the rest starts from the newest. */
const ABOVE_EVERY_ID = 10 ** 15 - 1

export interface SearchAnswer {
  readonly results: readonly Hit[]
  readonly has_more: boolean
  readonly next_cursor?: string
}

export const searchCommand = defineCommand({
  name: 'search',
  description:
    'Find the Creatives, and then the messages, that hold all the words, newest first. Any part of ' +
    'a word matches, in any letter case. Each result has a snippet and the call that opens it.',
  group: 'tree',
  input: () => ({
    query: field.query('The words. #150 also finds that id, and tag:ui that tag'),
    type: z.enum(['creative', 'message']).optional().describe('Only these'),
    under: field.id('Only in this subtree').optional(),
    topic_id: field.id('Only the messages of this topic').optional(),
    limit: field.ranged('Results per page', { ...RANGES.pageRows, usual: 20 }),
    max_chars: field.maxChars(),
    cursor: field.cursor('next_cursor of the page before, with the same query'),
  }),
  kind: 'read',
  async run(
    { query, type, under: underId, topic_id, limit, max_chars, cursor },
    scope,
  ): Promise<SearchAnswer> {
    if (type === 'creative' && topic_id !== undefined) {
      throw new PleachError(
        'invalid',
        'topic_id finds only messages, so it cannot go with type "creative". Leave one of them out.',
      )
    }
    const from = cursor === undefined ? undefined : readCursor(cursor)
    const under = underId === undefined ? undefined : await requireCreative(scope, underId, 'read')
    const topic =
      topic_id === undefined ? undefined : (await requireTopic(scope, topic_id, 'read')).topic
    const criteria = (kind: Hit['type'], count: number) => ({
      words: splitWords(query),
      under,
      count,
      before: from?.type === kind ? from.id : undefined,
    })

    const wantsCreatives = type !== 'message' && !topic && from?.type !== 'message'
    const asked = readQuery(query)
    const named = wantsCreatives && !from ? await namedHit(scope, asked, under) : undefined
    const hits = named ? [named] : []
    if (wantsCreatives)
      hits.push(
        ...(await creativeHits(scope, criteria('creative', limit + 1 - hits.length), asked)),
      )
    if (type !== 'creative')
      hits.push(
        ...(await messageHits(scope, criteria('message', limit + 1 - hits.length), topic?.id)),
      )

    const results = fittingItems(hits.slice(0, limit), max_chars - FRAME_COST)
    const last = results.at(-1)
    if (results.length === hits.length) return { results, has_more: false }
    if (!last) throw budgetTooSmall(FRAME_COST + toJson(hits[0]).length + 1)

    const before = last === named ? ABOVE_EVERY_ID : last.id
    return { results, has_more: true, next_cursor: seal(`${last.type}.${before}`) }
  },
  render: ({ results, next_cursor }) =>
    [
      ...results.map(hitText),
      ...(next_cursor ? [`There are more. Search again with the cursor ${next_cursor}`] : []),
    ].join('\n') || 'Nothing matches.',
})

function readCursor(cursor: string): { type: string; id: number } {
  const [, type, id] = /^(creative|message)\.(\d{1,15})$/.exec(unseal(cursor) ?? '') ?? []
  if (type === undefined) throw damagedCursor()
  return { type, id: Number(id) }
}

function hitText(hit: Hit): string {
  if (hit.type === 'message')
    return `Message ${hit.id} in topic ${hit.topic_id}, by ${hit.author}\n  ${hit.snippet}`
  const head = `[${hit.id}] ${hit.title} (${progressMark(hit)})`
  return hit.snippet === hit.title ? head : `${head}\n  ${hit.snippet}`
}
