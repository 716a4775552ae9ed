import type { ServiceIdentifier } from 'inversify'
import type {
  Command,
  FaultListener,
  Middleware,
  HostModule,
  OwnCommands,
  UpgradeReport,
} from '../domain/core/index.js'
import type { Change, OptionalModule, Workspace } from '../domain/workspace/index.js'
import type {
  Calendar,
  Clock,
  Digest,
  Markdown,
  Network,
  Random,
  Sandbox,
  SkillServices,
  Store,
  Vault,
  Yaml,
} from '../ports/index.js'

/** The options of a workspace, other than its ports. */
export interface Settings {
  /** `sqlite:PATH`, a bare path or `memory:`. */
  readonly store?: string
  /** How long the holder of a claim may write nothing before it lapses. Two hours unless given. */
  readonly claimLapseMs?: number
  /** Encrypts credentials. Unless given, `PLEACH_SECRET_KEY`, or a key file beside a local store. */
  readonly secretKey?: string
  /** A call with no `as` is refused, instead of acting as the owner. */
  readonly requireActor?: boolean
  /** Modules to turn off. What they have stored stays, and is still backed up and purged. */
  readonly without?: readonly OptionalModule[]
  /** Middleware, which sees every call and may refuse it. The first of a list is the outermost. */
  readonly around?: Middleware | readonly Middleware[]
  /** Hears of each call of this workspace object that changed something, after its commit. */
  readonly onChange?: (change: Change) => void | Promise<void>
  /** Hears the cause of each fault that no caller is given, such as one in a run or a cron job. */
  readonly onFault?: FaultListener
  /** Hears that opening the store upgraded it, and where the copy of a local one is. */
  readonly onUpgrade?: (report: UpgradeReport) => void
}

function token<T>(name: string): ServiceIdentifier<T> {
  return Symbol.for(`pleach.${name}`)
}

/** `TOKENS.Workspace`, for a container whose commands are these and not those of `OwnCommands`. */
export function workspaceToken<Own extends Command>(): ServiceIdentifier<Workspace<Own>> {
  return token('Workspace')
}

// An interface, or the declarations would hold what this comes to here, with no host's commands.
export interface HostWorkspace extends Workspace<OwnCommands[keyof OwnCommands]> {}

/** Each is typed, so that binding the wrong thing to one does not compile. */
export const TOKENS = {
  Settings: token<Settings>('Settings'),
  Store: token<Store>('Store'),
  Clock: token<Clock>('Clock'),
  Markdown: token<Markdown>('Markdown'),
  Random: token<Random>('Random'),
  Sandbox: token<Sandbox>('Sandbox'),
  Network: token<Network>('Network'),
  Vault: token<Vault>('Vault'),
  Digest: token<Digest>('Digest'),
  Calendar: token<Calendar>('Calendar'),
  Skills: token<SkillServices>('Skills'),
  Yaml: token<Yaml>('Yaml'),
  /** Bind it once for each command that the host adds. */
  Command: token<Command>('Command'),
  /** Bind it once for each module that the host adds. */
  Module: token<HostModule>('Module'),
  /** Its `call` knows the commands of `OwnCommands`. */
  Workspace: token<HostWorkspace>('Workspace'),
} as const
