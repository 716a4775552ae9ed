import { byId, isoTime, type Scope, toJson, unique } from '../../core/index.js'
import { type RecentComment, recentComments } from '../../topics/index.js'
import {
  type CostByAgent,
  descriptions,
  type HostData,
  hostDataOf,
  isLink,
  loadCosts,
  loadTaskFacts,
  type TaskFacts,
} from '../../tree/index.js'
import { loadChildCounts } from './child-counts.js'
import { type Completed, completionOf } from './completions.js'
import type { Piece, View, ViewOptions } from './view.js'

/** The keys and the shortest values of an entry. */
const LEAST_ENTRY = 250

export interface CreativeJson extends TaskFacts, HostData, Completed {
  readonly id: number
  readonly description: string
  /** These two come with a part of a description that is spread over pages. */
  readonly description_offset?: number
  readonly description_length?: number
  readonly description_html?: string
  readonly progress: number
  /** Of the attempts on it and under it, if there were any. */
  readonly cost?: CostByAgent
  readonly parent_id: number | null
  readonly tags: readonly string[]
  readonly note: boolean
  readonly archived: boolean
  readonly linked: boolean
  readonly origin_id: number | null
  readonly has_children: boolean
  readonly children_count: number
  readonly version: number
  readonly created_at: string
  readonly updated_at: string
  readonly recent_comments?: readonly RecentComment[]
  readonly children: CreativeJson[]
}

export interface CreativesJson {
  /** On a later page, also the entries whose parents were on an earlier one. */
  readonly creatives: readonly CreativeJson[]
  readonly truncated: boolean
  readonly next_cursor?: string
  readonly max_chars: number
}

export function jsonView(scope: Scope, options: ViewOptions): View<CreativeJson, CreativesJson> {
  const answer = (pieces: readonly Piece<CreativeJson>[], next_cursor: string | undefined) => ({
    creatives: nest(pieces),
    truncated: next_cursor !== undefined,
    ...(next_cursor !== undefined && { next_cursor }),
    max_chars: options.max_chars,
  })

  return {
    answer,
    leastCost: ({ content }) => LEAST_ENTRY + content.description_length,
    frameCost: (cursor) => toJson(answer([], cursor)).length,

    async load(entries) {
      const contents = entries.map(({ content }) => content)
      const ids = unique(contents.map(({ id }) => id))
      const texts = byId(await descriptions.get(scope.tx, ids))
      const factsOf = await loadTaskFacts(scope, contents)
      const costOf = await loadCosts(scope, contents)
      const countOf = await loadChildCounts(scope, contents, options.include_archived ?? false)
      const comments = options.include_comments ? await recentComments(scope, ids) : undefined
      const opened = entries.find(({ node }) => node.id === options.id)
      const completed = opened && (await completionOf(scope, opened.content))

      return (entry) => {
        const { node, content } = entry
        const text = texts.get(content.id)?.text ?? ''
        const cost = costOf(content)
        return {
          text,
          async piece({ start, end, isPart }) {
            const description = text.slice(start, end)
            const item: CreativeJson = {
              id: node.id,
              description,
              ...(isPart && { description_offset: start, description_length: text.length }),
              ...(options.html && {
                description_html: await scope.services.markdown.toHtml(description),
              }),
              progress: content.progress,
              ...(cost && { cost }),
              parent_id: entry.parentId,
              tags: content.tags,
              note: content.note,
              archived: node.archived || content.archived,
              ...factsOf(content),
              ...(entry === opened && completed),
              ...hostDataOf(content),
              linked: isLink(node),
              origin_id: node.origin_id || null,
              has_children: countOf(content) > 0,
              children_count: countOf(content),
              version: content.version,
              created_at: isoTime(node.created_at),
              updated_at: isoTime(content.updated_at),
              ...(comments && { recent_comments: comments.get(content.id) ?? [] }),
              children: [],
            }
            return { entry, item, cost: toJson(item).length + 1 }
          },
        }
      }
    },
  }
}

function nest(pieces: readonly Piece<CreativeJson>[]): CreativeJson[] {
  const top: CreativeJson[] = []
  const latest: (CreativeJson | undefined)[] = []
  for (const { entry, item } of pieces) {
    const depth = entry.trail.length - 1
    const siblings = latest[depth - 1]?.children ?? top
    siblings.push(item)
    latest[depth] = item
  }
  return top
}
