import type { Reader } from '../../../ports/index.js'
import type { Command, OutsideScope } from '../commands/command.js'
import type { WriteScope } from '../commands/scope.js'
import type { Step } from '../migrations/migration.js'
import type { AlsoErased, Erasure } from '../modules/erasure.js'
import type { Findings } from '../modules/findings.js'
import type { Module } from '../modules/module.js'
import type { TableFacts } from '../tables/table.js'
import { HOST_PREFIX } from './host-table.js'

type Condemned = Pick<
  Erasure,
  'creativeIds' | 'topicIds' | 'messageIds' | 'rewrittenIds' | 'person'
>

/** A host's own part of a workspace. Its hooks run after pleach's, in the order of `modules`. */
export interface HostModule<Own extends Command = Command> extends Pick<
  Module,
  'events' | 'attention' | 'deactivate' | 'afterRestore'
> {
  /** Stores record it, so it never changes. */
  readonly name: string
  readonly tables?: readonly TableFacts[]
  /** Every change to a table that a store may already have, oldest first. */
  readonly migrations?: readonly Step[]
  readonly commands?: readonly Own[]

  /** Does its timed work that is due, as the owner, and may say when there is more. */
  tick?(outside: OutsideScope): Promise<{ readonly nextAt?: number } | void>
  /** Recomputes its derived values, and tells the findings what they should be. */
  doctor?(findings: Pick<Findings, 'tx' | 'columns' | 'rows' | 'missing' | 'lost'>): Promise<void>
  /** Before anything is erased: adds to what a purge erases. Called again while any module adds more. */
  condemn?(tx: Reader, erasure: Condemned): Promise<void>
  /** Erases what `column.belongsTo` does not cover. The rows that it covers are still there. */
  purge?(scope: WriteScope, erasure: Condemned): Promise<AlsoErased | void>
}

/** The commands of a module, as in `Workspace<CommandOf<typeof billing>>`. */
export type CommandOf<M extends HostModule> = NonNullable<M['commands']>[number]

/** Tables, migrations, commands and hooks, for `openWorkspace({ modules })`. */
export function defineHostModule<Own extends Command = never>(
  module: HostModule<Own>,
): HostModule<Own> {
  return module
}

/** Its names are set apart from those of pleach, which a later release may add to. */
export function asModule(host: HostModule): Module<readonly Command[], OutsideScope> {
  return {
    ...host,
    name: HOST_PREFIX + host.name,
    tables: host.tables ?? [],
    migrations: [],
    commands: host.commands ?? [],
    attention: host.attention?.map((one) => ({ ...one, kind: HOST_PREFIX + one.kind })),
    start: ({ system }) => system,
    tick: async (_, system) => ({ nextAt: (await host.tick?.(system))?.nextAt }),
  }
}
