import { isTrashed, pathUnder, TOP_PATH } from '../access/index.js'
import { byId, type Findings, groupBy } from '../core/index.js'
import { blockings, blockingsOf, isFinished } from './blockers.js'
import { type Creative, creatives, described, descriptions, isLink } from './creatives.js'
import { checkExternalIds } from './external-ids.js'
import { lowerLeastIds } from './least-ids.js'
import { addWeight, mirrorOf, progressOf, weightOf } from './progress.js'
import { isStopped, stateOf } from './readiness.js'
import { taggings, taggingsOf } from './tags.js'
import { trashings } from './trash.js'

const NO_CHILDREN = {
  children: 0,
  archived_children: 0,
  counted_children: 0,
  done_children: 0,
  progress_sum: '0',
}

/** Says of the children of a group, none of which counts, whether they leave it done. */
type LeavesDone = (children: readonly Creative[]) => boolean

/** Copies of the rows, with what follows from the whole tree worked out rather than adjusted. */
export function deriveTree(
  stored: readonly Creative[],
  findings: Findings,
  leavesDone?: LeavesDone,
): Map<number, Creative> {
  const rows = byId(stored.map((row) => ({ ...row })))
  const children = groupBy(
    [...rows.values()].filter((row) => !isTrashed(row)),
    (row) => row.parent_id,
  )

  // A loop over a growing list: each parent comes before its children.
  const topDown = [...(children.get(0) ?? [])]
  for (const parent of topDown) {
    if (parent.parent_id === 0 && !parent.path.startsWith('inbox')) parent.path = TOP_PATH
    for (const child of children.get(parent.id) ?? [])
      topDown.push(Object.assign(child, { path: pathUnder(parent), owner_id: parent.owner_id }))
  }
  const reached = new Set(topDown)
  for (const row of rows.values()) {
    if (!isTrashed(row) && !reached.has(row))
      findings.lost('creatives', row.id, `its parent ${row.parent_id} is not in the tree`)
  }

  lowerLeastIds(topDown, (id) => rows.get(id))
  settleProgress(topDown, rows, children, findings, leavesDone)
  for (const row of rows.values()) {
    row.open_blockers = row.blocked_by
      .flatMap((id) => rows.get(id) ?? [])
      .filter((blocker) => !isFinished(blocker)).length
  }
  for (const row of topDown) {
    const parent = rows.get(row.parent_id)
    row.stopped_above = parent !== undefined && isStopped(parent)
    row.state = stateOf(row)
  }
  return rows
}

export async function checkTree(findings: Findings): Promise<void> {
  const { tx } = findings
  const stored = await creatives.find(tx, { index: 'id' })
  const rows = deriveTree(stored, findings)
  await checkDescriptions(rows, findings)
  await checkTrash(stored.filter(isTrashed), findings)
  await checkExternalIds(stored, findings)

  await findings.columns(
    creatives,
    stored.map((row) => [row, rows.get(row.id) ?? row]),
  )
  await findings.rows(
    taggings,
    await taggings.find(tx, { index: 'id' }),
    stored.flatMap(taggingsOf),
  )
  await findings.rows(
    blockings,
    await blockings.find(tx, { index: 'id' }),
    stored.flatMap(blockingsOf),
  )
}

/** For the module that keeps the questions, and so knows how many each task has. */
export async function checkOpenQuestions(
  findings: Findings,
  countOf: (id: number) => number,
): Promise<void> {
  for await (const chunk of creatives.scan(findings.tx)) {
    const wrong = chunk.filter((row) => row.open_questions !== countOf(row.id))
    await findings.columns(
      creatives,
      wrong.map((row) => {
        const open_questions = countOf(row.id)
        return [row, { open_questions, state: stateOf({ ...row, open_questions }) }]
      }),
    )
  }
}

/** Depth first without recursion, since links can make a chain of any length. */
function settleProgress(
  all: readonly Creative[],
  rows: ReadonlyMap<number, Creative>,
  children: ReadonlyMap<number, Creative[]>,
  findings: Findings,
  leavesDone: LeavesDone | undefined,
): void {
  const opened = new Set<Creative>()
  const stack = all.map((row) => ({ row, isReady: false }))

  for (let next = stack.pop(); next; next = stack.pop()) {
    const { row, isReady } = next
    const origin = rows.get(row.origin_id)
    const below = children.get(row.id) ?? []
    if (!isReady) {
      if (opened.has(row)) continue
      opened.add(row)
      stack.push({ row, isReady: true })
      for (const other of origin ? [origin] : below) stack.push({ row: other, isReady: false })
    } else if (isLink(row)) {
      if (origin) Object.assign(row, mirrorOf(origin))
      else findings.lost('creatives', row.id, `it links to ${row.origin_id}, which does not exist`)
    } else {
      Object.assign(row, NO_CHILDREN)
      for (const weight of below.flatMap((child) => weightOf(child) ?? []))
        addWeight(row, weight, 1)
      if (row.counted_children === 0 && leavesDone?.(below)) row.own_progress = 1
      row.progress = progressOf(row)
    }
  }
}

/** Without an entry, a deleted Creative could be neither brought back nor erased. */
async function checkTrash(trashed: readonly Creative[], findings: Findings): Promise<void> {
  const entries = await trashings.find(findings.tx, { index: 'id' })
  const listed = new Set(entries.flatMap(({ id, child_ids }) => [id, ...child_ids]))
  await findings.missing(
    trashings,
    trashed
      .filter(({ id }) => !listed.has(id))
      .map(({ id }) => ({ id, child_ids: [], link_ids: [] })),
  )
}

async function checkDescriptions(
  rows: ReadonlyMap<number, Creative>,
  findings: Findings,
): Promise<void> {
  const lacking = new Set([...rows.values()].filter((row) => !isLink(row)).map(({ id }) => id))
  for await (const chunk of descriptions.scan(findings.tx)) {
    for (const { id, text } of chunk)
      if (lacking.delete(id)) Object.assign(rows.get(id) ?? {}, described(text))
  }
  for (const id of lacking) findings.lost('creatives', id, 'its description is missing')
}
