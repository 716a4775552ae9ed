import type { TableSchema } from '../../../ports/index.js'
import type { Step, TableChange } from './migration.js'

type Origin = Extract<TableChange, { kind: 'addColumn' | 'renameColumn' }>

export function changesTo(table: TableSchema, steps: readonly Step[]): TableChange[] {
  return steps.flatMap(({ changes }) => changes).filter((one) => one.table?.name === table.name)
}

/** For each column that the steps add or rename, the first change that does so. */
export function originsOf(table: TableSchema, steps: readonly Step[]): Map<string, Origin> {
  const origins = new Map<string, Origin>()
  for (const change of changesTo(table, steps).reverse()) {
    if (change.kind === 'addColumn' || change.kind === 'renameColumn')
      origins.set(change.column, change)
  }
  return origins
}

/** Today's table as it was before the steps; `undefined` if they add it. */
export function tableBefore(table: TableSchema, steps: readonly Step[]): TableSchema | undefined {
  const changes = changesTo(table, steps)
  if (changes.some(({ kind }) => kind === 'addTable')) return undefined

  const origins = originsOf(table, steps)
  const nameBefore = (column: string): string => {
    const origin = origins.get(column)
    return origin?.kind === 'renameColumn' ? origin.was : column
  }
  const columns = Object.entries(table.columns)
    .filter(([column]) => origins.get(column)?.kind !== 'addColumn')
    .map(([column, type]) => [nameBefore(column), type] as const)
  const indexes = Object.entries(table.indexes)
    .filter(([name]) => !changes.some((one) => one.kind === 'addIndex' && one.index === name))
    .map(([name, index]) => [name, { ...index, columns: index.columns.map(nameBefore) }] as const)

  return {
    name: table.name,
    columns: Object.fromEntries(columns),
    indexes: Object.fromEntries(indexes),
    searchable: table.searchable && nameBefore(table.searchable),
  }
}

/** The unique indexes in which rows may clash until the steps have run. */
export function deferredIndexes(table: TableSchema, steps: readonly Step[]): string[] {
  const changes = changesTo(table, steps)
  const isAffected = (name: string, columns: readonly string[]) =>
    changes.some((change) =>
      change.kind === 'addIndex'
        ? change.index === name
        : 'column' in change && columns.includes(change.column),
    )
  return Object.entries(table.indexes)
    .filter(([name, { unique, columns }]) => unique && isAffected(name, columns))
    .map(([name]) => name)
}

/** Today's table while the steps run: it also has the former columns, and defers unique indexes. */
export function tableDuring(table: TableSchema, steps: readonly Step[]): TableSchema {
  const columns = { ...table.columns }
  for (const change of changesTo(table, steps)) {
    if (change.kind !== 'renameColumn') continue
    const type = table.columns[change.column]
    if (!type || (columns[change.was] ?? type) !== type)
      throw new Error(`${table.name}.${change.was} was renamed, and cannot return as another type.`)
    columns[change.was] = type
  }

  const deferred = deferredIndexes(table, steps)
  const indexes = Object.entries(table.indexes).map(
    ([name, index]) =>
      [name, { ...index, unique: index.unique && !deferred.includes(name) }] as const,
  )
  return { ...table, columns, indexes: Object.fromEntries(indexes) }
}
