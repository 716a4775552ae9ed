import {
  type Reader,
  type Schema,
  StoreError,
  type TableSchema,
  type Writer,
} from '../../../ports/index.js'
import { type HostFormat, pendingHostSteps } from '../hosted/host-format.js'
import { isHostTable } from '../hosted/host-table.js'
import { readRecords } from '../hosted/records.js'
import type { Module } from '../modules/module.js'
import { text } from '../tables/columns.js'
import { defineTable } from '../tables/table.js'
import type { Migration, Step } from './migration.js'

/** The steps that a store has had. Format 1 had none, and lacks this table. A backup's header names them. */
export const appliedSteps = defineTable('migrations', { columns: { name: text }, transient: true })

/** Today's tables, and all steps that lead to them, each named `module/name`. */
export interface Format extends Schema {
  readonly steps: readonly Migration[]
  /** Those of pleach's own tables that a backup holds. */
  readonly backedUp: readonly TableSchema[]
  /** The host's modules, whose tables are among `tables`, and whose steps are their own. */
  readonly hosted: readonly HostFormat[]
}

export function formatOf(
  version: number,
  modules: readonly Module[],
  hosted: readonly HostFormat[] = [],
): Format {
  const steps = modules
    .flatMap(({ name, migrations = [] }) =>
      migrations.map((step) => ({ ...step, name: `${name}/${step.name}` })),
    )
    .sort((a, b) => a.format - b.format)

  for (const step of steps) {
    if (steps.find(({ name }) => name === step.name) !== step)
      throw new Error(`Two migration steps are named ${step.name}. Rename the later one.`)
    if (step.format < 2 || step.format > version)
      throw new Error(
        `The migration step ${step.name} has format ${step.format}. Give it format ${version}.`,
      )
  }

  const tables = modules.flatMap((module) => module.tables)
  return {
    version,
    revision: steps.length,
    tables: tables.map(({ schema }) => schema),
    backedUp: tables
      .filter(({ schema, transient }) => !transient && !isHostTable(schema))
      .map(({ schema }) => schema),
    steps,
    hosted,
  }
}

export async function readSteps(tx: Reader, version: number): Promise<string[]> {
  return version < 2 ? [] : (await appliedSteps.find(tx, { index: 'id' })).map(({ name }) => name)
}

export async function recordSteps(tx: Writer, format: Format): Promise<void> {
  const recorded = await readSteps(tx, format.version)
  await appliedSteps.insert(
    tx,
    format.steps.filter(({ name }) => !recorded.includes(name)).map(({ name }) => ({ name })),
  )
}

/** The steps that a store or a backup still needs, given its format and the steps that it names. */
export function pendingSteps(
  format: Format,
  what: 'store' | 'backup',
  found: { readonly version: number; readonly steps: readonly string[] },
): Migration[] {
  const unknown = found.steps.find((name) => !format.steps.some((step) => step.name === name))
  if (unknown !== undefined)
    throw new StoreError(
      'newer',
      `The ${what} has had the migration step ${unknown}, which this pleach does not know. Upgrade pleach.`,
    )
  // It is of format 1, or so new that its steps are yet to be recorded.
  if (found.steps.length === 0) return format.steps.filter((step) => step.format > found.version)

  const pending = format.steps.filter(({ name }) => !found.steps.includes(name))
  // To run such a step again could overwrite what was written since.
  const missing = pending.find((step) => step.format < found.version)
  if (missing)
    throw new StoreError(
      'unavailable',
      `The ${what} is damaged: it has format ${found.version}, but lacks the migration step ${missing.name} of format ${missing.format}. Use an earlier copy or backup.`,
    )
  return pending
}

/** All steps that a store still needs, pleach's before the host's, given those of pleach that it has had. */
export async function stepsDue(
  tx: Reader,
  format: Format,
  found: { readonly version: number; readonly steps: readonly string[] },
): Promise<Step[]> {
  const own = pendingSteps(format, 'store', found)
  const isNew = found.version === format.version && found.steps.length === 0
  if (isNew || format.hosted.length === 0) return own

  const records = found.steps.includes('core/modules') ? await readRecords(tx) : []
  return [...own, ...pendingHostSteps(format.hosted, 'store', records)]
}
