import { counted } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { diffRows, folded, type Row } from '../../kit/diff-rows.js'
import type { Output } from '../output.js'

const SIGNS = { same: ' ', removed: '-', added: '+' } as const
/** In a longer line, a changed word is hard to find by eye. */
const LONG_LINE = 80

/** Every changed line whole, behind its sign. */
export function printDiff(output: Output, before: string, after: string, indent = ''): void {
  const { paint } = output
  const colours = { same: paint.dim, removed: paint.red, added: paint.green }

  const lines = folded(diffRows(before, after)).map((row) =>
    typeof row === 'number'
      ? paint.dim(`${indent}@ ${counted(row, 'unchanged line')}`)
      : colours[row.kind](`${indent}${SIGNS[row.kind]} ${revealInvisible(textOf(row))}`),
  )
  output.raw(lines.join('\n'))
}

/** Changed words are marked as `git diff --word-diff` marks them. */
function textOf({ kind, pieces }: Row): string {
  const plain = pieces.map(({ text }) => text).join('')
  if (plain.length <= LONG_LINE) return plain

  const mark = (text: string) => (kind === 'added' ? `{+${text}+}` : `[-${text}-]`)
  return pieces.map(({ text, isChanged }) => (isChanged ? mark(text) : text)).join('')
}
