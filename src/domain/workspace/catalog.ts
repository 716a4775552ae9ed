import { accessModule } from '../access/index.js'
import { activityModule } from '../activity/index.js'
import { approvalsModule } from '../approvals/index.js'
import { attemptsModule } from '../attempts/index.js'
import { attentionModule } from '../attention/index.js'
import {
  asModule,
  checkHostModules,
  type Command,
  coreModule,
  type Format,
  formatOf,
  groupBy,
  HOST_PREFIX,
  hostFormatOf,
  type HostModule,
  type Module,
} from '../core/index.js'
import { dispatchModule } from '../dispatch/index.js'
import { eventsModule } from '../events/index.js'
import { planningModule } from '../planning/index.js'
import { questionsModule } from '../questions/index.js'
import { scriptsModule } from '../scripts/index.js'
import { skillsModule } from '../skills/index.js'
import { syncModule } from '../sync/index.js'
import { teamModule } from '../team/index.js'
import { messages, topics, topicsModule } from '../topics/index.js'
import { creatives, treeModule } from '../tree/index.js'
import { hostRowsModule, upkeepModule } from '../upkeep/index.js'
import { changeWait } from './change-wait.js'
import { LATER_COMMANDS } from './later-commands.js'
import { checkWithout, turnedOff } from './without.js'

const FORMAT_VERSION = 2

/** The modules that no other needs. */
const OPTIONAL = ['scripts', 'skills'] as const

export type OptionalModule = (typeof OPTIONAL)[number]

/** Commands are listed in this order, and hooks run in it: the tree's before the topics'. */
const features = (all: () => readonly Module[]) =>
  [
    planningModule,
    accessModule,
    treeModule,
    topicsModule,
    dispatchModule,
    approvalsModule,
    attemptsModule,
    questionsModule(all),
    syncModule,
    teamModule(all),
    skillsModule,
    scriptsModule,
    eventsModule(all),
    activityModule(all),
    coreModule,
  ] as const

type BuiltInModule =
  | ReturnType<typeof features>[number]
  | ReturnType<typeof attentionModule>
  | ReturnType<typeof upkeepModule>

export type BuiltInCommand = BuiltInModule['commands'][number] | ReturnType<typeof changeWait>

/** How a host's workspace differs from the usual one. */
export interface Selection {
  readonly modules?: readonly HostModule[]
  readonly without?: readonly string[]
}

/** What one workspace is made of. */
export interface Catalog {
  readonly modules: readonly Module[]
  readonly format: Format
  readonly commands: readonly Command[]
}

const USUAL = assemble([], [])

export const { modules: MODULES, format: SCHEMA, commands: COMMANDS } = USUAL

export function catalogOf({ modules = [], without = [] }: Selection): Catalog {
  checkWithout(without, OPTIONAL, MODULES)
  checkHostModules(modules, MODULES)
  return modules.length + without.length === 0 ? USUAL : assemble(modules, without)
}

/** Leaves out each command that gives way to another of its name. */
export function withoutReplaced(
  commands: readonly Command[],
  modules: readonly Module[],
): Command[] {
  const named = groupBy(commands, ({ name }) => name)
  const replaced = modules
    .filter(({ name }) => !name.startsWith(HOST_PREFIX))
    .flatMap(({ commands: all, replaceable = [] }) => [
      ...replaceable,
      ...all.filter(({ name }) => LATER_COMMANDS.includes(name)),
    ])
    .filter((own) => named.get(own.name)?.some((other) => other !== own))
  return commands.filter((command) => !replaced.includes(command))
}

function assemble(hosted: readonly HostModule[], without: readonly string[]): Catalog {
  const formats = hosted.map(hostFormatOf)
  const parts: readonly Module[] = [
    ...features(() => modules).map((module: Module) =>
      without.includes(module.name) ? turnedOff(module) : module,
    ),
    ...hosted.map(asModule),
    hostRowsModule(formats, {
      creative: creatives.schema,
      topic: topics.schema,
      message: messages.schema,
    }),
  ]
  const keptUp = [...parts, attentionModule(parts)]
  const modules: readonly Module[] = [...keptUp, upkeepModule(keptUp)]

  const format = formatOf(FORMAT_VERSION, modules, formats)
  const quiet = modules.flatMap(({ tables }) => tables.filter((table) => table.quiet))
  const watched = format.backedUp.filter((table) => !quiet.some(({ schema }) => schema === table))
  const commands = [
    ...modules.flatMap((module) => module.commands),
    changeWait(watched.map(({ name }) => name)),
  ]
  return { modules, format, commands }
}
