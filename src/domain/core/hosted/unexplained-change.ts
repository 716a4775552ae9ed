import type { TableSchema } from '../../../ports/index.js'
import type { Step } from '../migrations/migration.js'
import { tableBefore } from '../migrations/shapes.js'
import { canonicalJson } from '../text/json.js'

/** A difference between a stored table and today's that the steps do not account for, and the way out. */
export function unexplainedChange(
  stored: TableSchema,
  today: TableSchema,
  steps: readonly Step[],
): string | undefined {
  const before = tableBefore(today, steps) ?? today

  for (const [column, type] of Object.entries(before.columns)) {
    if (!Object.hasOwn(stored.columns, column))
      return `the column ${column} is new. Add a migration step with addColumn or renameColumn`
    if (stored.columns[column] !== type)
      return `the column ${column} was ${stored.columns[column]}, and is ${type}. Keep its type, and add another column with a backfill`
  }
  const lostColumn = Object.keys(stored.columns).find((one) => !Object.hasOwn(before.columns, one))
  if (lostColumn !== undefined)
    return `the column ${lostColumn} is gone, or a new step adds it again. A column stays: declare it as it was`

  for (const [name, index] of Object.entries(before.indexes)) {
    if (canonicalJson(index) !== canonicalJson(stored.indexes[name] ?? null))
      return `the index ${name} is new or changed. Add a migration step with addIndex`
  }
  const lostIndex = Object.keys(stored.indexes).find((one) => !Object.hasOwn(today.indexes, one))
  if (lostIndex !== undefined) return `the index ${lostIndex} is gone. An index stays: declare it`

  if (before.searchable === stored.searchable) return undefined
  if (stored.searchable !== undefined)
    return `${stored.searchable} has to stay its searchable column`
  // The step is what stops an earlier version, whose writes a search would not find.
  return steps.length > 0
    ? undefined
    : 'it has become searchable. Add a migration step, which needs no changes'
}
