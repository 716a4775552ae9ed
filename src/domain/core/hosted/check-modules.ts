import { PleachError } from '../../../ports/index.js'
import type { Module } from '../modules/module.js'
import { isRecord } from '../text/json.js'
import { quoted } from '../text/words.js'
import { eventsFault } from './events-fault.js'
import type { HostModule } from './host-module.js'
import { isName, NAME_RULE, tableFault } from './table-fault.js'

const LISTS = ['tables', 'migrations', 'commands', 'events', 'attention'] as const

/** Before the store is touched, so that a mistake leaves nothing in it. */
export function checkHostModules(modules: readonly HostModule[], builtIn: readonly Module[]): void {
  for (const module of modules) {
    if (!isName(module.name))
      throw invalid(`${quoted(String(module.name))} cannot name a module. ${NAME_RULE}`)

    const fault =
      memberFault(module) ??
      tablesFault(module) ??
      stepsFault(module) ??
      eventsFault(module, builtIn)
    if (fault) throw invalid(`In the module ${module.name}, ${fault}`)
  }

  const names = {
    modules: modules.map(({ name }) => name),
    tables: modules.flatMap(({ tables = [] }) => tables.map(({ schema }) => schema.name)),
    'subjects of events': modules.flatMap(({ events = [] }) =>
      events.map(({ subject }) => subject),
    ),
    'kinds of attention': modules.flatMap(({ attention = [] }) =>
      attention.map(({ kind }) => kind),
    ),
  }
  for (const [what, all] of Object.entries(names)) {
    const name = repeated(all)
    if (name !== undefined) throw invalid(`Two ${what} are named ${name}. Rename one of them`)
  }
}

function memberFault(module: HostModule): string | undefined {
  const noList = LISTS.find((key) => !Array.isArray(module[key] ?? []))
  if (noList) return `${noList} must be a list`

  const badKind = module.attention?.find(({ kind }) => !isName(kind))
  return badKind && `${quoted(String(badKind.kind))} cannot name a kind of attention. ${NAME_RULE}`
}

function tablesFault({ tables = [] }: HostModule): string | undefined {
  if (!tables.every((table) => isRecord(table) && isRecord(table.schema)))
    return 'tables takes a list of what defineTable gives'
  return tables.map(tableFault).find((fault) => fault !== undefined)
}

function stepsFault({ tables = [], migrations = [] }: HostModule): string | undefined {
  if (!migrations.every((step) => typeof step?.name === 'string' && Array.isArray(step.changes)))
    return 'each migration step must be { name, changes }'

  const twice = repeated(migrations.map(({ name }) => name))
  if (twice !== undefined) return `two migration steps are named ${twice}. Rename the later one`

  for (const { name, changes } of migrations) {
    for (const change of changes) {
      if (change.kind === 'rewrite') continue
      const table = tables.find(({ schema }) => schema.name === change.table?.name)?.schema
      if (!table)
        return `the step ${name} changes a table that is not among the module's tables. List the table, or take the change out of the step`
      if ('column' in change && !Object.hasOwn(table.columns, change.column))
        return `the step ${name} names the column ${change.column}, which ${table.name} lacks. A step uses today's names`
    }
  }
  return undefined
}

function repeated(names: readonly string[]): string | undefined {
  return names.find((name, at) => names.indexOf(name) !== at)
}

function invalid(message: string): PleachError {
  return new PleachError('invalid', `${message}.`)
}
