import type { ActorRef } from '../access/index.js'
import type {
  AnswerOf,
  ArgsOf,
  CallOptions,
  Command,
  Tick,
  WithFormat,
  WorkspaceEvent,
} from '../core/index.js'
import type { BackupReport, TextChunks, WriteText } from '../upkeep/index.js'
import type { BuiltInCommand } from './catalog.js'
import type { EventsOptions } from './follow-events.js'
import type { Tools } from './tools/agent-tools.js'

export type { AnswerOf, ArgsOf }

type Named<Commands, Name> = Extract<Commands, { readonly name: Name }>

/** A host's command may have taken the place of pleach's. */
type Called<Own, Name> =
  Named<Own, Name> | Exclude<Named<BuiltInCommand, Name>, NameOf<Named<Own, Name>>>

type NameOf<C> = C extends { readonly name: infer Name } ? { readonly name: Name } : never

type Rest<Args> =
  Record<never, never> extends Args
    ? [args?: Args, options?: CallOptions]
    : [args: Args, options?: CallOptions]

/** What a front end needs of a workspace. It knows no command by name: for typed calls, take `Calls`. */
export interface Caller {
  readonly commands: readonly Command[]
  /** For a name that is only known when the program runs. It rejects with a `PleachError`. */
  call<Name extends string>(
    name: string extends Name ? Name : never,
    args?: unknown,
    options?: CallOptions,
  ): Promise<unknown>
}

export interface Workspace<Own extends Command = never> {
  readonly commands: readonly Command[]
  /** Runs a command, typed by its name. A refusal is thrown as a `PleachError`. */
  call: Caller['call'] &
    (<Name extends (BuiltInCommand | Own)['name'], Format extends 'markdown' | 'json' = 'markdown'>(
      name: Name,
      ...rest: Rest<WithFormat<ArgsOf<Called<Own, Name>>, Format>>
    ) => Promise<AnswerOf<Called<Own, Name>, Format>>)
  /**
   * What changes, in any process, as far as this actor may know. It goes on until the signal or
   * `close`, and throws `conflict` if the events after `after` were pruned or the store was restored.
   */
  events(options?: EventsOptions): AsyncGenerator<WorkspaceEvent, void>
  /**
   * Makes the calls on `tx` one transaction, which commits when the body resolves. The body may be
   * run again after a conflict, so it has no outside effects. What it throws comes back as it is.
   */
  transaction<T>(
    body: (tx: Transaction<Own>) => Promise<T>,
    options?: TransactionOptions,
  ): Promise<T>
  /** This actor's tools, for any agent framework: those that an MCP client would get. */
  readonly tools: Tools
  /** Does the timed work that is due, and says when to call again. It needs no actor. */
  tick(): Promise<Tick>
  /** The same workspace, acting as the actor with this id, email or name, or `{ external_id }`. */
  as(actor: ActorRef): Workspace<Own>
  /**
   * Writes the whole workspace, from one snapshot, as JSON Lines. For operators. `begin` is called
   * again if the store has to start over, and must then start the output over too.
   */
  backup(begin: () => WriteText): Promise<BackupReport>
  /** Loads a backup into this workspace, which must be new. `begin` may be called again too. */
  restore(begin: () => TextChunks): Promise<BackupReport>
  /** Ends all waits and closes the store, for every view that `as` gave. */
  close(): Promise<void>
}

/** For a function that makes calls: it takes a workspace, a transaction's `tx` or a client. */
export type Calls<Own extends Command = never> = Pick<Workspace<Own>, 'call'>

/** What the body of `workspace.transaction` works with, until it settles. */
export interface Transaction<Own extends Command = never> {
  /** Runs a command in this transaction. It sees what earlier calls wrote. */
  call: Workspace<Own>['call']
  /** The same transaction, acting as another actor. */
  as(actor: ActorRef): Transaction<Own>
  /** The store's handle on it, if it has one. `postgresClient` and `sqliteDatabase` give it typed. */
  connection(): unknown
}

export interface TransactionOptions {
  /** Gives up the wait for the store. If it ends while the body runs, nothing is committed. */
  readonly signal?: AbortSignal
  /** The pg client or better-sqlite3 database on which you have begun a transaction, and will end it. */
  readonly within?: object
}

/** Gives the types of the commands to a function that runs any of them by name. */
export function typedCall<Own extends Command>(
  call: (name: string, args?: unknown, options?: CallOptions) => Promise<unknown>,
): Workspace<Own>['call'] {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the name picks the handler, and so the answer
  return call as Workspace<Own>['call']
}
