import type { Key, Range, TableSchema } from '../../../ports/index.js'

export const BOUNDS = ['gt', 'gte', 'lt', 'lte'] as const satisfies (keyof Range)[]

/** The columns by which an index sorts, `id` last. */
export function indexColumns(table: TableSchema, index: string): string[] {
  if (index === 'id') return ['id']

  const declared = table.indexes[index]
  if (!declared) throw new Error(`Table ${table.name} has no index ${index}`)
  return [...declared.columns, 'id']
}

export function keySet(value: Key | readonly Key[]): readonly Key[] {
  return typeof value === 'object' ? value : [value]
}
