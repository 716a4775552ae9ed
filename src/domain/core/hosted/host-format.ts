import { type Reader, StoreError, type Writer } from '../../../ports/index.js'
import type { Step } from '../migrations/migration.js'
import { canonicalJson } from '../text/json.js'
import type { HostModule } from './host-module.js'
import {
  type ModuleRecord,
  moduleRecords,
  readRecords,
  RECORDED_HOOKS,
  recordNamed,
} from './records.js'
import { unexplainedChange } from './unexplained-change.js'

/** A host's module as this process has it. Its steps have nothing to do with pleach's format. */
export interface HostFormat extends ModuleRecord {
  readonly migrations: readonly Step[]
}

type Holder = 'store' | 'backup'

export function hostFormatOf(module: HostModule): HostFormat {
  const { name, tables = [], migrations = [] } = module
  return {
    name,
    steps: migrations.map((step) => step.name),
    tables: tables.map(({ schema, transient, belongsTo }) => ({ schema, transient, belongsTo })),
    hooks: RECORDED_HOOKS.filter((hook) => module[hook] !== undefined),
    migrations,
  }
}

/** The steps that a store or a backup still needs. It refuses one that they cannot bring to today's tables. */
export function pendingHostSteps(
  hosted: readonly HostFormat[],
  what: Holder,
  records: readonly ModuleRecord[],
): Step[] {
  refuseNewerModules(hosted, what, records)

  return hosted.flatMap((module) => {
    const found = recordNamed(records, module.name)
    const pending = module.migrations.filter(({ name }) => !found?.steps.includes(name))

    for (const { schema } of module.tables) {
      const holder = records.find((record) => tableIn(record, schema.name))
      if (holder && holder !== found)
        throw new StoreError(
          'foreign',
          `The ${what} has the table ${schema.name} from the module ${holder.name}, so the module ${module.name} cannot have it. Rename its table.`,
        )

      const stored = found && tableIn(found, schema.name)
      const change = stored && unexplainedChange(stored.schema, schema, pending)
      if (change)
        throw new StoreError(
          'foreign',
          `The table ${schema.name} of the module ${module.name} differs from the one in the ${what}: ${change}.`,
        )
    }
    return pending
  })
}

export function refuseNewerModules(
  hosted: readonly HostFormat[],
  what: Holder,
  records: readonly ModuleRecord[],
): void {
  for (const { name, steps } of hosted) {
    const unknown = recordNamed(records, name)?.steps.find((step) => !steps.includes(step))
    if (unknown !== undefined)
      throw new StoreError(
        'newer',
        `The ${what} has had the migration step ${unknown} of the module ${name}, which this version of the module does not know. Use the later version.`,
      )
  }
}

/** The records that differ from what the store has. A table that is no longer declared stays in its record. */
export async function changedRecords(
  tx: Reader,
  modules: readonly ModuleRecord[],
): Promise<ModuleRecord[]> {
  const records = modules.length === 0 ? [] : await readRecords(tx)

  return modules.flatMap(({ name, steps, tables, hooks }) => {
    const found = recordNamed(records, name)
    const former = (found?.tables ?? []).filter(
      (table) => !tables.some(({ schema }) => schema.name === table.schema.name),
    )
    const record = { name, steps, tables: [...tables, ...former], hooks }
    return found && canonicalJson(found) === canonicalJson(record) ? [] : [record]
  })
}

export async function recordModules(tx: Writer, modules: readonly ModuleRecord[]): Promise<void> {
  for (const record of await changedRecords(tx, modules)) {
    const row = await moduleRecords.first(tx, { index: 'name', equal: [record.name] })
    if (row) await moduleRecords.update(tx, [{ id: row.id, ...record }])
    else await moduleRecords.insert(tx, [record])
  }
}

function tableIn(
  { tables }: ModuleRecord,
  name: string,
): ModuleRecord['tables'][number] | undefined {
  return tables.find(({ schema }) => schema.name === name)
}
