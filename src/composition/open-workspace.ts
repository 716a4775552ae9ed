import { Container } from 'inversify'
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
import { pleachModule } from './container-module.js'
import { SETTINGS, warnOfUnsetStore } from './mistakes.js'
import { type Settings, TOKENS } from './tokens.js'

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

  const {
    store,
    clock,
    markdown,
    random,
    yaml,
    digest,
    sandbox,
    network,
    vault,
    calendar,
    skills,
    commands = [],
    modules = [],
    ...settings
  } = options
  const isStore = typeof store === 'object' && store !== null
  const container = new Container()
  container.load(pleachModule)

  container.rebind(TOKENS.Settings).toConstantValue({
    ...Object.fromEntries(Object.entries(settings).filter(([key]) => Object.hasOwn(SETTINGS, key))),
    store: isStore ? undefined : (store ?? defaultStorePath(process.cwd())),
  })
  if (isStore) container.rebind(TOKENS.Store).toConstantValue(store)
  if (clock) container.rebind(TOKENS.Clock).toConstantValue(clock)
  if (markdown) container.rebind(TOKENS.Markdown).toConstantValue(markdown)
  if (random) container.rebind(TOKENS.Random).toConstantValue(random)
  if (yaml) container.rebind(TOKENS.Yaml).toConstantValue(yaml)
  if (calendar) container.rebind(TOKENS.Calendar).toConstantValue(calendar)
  if (digest) container.rebind(TOKENS.Digest).toConstantValue(digest)
  if (sandbox) container.rebind(TOKENS.Sandbox).toConstantValue(sandbox)
  if (network) container.rebind(TOKENS.Network).toConstantValue(network)
  if (vault) container.rebind(TOKENS.Vault).toConstantValue(vault)
  if (skills) container.rebind(TOKENS.Skills).toConstantValue(skills)
  for (const command of commands) container.bind(TOKENS.Command).toConstantValue(command)
  if (!Array.isArray(modules) || !modules.every((module): boolean => isRecord(module)))
    throw new PleachError('invalid', 'modules takes a list of what defineModule gives.')
  for (const module of modules) container.bind(TOKENS.Module).toConstantValue(module)

  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it was built with these commands
  return (await container.getAsync(TOKENS.Workspace)) as Workspace<Own | CommandOf<Added>>
}
