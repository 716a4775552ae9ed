import { LIMITS, RANGES } from '../../domain/commands/limits.js'
import type { CreativeJson } from '../../domain/retrieval/json-view.js'
import { titleOf } from '../../domain/tree/creatives.js'
import { type Args, isOn, textOf } from './form.js'
import { importForm } from './import-form.js'
import type { Form, Session } from './session.js'
import { progressBar, treeLines, type TreeNode } from './tree-view.js'

const RETRIEVE = 'creative_retrieval_service'

export const treeForms: readonly Form[] = [
  importForm,
  {
    words: 'tree',
    positionals: { id: '[ID]' },
    summary: 'Show the tree and its progress',
    examples: ['tree', 'tree 3 --level 2 --notes', 'tree --tags bug'],
    command: RETRIEVE,
    flags: {
      level: { type: 'integer', description: 'Levels to show; all unless given' },
      notes: { type: 'boolean', description: 'List the notes, which are otherwise only counted' },
    },
    async run({ notes, ...args }, session) {
      const asked = { level: LIMITS.depth.max, ...args }
      const isForAProgram =
        session.isJson ||
        ['format', 'cursor', 'max_chars', 'include_comments'].some((key) => key in args)
      if (isForAProgram) return session.answer(RETRIEVE, asked)

      const roots = await loadTree(session, asked)
      if (roots.length > 0)
        return session.out.raw(treeLines(roots, session.out, isOn(notes)).join('\n'))
      session.out.text(
        Object.keys(args).length > 0
          ? 'Nothing matches.'
          : 'The tree is empty. Start it with: pleach import plan.md, or pleach add "Title"',
      )
    },
  },
  {
    words: 'show',
    positionals: { id: 'ID' },
    summary: 'Show one Creative with its text and latest messages',
    command: RETRIEVE,
    run: (args, session) => session.answer(RETRIEVE, { level: 2, include_comments: true, ...args }),
  },
  {
    words: 'add',
    positionals: { description: '[TEXT]' },
    summary: 'Add a task; its first line is the title',
    examples: [
      'add "Ship 1.0"',
      'add "Write the notes" --parent 3 --tags docs',
      'add --origin 7 --parent 3',
    ],
    command: 'creative_create_service',
  },
  {
    words: 'edit',
    positionals: { id: 'ID', text: '[TEXT]' },
    summary: 'Change or move a Creative',
    examples: ['edit 7 "A better title"', 'edit 7 --parent 3 --tags bug,ui', 'edit 7 --archived'],
    command: 'creative_update_service',
    run: ({ text, ...args }, session) =>
      session.answer('creative_update_service', { description: text, ...args }),
  },
  {
    words: 'done',
    positionals: { ids: 'ID…' },
    summary: 'Complete tasks',
    examples: ['done 7 8'],
    command: 'creative_complete',
    run: complete,
  },
  {
    words: 'rm',
    positionals: { id: 'ID' },
    summary: 'Delete a Creative; its children move up',
    run: ({ id }, session) =>
      session.answer('creative_batch_service', { operations: [{ action: 'delete', id }] }),
  },
]

async function complete({ ids }: Args, session: Session): Promise<void> {
  const list = textOf(ids) ?? ''
  if (session.isJson) {
    const isOne = !list.includes(',')
    return isOne
      ? session.answer('creative_update_service', { id: list, progress: 1 })
      : session.answer('creative_complete', { ids: list })
  }

  const { out, workspace } = session
  const { results } = await workspace.call('creative_complete', { ids: list })
  for (const result of results) {
    out.raw(
      `${out.paint.green('✓')} ${out.paint.dim(`[${result.id}]`)} ${out.paint.bold(result.title)}`,
    )
    session.printAdvice(result)
  }
  for (let id = results.at(-1)?.parent_id; id;) {
    const [parent]: readonly CreativeJson[] = (
      await workspace.call(RETRIEVE, { id, level: 1, format: 'json' })
    ).creatives
    if (parent)
      out.raw(
        `  ${out.paint.dim(`in [${id}] ${titleOf(parent.description)}`)} ${progressBar(parent.progress, out)}`,
      )
    id = parent?.parent_id
  }
}

interface Loading extends TreeNode {
  readonly contentId: number
  readonly count: number
  readonly children: Loading[]
}

/** Follows the pages, and hangs the entries of each under the parents that earlier ones left open. */
async function loadTree({ workspace }: Session, args: Args): Promise<TreeNode[]> {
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
    const page = await workspace.call(RETRIEVE, {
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
