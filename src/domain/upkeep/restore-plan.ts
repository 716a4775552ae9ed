import { PleachError, StoreError, type TableSchema } from '../../ports/index.js'
import {
  absentWith,
  backedUpTablesOf,
  canonicalJson,
  type Format,
  type ModuleRecord,
  pendingHostSteps,
  pendingSteps,
  recordNamed,
  refuseNewerModules,
  type Step,
} from '../core/index.js'
import type { Header } from './backup-header.js'

/** How the rows of one backup get into one store. */
export interface RestorePlan {
  readonly steps: readonly Step[]
  /** Those that its rows may go into. */
  readonly tables: readonly TableSchema[]
  /** The tables of its modules that the store has yet to get. */
  readonly missing: readonly TableSchema[]
  /** What the store then records of the backup's modules. */
  readonly records: readonly ModuleRecord[]
  readonly warnings: readonly string[]
}

export function planRestore(
  format: Format,
  header: Header,
  stored: readonly ModuleRecord[],
): RestorePlan {
  refuseNewerModules(format.hosted, 'store', stored)
  const steps = stepsFor(format, header)
  const records = header.modules.map((module) => recordAfter(module, format, stored))

  const present = stored.flatMap(({ tables }) => tables.map(({ schema }) => schema.name))
  const all = records.flatMap(({ tables }) => tables.map(({ schema }) => schema))
  // What is transient today may not have been when the backup was made.
  const held = backedUpTablesOf(header.modules).map(({ name }) => name)
  return {
    steps,
    tables: [...format.backedUp, ...all.filter(({ name }) => held.includes(name))],
    missing: all.filter(({ name }) => !present.includes(name)),
    records,
    warnings: absentWith(['afterRestore'], header.modules, format.hosted).map(
      (name) =>
        `The rows of the module ${name} were restored, but its afterRestore did not run. If that matters, restore from a program that has the module.`,
    ),
  }
}

function stepsFor(format: Format, header: Header): Step[] {
  try {
    return [
      ...pendingSteps(format, 'backup', header),
      ...pendingHostSteps(format.hosted, 'backup', header.modules),
    ]
  } catch (error) {
    throw error instanceof StoreError ? new PleachError('invalid', error.message) : error
  }
}

/** Only a module's own code can migrate its rows. Without it, their tables must be as they were. */
function recordAfter(
  module: ModuleRecord,
  { hosted }: Format,
  stored: readonly ModuleRecord[],
): ModuleRecord {
  const loaded = recordNamed(hosted, module.name)
  const undeclared = module.tables.filter(
    ({ schema }) => !loaded?.tables.some((table) => table.schema.name === schema.name),
  )

  const own = recordNamed(stored, module.name)
  const isOtherVersion = own && !loaded && canonicalJson(own.steps) !== canonicalJson(module.steps)
  const clashes = ({ schema }: ModuleRecord['tables'][number]) =>
    stored.some((record) =>
      record.tables.some(
        (table) =>
          table.schema.name === schema.name &&
          (record !== own || canonicalJson(table.schema) !== canonicalJson(schema)),
      ),
    )
  if (isOtherVersion || undeclared.some(clashes))
    throw new PleachError(
      'conflict',
      `This store was laid out for other tables than the module ${module.name} has in the backup. Restore from a program that has the module, or into a new store.`,
    )

  return { ...(loaded ?? module), tables: [...(loaded?.tables ?? []), ...undeclared] }
}
