import type { PleachError, Reader, Writer } from '../../../ports/index.js'
import type { Cause } from '../commands/cause.js'
import type { Command, OutsideScope, WriteCommand } from '../commands/command.js'
import type { Resume } from '../commands/middleware.js'
import type { Happening, Scope, Services, WriteScope } from '../commands/scope.js'
import type { TickShare } from '../commands/tick.js'
import type { EventKind } from '../events/kind.js'
import type { Migration } from '../migrations/migration.js'
import type { TableFacts } from '../tables/table.js'
import type { AttentionKind } from './attention.js'
import type { Consequence, Departure } from './departure.js'
import type { AlsoErased, Erasure } from './erasure.js'
import type { Findings } from './findings.js'

/**
 * One part of the product. Only it writes its tables, and other modules reach it through its index.
 * The workspace calls each hook on every module that has it, in the order of the modules.
 */
export interface Module<Commands extends readonly Command[] = readonly Command[], State = unknown> {
  readonly name: string
  readonly tables: readonly TableFacts[]
  /** Every change to its tables since format 1, oldest first. */
  readonly migrations?: readonly Migration[]
  readonly commands: Commands
  /** Set by the workspace on a module that its host has turned off. */
  readonly isOff?: boolean
  /** Those of its commands that give way to a host's command of the same name. */
  readonly replaceable?: readonly Command[]

  /** Which writes to its tables are events. */
  readonly events?: readonly EventKind[]

  /** The kinds of thing that may wait for someone, for `attention_list`. */
  readonly attention?: readonly AttentionKind[]

  /** What a new store gets before its first call. */
  readonly firstUse?: FirstUse
  /** Gives what it keeps in memory for one open workspace, which the hooks below get back. */
  start?(host: ModuleHost): State
  stop?(state: State): Promise<void>

  /**
   * When `carryOn` or `tick` next has something to do; `Infinity` for never. A tick asks all modules
   * in one read, and passes over those that answer unless one of them is due.
   */
  dueAt?(scope: Scope, state: State): Promise<number>
  /** Takes up its background work that is due, as each tick begins. Gives when more is due. */
  carryOn?(state: State): Promise<number | undefined>
  /** Does its timed work that is due. With none due it only reads. */
  tick?(outside: OutsideScope, state: State): Promise<TickShare>
  /** Recomputes its derived values, and tells the findings what they should be. */
  doctor?(findings: Findings, services: Services): Promise<void>
  /** Before any module erases: adds to what a purge erases. Called again while any module adds more. */
  condemn?(tx: Reader, erasure: Erasure): Promise<void>
  /** Erases its rows of what is condemned, and its copies of their text. */
  purge?(scope: WriteScope, erasure: Erasure): Promise<AlsoErased | void>
  /**
   * Ends its rows that act as the leaver or wait for them, hands over those that they own, and says
   * what it did. It only writes to the store, since a dry run rolls it back.
   */
  deactivate?(scope: WriteScope, departure: Departure): Promise<readonly Consequence[]>
  /** In the transaction of a restore, once all rows are in. */
  afterRestore?(tx: Writer): Promise<void>

  /** Names what `beforeWrite` will read, with `Table.prefetch`, so that it costs no round trip. */
  prefetch?(caller: Pick<Scope, 'tx' | 'actor'>): void
  /** What led to a write that no script makes. The first answer counts. */
  causeOf?(caller: Pick<Scope, 'tx' | 'actor' | 'now' | 'taskId'>): Promise<Cause>
  /** Opens every write. What it writes is no change that a listener hears of. */
  beforeWrite?(scope: WriteScope, command?: Pick<Command, 'routine'>): Promise<void>
  /** Closes every write, which `scope.happened` describes. */
  beforeCommit?(scope: WriteScope): Promise<void>
  afterCommit?(happened: readonly Happening[], state: State): void
  /** Gives a run the answer to its open question, which the scope's actor may answer. */
  readonly resumeRun?: (scope: WriteScope, runId: number, answer: string) => Promise<void>
  /** Keeps a call that needs approval, and gives the refusal that tells its caller so. */
  park?(
    outside: OutsideScope,
    command: WriteCommand,
    args: unknown,
    input: unknown,
  ): Promise<PleachError>
}

export interface FirstUse {
  /** How many rows it makes, by table. A store with no more than these is new. */
  readonly rows: Readonly<Record<string, number>>
  isDone(tx: Reader): Promise<boolean>
  run(tx: Writer, now: number): Promise<void>
}

/** What a workspace lends a module for its background work. */
export interface ModuleHost {
  /** The workspace as its owner. */
  readonly system: OutsideScope
  /** The workspace as this actor, who may do only what each of the others may too. */
  readonly actAs: (actorId: number, limitedBy: readonly number[], cause: Cause) => OutsideScope
  /** With middleware: keeps the present asynchronous context, for work that the call leaves behind. */
  readonly captureContext?: () => Resume
}

export function defineModule<const Commands extends readonly Command[], State = undefined>(
  module: Module<Commands, State>,
): Module<Commands, State> {
  return module
}
