import { chainOf } from '../access/index.js'
import {
  counted,
  fingerprint,
  formatNumber,
  type Preview,
  quoted,
  type Scope,
  toJson,
  unique,
} from '../core/index.js'
import { isPlacing } from './apply/draft.js'
import { changeLine } from './entries.js'
import type { SyncInput } from './input.js'
import { type Prepared, prepareSync } from './prepare.js'
import { changeOf } from './report.js'
import { syncFact } from './upkeep.js'

const PREVIEW_LINES = 200

export async function previewSync(scope: Scope, input: SyncInput): Promise<Preview> {
  const prepared = await prepareSync(scope, input)
  const { merge, refused, allowed, stored, reading } = prepared
  const { treeChanges } = merge.conclude({ ids: new Map(), refused })

  const lines = treeChanges.slice(0, PREVIEW_LINES).map((change) => changeLine(changeOf(change)))
  if (treeChanges.length > lines.length)
    lines.push(
      `and ${formatNumber(treeChanges.length - lines.length)} more, which the whole effect shows`,
    )

  const creative_ids = touchedBy(prepared)
  return {
    summary:
      `A sync of ${quoted(input.file)}, which ${stored ? '' : `ties it ${placeOf(prepared)} and `}makes ${counted(treeChanges.length, 'change')} in the tree.` +
      (stored && stored.tie.file !== input.file
        ? ` It takes the place of ${quoted(stored.tie.file)}.`
        : '') +
      (reading.inOrder && !stored?.tie.in_order ? ' Each item waits for the one before it.' : ''),
    lines,
    creative_ids,
    facts: [
      syncFact(input.file),
      fingerprint(toJson([stored?.tie.id, creative_ids, reading, allowed])),
    ],
  }
}

function placeOf({ footing: { home, tops } }: Prepared): string {
  const [top] = tops === 'all' ? [] : tops
  if (top) return `to [${top.id}] ${quoted(top.title)}`
  return home ? `to what is under [${home.id}] ${quoted(home.title)}` : 'to new roots'
}

/** The top-level items under which it edits, or their parent if it puts something beside them. */
function touchedBy({ footing, ground, allowed, stored }: Prepared): number[] {
  const homeId = footing.home?.id ?? 0
  if (footing.tops === 'all') return [homeId]
  if (allowed.some((edit) => isPlacing(edit) && edit.parent === undefined)) return [homeId]

  const tops = footing.tops.map(({ id }) => id).filter((id) => ground.shown.has(id))
  if (!stored || allowed.length === 0) return tops
  const rows = allowed.flatMap((edit) => (isPlacing(edit) ? [edit.id, edit.parent ?? 0] : edit.id))
  const above = new Set(
    unique(rows)
      .flatMap((id) => ground.rows.get(id) ?? [])
      .flatMap(chainOf),
  )
  return tops.filter((id) => above.has(id))
}
