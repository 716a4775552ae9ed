import { counted, formatNumber } from '../../core/index.js'
import { type Finding, findingLines } from '../import/findings.js'
import type { ImportReport } from '../import/report.js'
import { type Format, TRACKER_NAMES } from './item.js'

export interface TrackerReport extends ImportReport {
  readonly tracker: Format
  /** Items that are new. `created_count` also has the children made for parents' own work. */
  readonly item_count: number
  /** Items that an earlier import brought. */
  readonly known_count: number
  readonly comment_count: number
  readonly unmapped: readonly Finding[]
}

export function reportText(report: TrackerReport): string {
  const { tracker, item_count, known_count, comment_count, created_count, unmapped } = report
  const kept = created_count - item_count
  return [
    `Imported ${counted(item_count, 'item')} and ${counted(comment_count, 'comment')} from ${TRACKER_NAMES[tracker]}.`,
    known_count > 0 && `Here from an earlier import: ${formatNumber(known_count)}.`,
    kept > 0 &&
      `Open parents whose children are all closed, given a child to finish: ${formatNumber(kept)}.`,
    ...findingLines(unmapped),
  ]
    .filter(Boolean)
    .join('\n')
}
