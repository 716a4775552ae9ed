import { moreLine, oneLine, prefixLines, type Scope, unique } from '../../core/index.js'
import { recentComments } from '../../topics/index.js'
import {
  agentCostLines,
  costMark,
  type Creative,
  descriptions,
  hostDataLines,
  hostDataOf,
  isLink,
  loadCosts,
  loadTaskFacts,
  progressMark,
  taskMarks,
} from '../../tree/index.js'
import { completionLines, completionOf } from './completions.js'
import type { View, ViewOptions } from './view.js'
import type { Entry } from './walk.js'

const LEGEND = '<!-- format: [id] description (progress%) -->'
const NOTHING = '(no Creatives)'

export function outlineView(scope: Scope, options: ViewOptions): View<string, string> {
  const { max_chars, include_comments } = options
  const showsBody = ({ node, trail }: Entry) => node.id === options.id && trail.length === 1
  const frame = (lines: readonly string[], cursor: string | undefined) => {
    const args = { cursor, max_chars, ...(include_comments && { include_comments }) }
    const more = cursor === undefined ? [] : ['', moreLine('creative_retrieval_service', args)]
    return [LEGEND, ...lines, ...more].join('\n')
  }

  return {
    leastCost: (entry) => lineOf(entry).length,
    frameCost: (cursor) => frame([], cursor).length,
    answer: (pieces, cursor) =>
      frame(pieces.length > 0 ? pieces.map(({ item }) => item) : [NOTHING], cursor),

    async load(entries) {
      const ids = unique(entries.map(({ content }) => content.id))
      const comments = include_comments ? await recentComments(scope, ids) : undefined
      const contents = entries.map(({ content }) => content)
      const factsOf = await loadTaskFacts(scope, contents)
      const costOf = await loadCosts(scope, contents)
      const opened = entries.find(showsBody)
      const description = opened
        ? (await descriptions.getKnown(scope.tx, opened.content.id)).text
        : ''
      const completed = opened ? await completionOf(scope, opened.content) : {}

      return (entry) => {
        const text = entry === opened ? bodyOf(description, entry.content) : ''
        const indent = '  '.repeat(entry.trail.length)
        const cost = costOf(entry.content)
        const marks = [...taskMarks(factsOf(entry.content)), ...(cost ? [costMark(cost)] : [])]
        return {
          text,
          async piece({ start, end }) {
            const said = end === text.length ? (comments?.get(entry.content.id) ?? []) : []
            const facts =
              entry === opened && start === 0
                ? [
                    ...completionLines(completed),
                    ...hostDataLines(hostDataOf(entry.content)),
                    ...(cost ? agentCostLines(cost) : []),
                  ]
                : []
            const item = [
              lineOf(entry, marks) +
                (options.include_version && entry.trail.length === 1
                  ? ` version ${entry.content.version}`
                  : '') +
                (start > 0 ? ` continued from character ${start}` : ''),
              ...facts.map((line) => indent + line),
              ...(end > start ? [prefixLines(text.slice(start, end), `${indent}> `)] : []),
              ...said.map(
                (comment) =>
                  `${indent}* ${comment.author} in topic ${comment.topic_id}: ${oneLine(comment.content)}`,
              ),
            ].join('\n')
            return { entry, item, cost: item.length + 1 }
          },
        }
      }
    },
  }
}

function lineOf({ node, content, trail }: Entry, facts: readonly string[] = []): string {
  const marks = [
    ...facts,
    isLink(node) && `link to ${node.origin_id}`,
    (node.archived || content.archived) && 'archived',
    ...content.tags.map((tag) => `#${tag}`),
  ].filter(Boolean)
  return [
    `${'  '.repeat(trail.length - 1)}- [${node.id}] ${content.title} (${progressMark(content)})`,
    ...marks,
  ].join(' ')
}

/** What the title does not show. After a title that was shortened, that is all of it. */
function bodyOf(description: string, { title }: Creative): string {
  const text = description.trimStart()
  return text.startsWith(title)
    ? text
        .slice(title.length)
        .replace(/^\s*[\r\n]/, '')
        .trimEnd()
    : description
}
