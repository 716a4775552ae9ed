import { type ChangedFile, fileName } from '../../../../domain/attempts/index.js'
import { counted } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { type Output, type Paint, printable } from '../output.js'
import { widthOf } from './layout.js'

/** Longer names do not push the counts of the others aside. */
const NAME_WIDTH = 60

/** One file's patch for a reviewer's eyes, from whom no character may hide. */
export function paintedPatch(patch: string, paint: Paint): string {
  let isHeader = true
  const lines = patch.replace(/\n$/, '').split('\n')
  return lines
    .map((line) => {
      const shown = revealInvisible(line.replace(/\r$/, '␍'))
      if (line.startsWith('diff ')) isHeader = true
      if (line.startsWith('@@')) {
        isHeader = false
        return paint.cyan(shown)
      }
      if (isHeader) return paint.bold(shown)
      if (line.startsWith('+')) return paint.green(shown)
      return line.startsWith('-') ? paint.red(shown) : printable(shown)
    })
    .join('\n')
}

/** A pipe may end on a terminal too, so only the controls that source files need stay as they are. */
export function plainPatch(patch: string): string {
  return patch
    .split(/(\r\n|\f)/)
    .map((part, at) => (at % 2 === 1 ? part : printable(part)))
    .join('')
}

/** A line for each file. `total` also counts those that are not given. */
export function printStat(out: Output, files: readonly ChangedFile[], total: number): void {
  const { paint } = out
  const nameOf = (file: ChangedFile) => revealInvisible(fileName(file))
  const width = Math.min(NAME_WIDTH, Math.max(0, ...files.map((file) => widthOf(nameOf(file)))))

  for (const file of files) {
    const { added, removed, omitted, status } = file
    const name = nameOf(file)
    const facts = [
      added > 0 && paint.green(`+${added}`),
      removed > 0 && paint.red(`-${removed}`),
      status && status !== 'modified' && paint.dim(status),
      omitted && paint.yellow(omitted.replace('_', ' ')),
    ].filter(Boolean)
    const gap = ' '.repeat(Math.max(0, width - widthOf(name)) + 2)
    out.raw(`  ${printable(name)}${gap}${facts.join(' ')}`.trimEnd())
  }
  if (total > files.length)
    out.raw(paint.dim(`  and ${counted(total - files.length, 'more file')}`))
}
