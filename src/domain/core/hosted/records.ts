import type { Reader, TableSchema } from '../../../ports/index.js'
import { json, text } from '../tables/columns.js'
import { defineTable, type TableFacts } from '../tables/table.js'

/** The hooks whose work is missed when a process that lacks the module does the upkeep. */
export const RECORDED_HOOKS = ['doctor', 'condemn', 'purge', 'deactivate', 'afterRestore'] as const

export type RecordedHook = (typeof RECORDED_HOOKS)[number]

/** What a store or a backup says of a host's module, so that any process can look after its rows. */
export interface ModuleRecord {
  readonly name: string
  /** The names of the steps that its tables have had. */
  readonly steps: readonly string[]
  /** Also those that it no longer declares, whose rows stay. */
  readonly tables: readonly TableFacts[]
  readonly hooks: readonly RecordedHook[]
}

/** A backup's header holds these. */
export const moduleRecords = defineTable('modules', {
  columns: {
    name: text,
    steps: json<ModuleRecord['steps']>(),
    tables: json<ModuleRecord['tables']>(),
    hooks: json<ModuleRecord['hooks']>(),
  },
  unique: { name: ['name'] },
  transient: true,
})

/** By name. */
export async function readRecords(tx: Reader): Promise<ModuleRecord[]> {
  const rows = await moduleRecords.find(tx, { index: 'name' })
  return rows.map(({ name, steps, tables, hooks }) => ({ name, steps, tables, hooks }))
}

export function recordNamed(
  records: readonly ModuleRecord[],
  name: string,
): ModuleRecord | undefined {
  return records.find((record) => record.name === name)
}

export function backedUpTablesOf(records: readonly ModuleRecord[]): TableSchema[] {
  return records.flatMap(({ tables }) =>
    tables.filter(({ transient }) => !transient).map(({ schema }) => schema),
  )
}

/** The names of the recorded modules that have one of the hooks, and that this process lacks. */
export function absentWith(
  hooks: readonly RecordedHook[],
  records: readonly ModuleRecord[],
  loaded: readonly { readonly name: string }[],
): string[] {
  return records
    .filter((record) => record.hooks.some((hook) => hooks.includes(hook)))
    .map(({ name }) => name)
    .filter((name) => !loaded.some((module) => module.name === name))
}
