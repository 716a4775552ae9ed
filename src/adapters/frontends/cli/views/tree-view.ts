import { counted } from '../../../../domain/core/index.js'
import { percent } from '../../../../domain/tree/index.js'
import { type Output, type Paint, printable } from '../output.js'
import { fit, widthOf } from './layout.js'

const BAR_WIDTH = 10
const LEAST_TITLE = 24
/** On a terminal the bars stand in one column, which ends here at the latest. */
const BARS_END = 100

export interface TreeNode {
  readonly id: number
  readonly title: string
  readonly progress: number
  readonly note?: boolean
  /** Short facts that follow the title. */
  readonly marks?: readonly string[]
  /** Children that were not loaded. */
  readonly unloaded?: number
  readonly children: readonly TreeNode[]
}

/** The lines of a tree. Unless notes are shown, each parent only counts its own. */
export function treeLines(
  roots: readonly TreeNode[],
  output: Output,
  showNotes: boolean,
): string[] {
  const lines: string[] = []
  const isShown = (node: TreeNode): boolean =>
    showNotes || !node.note || node.children.some(isShown)

  const add = (node: TreeNode, branch: string, indent: string): void => {
    const children = node.children.filter(isShown)
    lines.push(
      output.paint.dim(branch) +
        nodeLine(node, node.children.length - children.length, output, branch.length),
    )
    children.forEach((child, at) => {
      const isLast = at === children.length - 1
      add(child, indent + (isLast ? '└─ ' : '├─ '), indent + (isLast ? '   ' : '│  '))
    })
  }

  const shown = roots.some(isShown) ? roots.filter(isShown) : roots
  for (const root of shown) add(root, '', '')
  if (shown.length < roots.length)
    lines.push(output.paint.dim(`+${counted(roots.length - shown.length, 'note')}`))
  return lines
}

export function progressBar(progress: number, { paint, isTerminal }: Output): string {
  const figure = `${percent(progress)}%`
  if (!isTerminal) return `(${figure})`

  const filled = Math.floor(progress * BAR_WIDTH)
  return `${paint.green('█'.repeat(filled))}${paint.dim('░'.repeat(BAR_WIDTH - filled))} ${figure.padStart(4)}`
}

/** What holds work up stands out, and the rest recedes. */
export function paintMark(mark: string, paint: Paint): string {
  if (/^(P[01]$|blocked by )/.test(mark)) return paint.red(mark)
  if (mark.startsWith('on hold')) return paint.yellow(mark)
  if (mark.startsWith('@')) return paint.magenta(mark)
  return mark.startsWith('#') ? paint.blue(mark) : paint.dim(mark)
}

function holdsWork(node: TreeNode): boolean {
  return !node.note || node.children.some(holdsWork)
}

function nodeLine(node: TreeNode, foldedNotes: number, output: Output, indent: number): string {
  const { paint } = output
  const isParent = !node.note && (node.children.some(holdsWork) || Boolean(node.unloaded))
  const isDone = node.progress === 1
  const marks = [
    ...(node.marks ?? []),
    foldedNotes > 0 && `+${counted(foldedNotes, 'note')}`,
    node.unloaded && `+${node.unloaded} below`,
  ].filter((mark) => typeof mark === 'string')

  const hasBar = isParent || (!node.note && !isDone && node.progress > 0)
  const { icon, paintIcon, paintTitle } = lookOf(node, isParent, paint)
  const end = hasBar ? Math.min(output.width, BARS_END) - BAR_WIDTH - 6 : output.width
  const room = end - indent - `${icon}[${node.id}] `.length
  const marksWidth = marks.reduce((sum, mark) => sum + widthOf(mark) + 2, 0)
  const title = output.isTerminal
    ? fit(node.title, Math.max(LEAST_TITLE, room - marksWidth))
    : node.title
  const head = `${paintIcon(icon)}${paint.dim(`[${node.id}]`)} ${paintTitle(title)}`
  const tail = marks.map((mark) => `  ${paintMark(mark, paint)}`).join('')
  if (!hasBar) return head + tail

  const bar = progressBar(node.progress, output)
  if (!output.isTerminal) return `${head} ${bar}${tail}`
  return `${head}${tail}${' '.repeat(Math.max(0, room - marksWidth - widthOf(title)))} ${bar}`
}

function lookOf({ note, progress }: TreeNode, isParent: boolean, paint: Paint) {
  if (note) return { icon: '· ', paintIcon: printable, paintTitle: paint.dim }
  if (progress === 1) return { icon: '✓ ', paintIcon: paint.green, paintTitle: paint.dim }
  if (isParent) return { icon: '', paintIcon: printable, paintTitle: paint.bold }
  return { icon: '○ ', paintIcon: printable, paintTitle: printable }
}
