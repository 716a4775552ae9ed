import { chainOf, loadAccess } from '../access/index.js'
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

  const touched = touchedBy(prepared)
  const creative_ids = unique([...touched, ...(await sharedWithin(scope, prepared, touched))])
  return {
    summary:
      `A sync of ${quoted(input.file)}, which ${stored ? '' : `ties it ${placeOf(prepared)} and `}makes ${counted(treeChanges.length, 'change')} in the tree.` +
      (stored && stored.tie.file !== input.file
        ? ` It takes the place of ${quoted(stored.tie.file)}.`
        : '') +
      newReading(prepared),
    lines,
    creative_ids,
    facts: [
      syncFact(input.file),
      fingerprint(toJson([stored?.tie.id, creative_ids, reading, allowed])),
    ],
  }
}

function newReading({ reading: { inOrder, allTasks }, stored }: Prepared): string {
  const order = inOrder
    ? ' Each item waits for the one before it.'
    : ' Items no longer wait for those before them.'
  const tasks = ` What has no checkbox is ${allTasks ? 'a task too' : 'no longer a task'}.`
  return (
    (inOrder === (stored?.tie.in_order ?? false) ? '' : order) +
    (allTasks === (stored?.tie.all_tasks ?? false) ? '' : tasks)
  )
}

function placeOf({ footing: { home, tops } }: Prepared): string {
  const [top] = tops === 'all' ? [] : tops
  if (top) return `to [${top.id}] ${quoted(top.title)}`
  return home ? `to what is under [${home.id}] ${quoted(home.title)}` : 'to new roots'
}

/** The top-level items under which it edits, after their parent if it puts something beside them. */
function touchedBy({ footing, ground, allowed, stored }: Prepared): number[] {
  const homeId = footing.home?.id ?? 0
  if (footing.tops === 'all') return [homeId]

  const home = allowed.some((edit) => isPlacing(edit) && edit.parent === undefined) ? [homeId] : []
  const tops = footing.tops.map(({ id }) => id).filter((id) => ground.shown.has(id))
  if (!stored || allowed.length === 0) return [...home, ...tops]
  const rows = allowed.flatMap((edit) => (isPlacing(edit) ? [edit.id, edit.parent ?? 0] : edit.id))
  const above = new Set(
    unique(rows)
      .flatMap((id) => ground.rows.get(id) ?? [])
      .flatMap(chainOf),
  )
  return [...home, ...tops.filter((id) => above.has(id))]
}

/** The parts with shares of their own. An approver needs those too, since the answer may quote any. */
async function sharedWithin(
  { tx }: Scope,
  { ground }: Prepared,
  touched: readonly number[],
): Promise<number[]> {
  const places = new Set(touched)
  const rows = Array.from(ground.shown.values(), ({ node }) => node).filter((row) =>
    chainOf(row).some((id) => places.has(id)),
  )
  const access = await loadAccess(tx, rows)
  return rows.filter((row) => access.hasShares(row)).map(({ id }) => id)
}
