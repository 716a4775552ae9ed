import type { TableSchema } from '../../../ports/index.js'
import { quote } from '../sql/clauses.js'

// The prefix keeps our tables apart from a host's own in a shared database.

export const META_TABLE = 'pleach__meta'
export const PERMIT_TABLE = 'pleach__permit'
export const FOLD_FUNCTION = 'pleach_fold'
export const GRAMS_FUNCTION = 'pleach_grams'
export const NUMBER_FUNCTION = 'pleach_number'

export function tableName(table: TableSchema): string {
  return `pleach_${table.name}`
}

export function tableSql(table: TableSchema): string {
  return quote(tableName(table))
}

export function indexName(table: TableSchema, index: string): string {
  return `${tableName(table)}__by_${index}`
}

export function indexSql(table: TableSchema, index: string): string {
  return quote(indexName(table, index))
}

export function textIndexName(table: TableSchema): string {
  return `${tableName(table)}__grams`
}

export function textIndexSql(table: TableSchema): string {
  return quote(textIndexName(table))
}
