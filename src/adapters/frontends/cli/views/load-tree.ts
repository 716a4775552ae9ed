import { RANGES } from '../../../../domain/core/index.js'
import type { CreativeJson } from '../../../../domain/planning/index.js'
import { costMark, taskMarks, titleOf } from '../../../../domain/tree/index.js'
import type { Args } from '../subcommand.js'
import type { Terminal } from '../terminal.js'
import type { TreeNode } from './tree-view.js'

interface Loading extends TreeNode {
  readonly contentId: number
  readonly count: number
  readonly children: Loading[]
}

/** Follows the pages, and hangs the entries of each under the parents that earlier ones left open. */
export async function loadTree({ workspace }: Terminal, args: Args): Promise<TreeNode[]> {
  const roots: Loading[] = []
  const level = Number(args.level)
  let open: Loading[] = []

  const add = (entry: CreativeJson): void => {
    if (!entry.description_offset) {
      const above = open.slice(
        0,
        open.findLastIndex((node, depth) => isOpenFor(node, entry) && depth + 1 < level) + 1,
      )
      const node = toNode(entry, above.length + 1 >= level)
      const siblings = above.at(-1)?.children ?? roots
      siblings.push(node)
      open = [...above, node]
    }
    entry.children.forEach(add)
  }

  let cursor: string | undefined
  do {
    const page = await workspace.call('creative_retrieval_service', {
      ...args,
      format: 'json',
      max_chars: RANGES.maxChars.most,
      cursor,
    })
    page.creatives.forEach(add)
    cursor = page.next_cursor
  } while (cursor !== undefined)
  return roots
}

function isOpenFor(node: Loading, entry: CreativeJson): boolean {
  return node.contentId === entry.parent_id && node.children.length < node.count
}

function toNode(entry: CreativeJson, isDeepest: boolean): Loading {
  const { id, progress, note, origin_id, archived, tags, children_count } = entry
  const marks = [
    ...(progress < 1 ? taskMarks(entry) : []),
    entry.cost && costMark(entry.cost),
    origin_id && `link to ${origin_id}`,
    archived && 'archived',
    ...tags.map((tag) => `#${tag}`),
  ]
  return {
    id,
    title: titleOf(entry.description),
    progress,
    note,
    marks: marks.filter((mark) => typeof mark === 'string'),
    unloaded: isDeepest ? children_count : 0,
    contentId: origin_id ?? id,
    count: children_count,
    children: [],
  }
}
