import { counted, formatNumber, groupBy, moreLine } from '../core/index.js'
import { findingLines } from '../planning/index.js'
import type { DifferenceKind, SyncAnswer, SyncChange, SyncDifference, TieList } from './answer.js'
import { changeLine, differenceLine } from './entries.js'

const CHANGES_SHOWN = 50

/** Said once below the entries of its kind. */
const WAYS_OUT: Readonly<Record<DifferenceKind, string>> = {
  both_changed: 'Make both sides say the same, or choose one with --take file or --take tree.',
  cycle: 'Move one of them back, or choose a side with --take file or --take tree.',
  doubtful: 'Say which task a line is with --same LINE=ID, or add it as new with --take file.',
  refused: 'Change those lines, or put back what the tree has with --take tree.',
  unticked: 'To reopen those tasks, sync again now with --take file.',
  earlier_text: 'Go back to it with --take file, or write the newer text with --take tree.',
  behind: 'Merge the newer file, or choose a side with --take file or --take tree.',
  line_gone:
    'If the file is only old, merge the newer one. Otherwise archive those tasks with --prune, or write their lines again with --take tree.',
  moved_out: 'Move them back, or remove their lines with --prune.',
  trashed: 'Undelete them, or remove their lines with --prune.',
  no_parent: 'They follow once that parent is settled.',
  unwritten: 'Edit those lines by hand, or keep what the file has with --take file.',
}

export function syncText(answer: SyncAnswer): string {
  const { state, counts, conflicts, held } = answer
  const would = answer.dry_run ? 'would change' : 'changed'
  return [
    headOf(answer),
    ...changeLines(
      `The tree ${would}`,
      state === 'imported' ? [] : answer.tree_changes,
      state === 'imported' ? 0 : counts.tree_changes,
    ),
    ...changeLines(
      `The file ${would}`,
      state === 'written' ? [] : answer.file_changes,
      state === 'written' ? 0 : counts.file_changes,
    ),
    ...differenceLines('Conflicts, where each side keeps its own', conflicts, counts.conflicts),
    ...differenceLines('Held back', held, counts.held),
    ...(answer.warnings ?? []),
    ...findingLines(answer.unmapped ?? []),
  ].join('\n')
}

function headOf({ file, id, state, counts, dry_run, in_step }: SyncAnswer): string {
  const items = counted(counts.items, 'item')
  const top = id === null ? 'its items at the top level' : `Creative ${id}`
  if (state === 'imported')
    return dry_run
      ? `${file}: ${items} would be imported.`
      : `${file}: imported ${items}, and tied the file to ${top}.`
  if (state === 'written')
    return `${file}: ${dry_run ? 'would write' : 'wrote'} ${items} from ${top}, and ${dry_run ? 'tie' : 'tied'} the file to it.`
  if (state === 'adopted')
    return `${file}: ${dry_run ? 'would be tied' : 'tied'} to ${top}, which the tree had already.`
  if (in_step) return `${file}: in step.`
  if (dry_run) return `${file}: not in step.`
  return counts.conflicts > 0
    ? `${file}: synced, except for ${counted(counts.conflicts, 'conflict')}.`
    : `${file}: synced.`
}

function changeLines(head: string, changes: readonly SyncChange[], count: number): string[] {
  if (count === 0) return []
  const first = changes.slice(0, CHANGES_SHOWN)
  return [`${head}:`, ...first.map((one) => `  ${changeLine(one)}`), ...more(count - first.length)]
}

function differenceLines(head: string, all: readonly SyncDifference[], count: number): string[] {
  if (count === 0) return []
  const lines = Array.from(
    groupBy(all, ({ kind }) => kind),
    ([kind, some]) => [...some.map((one) => `  ${differenceLine(one)}`), `  ${WAYS_OUT[kind]}`],
  )
  return [`${head}:`, ...lines.flat(), ...more(count - all.length)]
}

function more(count: number): string[] {
  return count > 0 ? [`  and ${formatNumber(count)} more`] : []
}

export function tieListText({ ties, next_cursor }: TieList): string {
  if (ties.length === 0 && !next_cursor) return 'No file is tied. Tie one with: pleach sync FILE'
  const lines = ties.map(({ file, id, title, in_order, all_tasks, synced_at }) => {
    const top = id === null ? 'its items at the top level' : `[${id}] ${title}`
    const reading = [in_order && 'in order', all_tasks && 'all tasks', `synced ${synced_at}`]
    return `${file}: ${top} (${reading.filter(Boolean).join(', ')})`
  })
  return [...lines, ...(next_cursor ? [moreLine('sync_list', { cursor: next_cursor })] : [])].join(
    '\n',
  )
}
