export interface Shape {
  readonly name: string
  /** The children of each group. */
  readonly fanOut: (size: number) => number
  readonly isDone: (task: number) => boolean
}

export const USUAL: Shape = { name: 'groups of 50', fanOut: () => 50, isDone: () => false }

export const SHAPES: readonly Shape[] = [
  USUAL,
  {
    name: '10,000 under one parent',
    fanOut: (size) => Math.min(10_000, size / 10),
    isDone: () => false,
  },
  { name: '99% done', fanOut: () => 50, isDone: (task) => task % 100 !== 99 },
]

/** A word that only this task holds. */
export function wordOf(task: number): string {
  return ((task * 2_654_435_761) % 2 ** 32).toString(36).padStart(7, 'q')
}

export function titleOf(task: number): string {
  return `Handle the ${wordOf(task)} case in the importer`
}

/** A plan that makes `size` Creatives under one root. */
export function planOf(size: number, shape: Shape): string {
  const lines = ['# Plan']
  for (let task = 0; lines.length < size; task++) {
    if (task % shape.fanOut(size) === 0) lines.push(`- Group ${task}`)
    lines.push(`  - [${shape.isDone(task) ? 'x' : ' '}] ${titleOf(task)}`)
  }
  return lines.slice(0, size).join('\n')
}
