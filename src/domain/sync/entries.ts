import type { SyncChange, SyncDifference } from './answer.js'

// The entries of a sync's answer, a line each.

export function changeLine(change: SyncChange): string {
  const { field, from, to } = change
  if (field === 'item') return `${to === undefined ? '-' : '+'} ${nameOf(change)}`
  if (field === 'done') return `~ ${nameOf(change)}: ${from} → ${to}`
  if (field === 'text' && to === change.title) return `~ ${nameOf(change)}: was ${valueOf(from)}`
  return `~ ${nameOf(change)}: ${field} ${valueOf(from)} → ${valueOf(to)}`
}

export function differenceLine(difference: SyncDifference): string {
  const { line } = difference
  return `${line === undefined ? '' : `line ${line}: `}${nameOf(difference)}: ${meaningOf(difference)}`
}

function meaningOf({ kind, field, file, tree, why = '', candidates = [] }: SyncDifference): string {
  const values = `${valueOf(file)} in the file, ${valueOf(tree)} in the tree`
  switch (kind) {
    case 'both_changed':
      return `both sides changed its ${field}: ${values}`
    case 'doubtful':
      return `it may be ${candidates.map(nameOf).join(', or ')}, or a new task`
    case 'refused':
      return `the tree cannot take its ${field}. ${why}`
    case 'unticked':
      return 'it is done in the tree, so its box is ticked again'
    case 'earlier_text':
      return `the file has an earlier text: ${values}`
    case 'behind':
      return field === 'item'
        ? 'only an older version of the file has it'
        : `the file is an older version. Its ${field}: ${values}`
    case 'line_gone':
      return 'its line is gone, and the task stays'
    case 'moved_out':
      return 'its task was moved out of the subtree, and the line stays'
    case 'cycle':
      return `with the moves of both sides it would contain itself. Its parent: ${values}`
    case 'trashed':
      return 'its task was deleted, and the line stays'
    case 'no_parent':
      return 'its parent is on one side only'
    case 'unwritten':
      return `the file cannot say its ${field}. ${why}`
  }
}

function nameOf({ id, title }: { readonly id?: number; readonly title: string }): string {
  return id === undefined ? title : `[${id}] ${title}`
}

function valueOf(value: string | undefined): string {
  return value ? `"${value}"` : 'nothing'
}
