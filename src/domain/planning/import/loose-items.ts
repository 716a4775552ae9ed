import type { Block } from '../../../ports/index.js'
import { takeBox } from './boxes.js'

// Markdown reads `[ ] Task`, `-[ ] Task` and an item that is indented too far as more of the
// paragraph above. Their writer meant a task.

const LOOSE_BULLET = /^[ \t]*(?:[-+*•◦▪–—]|\d{1,9}[.)])?[^\S\n]*/u
const INDENTED = /^(?: {2}|\t)/

interface Piece {
  readonly paragraph: Block
  readonly isIndented: boolean
}

/** The line from its box on, if it is such a task. */
export function asLooseItem(line: string): string | undefined {
  const item = line.replace(LOOSE_BULLET, '')
  // With no bullet, `[]` is more likely an empty list.
  const isList = line.trimStart().startsWith('[]')
  return !isList && takeBox(item)?.title.trim() ? item : undefined
}

/** The blocks that the writer meant, where this one holds such lines. */
export function withLooseItems(block: Block): Block[] {
  if (block.kind === 'list') return [{ ...block, items: block.items.flatMap(splitItem) }]

  const { lead, loose } = splitParagraph(block)
  return loose.length === 0
    ? [block]
    : [...(lead ? [lead] : []), { kind: 'list', items: itemsOf(loose) }]
}

function splitItem(item: readonly Block[]): (readonly Block[])[] {
  const [title, ...rest] = item
  const { lead, loose } = title ? splitParagraph(title, 1) : { loose: [] }
  if (!lead || loose.length === 0) return [item]

  const items = itemsOf([{ paragraph: lead, isIndented: false }, ...loose])
  return items.with(-1, [...(items.at(-1) ?? []), ...rest])
}

function splitParagraph(block: Block, fromLine = 0): { lead?: Block; loose: Piece[] } {
  if (block.kind !== 'paragraph') return { loose: [] }

  const lines = block.source.split('\n')
  const starts = [...lines.keys()].filter((at) => at >= fromLine && asLooseItem(lines[at] ?? ''))
  const paragraphOf = (start: number, first: string, end = lines.length): Block => ({
    kind: 'paragraph',
    source: [first, ...lines.slice(start + 1, end)].join('\n').trimEnd(),
    line: block.line && block.line + start,
  })
  return {
    lead: starts[0] ? paragraphOf(0, lines[0] ?? '', starts[0]) : undefined,
    loose: starts.map((start, at) => {
      const line = lines[start] ?? ''
      const paragraph = paragraphOf(start, asLooseItem(line) ?? line, starts[at + 1])
      return { paragraph, isIndented: INDENTED.test(line) }
    }),
  }
}

/** An indented line is a child of the item above, and any other is the next item. */
function itemsOf(pieces: readonly Piece[]): Block[][] {
  const items: Block[][] = []
  for (const { paragraph, isIndented } of pieces) {
    const above = isIndented ? items.at(-1) : undefined
    if (above) above.push({ kind: 'list', items: [[paragraph]] })
    else items.push([paragraph])
  }
  return items
}
