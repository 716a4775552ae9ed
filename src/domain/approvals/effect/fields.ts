import { toJson } from '../../core/index.js'
import { BLANK, type Creative, percent } from '../../tree/index.js'
import type { FieldChange, Named, Value } from './changes.js'

export interface Names {
  creative(id: number): Named
  actor(id: number): string
}

/**
 * Columns that follow from others. Every other column is shown, so that a new one cannot be
 * forgotten.
 */
const DERIVED = new Set<string>([
  'id',
  'path',
  'least_id',
  'position',
  'title',
  'description_length',
  'progress',
  'progress_sum',
  'spent',
  'children',
  'archived_children',
  'counted_children',
  'done_children',
  'attempt_id',
  'attempt_stage',
  'open_blockers',
  'stopped_above',
  'state',
  'version',
  'created_by',
  'created_at',
  'updated_at',
] satisfies (keyof Creative)[])

/** The columns that read better than as they are stored. */
const WORDING: Record<string, [name: string, (row: Creative, names: Names) => Value]> = {
  parent_id: [
    'under',
    (row, names) => (row.parent_id ? [names.creative(row.parent_id)] : 'the top level'),
  ],
  origin_id: ['link to', (row, names) => [names.creative(row.origin_id)]],
  blocked_by: ['blocked by', (row, names) => row.blocked_by.map((id) => names.creative(id))],
  owner_id: ['owner', (row, names) => names.actor(row.owner_id)],
  assignee_id: ['assignee', (row, names) => names.actor(row.assignee_id)],
  own_progress: ['progress', (row) => progressText(row.own_progress)],
}

/** What differs between two states of a Creative. */
export function changedFields(before: Creative, after: Creative, names: Names): FieldChange[] {
  return differing(before, after).map((column) => ({
    name: nameOf(column),
    before: valueOf(before, column, names),
    after: valueOf(after, column, names),
  }))
}

/** Where a Creative that comes or goes stands, and all that is set on it. */
export function ownFields(row: Creative, side: 'before' | 'after', names: Names): FieldChange[] {
  const set = differing({ ...BLANK, parent_id: row.parent_id, owner_id: row.owner_id }, row)
  return ['parent_id', ...set].map((column) => ({
    name: nameOf(column),
    [side]: valueOf(row, column, names),
  }))
}

/** Whether it is finished, freed or stopped by the call. */
export function changedState(before: Creative, after: Creative): FieldChange[] {
  const change = { name: 'state', before: stateText(before), after: stateText(after) }
  return change.before === change.after ? [] : [change]
}

function differing(before: Record<string, unknown>, after: Record<string, unknown>): string[] {
  return Object.keys(after).filter(
    (column) => !DERIVED.has(column) && toJson(before[column]) !== toJson(after[column]),
  )
}

function nameOf(column: string): string {
  return WORDING[column]?.[0] ?? column.replaceAll('_', ' ')
}

function valueOf(row: Creative, column: string, names: Names): Value {
  const worded = WORDING[column]?.[1](row, names)
  if (worded !== undefined) return worded

  const columns: Record<string, unknown> = row
  const value = columns[column]
  if (typeof value === 'boolean') return value ? 'yes' : 'no'
  if (Array.isArray(value)) return value.map((item) => toJson(item)).join(', ')
  return value === '' ? '' : toJson(value)
}

function progressText(progress: number): string {
  if (progress === 0) return 'open'
  return progress === 1 ? 'done' : `${percent(progress)}%`
}

function stateText({ progress, state, assignee_id }: Creative): string {
  if (progress === 1) return 'done'
  if (state !== 'workable') return 'not ready'
  return assignee_id === 0 ? 'ready' : 'taken'
}
