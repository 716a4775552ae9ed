import { warnOfUnknown } from '../adapters/kit/warnings.js'
import { defaultStorePath } from '../adapters/stores/location/default-store.js'
import {
  type Command,
  type CommandOf,
  type HostModule,
  isRecord,
  type OptionKeys,
} from '../domain/core/index.js'
import type { Workspace } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'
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
import { SETTINGS, warnOfUnsetStore } from './mistakes.js'
import type { Settings } from './tokens.js'
import { USUAL, usualStore, usualVault, wire } from './wiring.js'

export interface WorkspaceOptions<
  Own extends Command = never,
  Added extends HostModule = never,
> extends Omit<Settings, 'store'> {
  /** A store's URL, or a store of the host's own. Unless given, the one that the terminal uses. */
  readonly store?: string | Store
  readonly clock?: Clock
  readonly markdown?: Markdown
  readonly random?: Random
  readonly yaml?: Yaml
  readonly sandbox?: Sandbox
  readonly network?: Network
  readonly vault?: Vault
  readonly digest?: Digest
  readonly calendar?: Calendar
  /** Such as `skillFolders({ project })`. Unless given, skills live in the store alone. */
  readonly skills?: SkillServices
  /** The host's own commands, which every front end then offers. */
  readonly commands?: readonly Own[]
  /** The host's own modules, each made by `defineModule`. */
  readonly modules?: readonly Added[]
}

const OPTIONS: OptionKeys<WorkspaceOptions> = {
  ...SETTINGS,
  clock: true,
  markdown: true,
  random: true,
  yaml: true,
  sandbox: true,
  network: true,
  vault: true,
  digest: true,
  calendar: true,
  skills: true,
  commands: true,
  modules: true,
}

export async function openWorkspace<Own extends Command = never, Added extends HostModule = never>(
  options: WorkspaceOptions<Own, Added> = {},
): Promise<Workspace<Own | CommandOf<Added>>> {
  warnOfUnknown('openWorkspace', options, OPTIONS)
  warnOfUnsetStore('openWorkspace', options)

  const { store, commands = [], modules = [] } = options
  if (!Array.isArray(modules) || !modules.every((module): boolean => isRecord(module)))
    throw new PleachError('invalid', 'modules takes a list of what defineModule gives.')

  const isStore = typeof store === 'object' && store !== null
  const settings: Settings = {
    ...Object.fromEntries(Object.entries(options).filter(([key]) => Object.hasOwn(SETTINGS, key))),
    store: isStore ? undefined : (store ?? defaultStorePath(process.cwd())),
  }
  const workspace = await wire({
    settings,
    commands: [...commands],
    modules: Array.from<HostModule>(modules),
    store: () => (isStore ? store : usualStore(settings)),
    ports: {
      clock: options.clock || USUAL.clock,
      markdown: options.markdown || USUAL.markdown,
      random: options.random || USUAL.random,
      yaml: options.yaml || USUAL.yaml,
      sandbox: options.sandbox || USUAL.sandbox,
      network: options.network || USUAL.network,
      digest: options.digest || USUAL.digest,
      calendar: options.calendar || USUAL.calendar,
      skills: options.skills || USUAL.skills,
      vault: options.vault || usualVault(settings),
    },
  })
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it was built with these commands
  return workspace as Workspace<Own | CommandOf<Added>>
}
