import { chainOf, loadAccess } from '../../access/index.js'
import { type Scope, toJson, unique } from '../../core/index.js'
import { creatives } from '../../tree/index.js'
import type { Approval } from '../approvals.js'
import { loadDeciders } from '../deciders.js'
import {
  type Action,
  approvalChanges,
  type Change,
  type FieldChange,
  idsIn,
  type Named,
  type Texts,
  type Value,
} from './changes.js'
import { PUT_BEFORE } from './places.js'

/** A page ends at so many changes, or once it has so many characters. It never cuts a change. */
export const PAGE_CHANGES = 100
const PAGE_CHARS = 100_000
/** Few, since each may hold two long texts. */
const LOADED_AT_ONCE = 25

export interface ChangePayload {
  readonly action: Action
  /** Such as `[12] "Title"`, or `new 3 "Title"` for the third that the call creates. */
  readonly subject: string
  readonly id?: number
  readonly fields: readonly FieldChange<string>[]
  readonly text?: Texts
}

/** The changes that the caller may read. With `last`, more follow after that row. */
export async function pageOfChanges(
  scope: Scope,
  approval: Approval,
  afterId: number,
): Promise<{ changes: ChangePayload[]; last?: number }> {
  const changes: ChangePayload[] = []
  let room = PAGE_CHARS
  let last = afterId

  for (let after = afterId; ;) {
    const rows = await approvalChanges.find(scope.tx, {
      index: 'approval',
      equal: [approval.id],
      gt: [after],
      limit: LOADED_AT_ONCE,
    })
    const ids = rows.flatMap(({ change }) => idsIn(change))
    const readable = await readableAmong(scope, approval, unique(ids))

    for (const { id, change } of rows) {
      after = id
      if (!readable.has(change.within)) continue
      if (changes.length === PAGE_CHANGES || room <= 0) return { changes, last }

      const payload = payloadOf(change, readable)
      changes.push(payload)
      room -= toJson(payload).length
      last = id
    }
    if (rows.length < LOADED_AT_ONCE) return { changes }
  }
}

/** One who decides for a Creative sees what happens to it and under it. The top level hides nothing. */
async function readableAmong(
  { tx, actor }: Scope,
  { preview }: Approval,
  ids: readonly number[],
): Promise<Set<number>> {
  const rows = await creatives.get(tx, ids)
  const access = await loadAccess(tx, rows, actor)
  const about = (creative_ids: readonly number[]) => ({ ...preview, creative_ids })
  const mayDecide = await loadDeciders(tx, [about(ids)], actor)

  const touched = new Set(preview.creative_ids)
  const readable = rows.filter(
    (row) =>
      access.allows(actor, row, 'read') ||
      (chainOf(row).some((id) => touched.has(id)) && mayDecide(about([row.id]))),
  )
  return new Set([0, ...readable.map(({ id }) => id)])
}

function payloadOf(
  { action, subject, fields, text }: Change,
  readable: ReadonlySet<number>,
): ChangePayload {
  const isHidden = ({ id }: Named) => id !== undefined && !readable.has(id)
  const label = (named: Named) => {
    if (named.id === undefined) return `new ${named.number} ${toJson(named.title)}`
    return isHidden(named) ? `[${named.id}]` : `[${named.id}] ${toJson(named.title)}`
  }
  const shown = (value: Value) =>
    (typeof value === 'string' ? value : value.map(label).join(', ')) || 'none'
  const namesHiddenSibling = ({ name, after }: FieldChange) =>
    name === PUT_BEFORE && typeof after === 'object' && after.some(isHidden)

  return {
    action,
    subject: label(subject),
    ...(subject.id !== undefined && { id: subject.id }),
    fields: fields
      .filter((field) => !namesHiddenSibling(field))
      .map(({ name, before, after }) => ({
        name,
        ...(before !== undefined && { before: shown(before) }),
        ...(after !== undefined && { after: shown(after) }),
      })),
    ...(text && { text }),
  }
}
