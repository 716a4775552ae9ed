// What `openWorkspace` and the container's module share: the usual adapters, and how all is joined.

import { warn } from '../adapters/kit/warnings.js'
import { cronCalendar } from '../adapters/services/calendar/index.js'
import { markdownIt } from '../adapters/services/markdown/index.js'
import { fetchNetwork } from '../adapters/services/network/index.js'
import { quickJs } from '../adapters/services/quickjs/index.js'
import { systemClock } from '../adapters/services/system/clock.js'
import { sha256 } from '../adapters/services/system/digest.js'
import { systemRandom } from '../adapters/services/system/random.js'
import { storeVault } from '../adapters/services/vault/index.js'
import { failsafeYaml } from '../adapters/services/yaml/index.js'
import { defaultStorePath } from '../adapters/stores/location/default-store.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import type { Command, FaultListener, HostModule, Services } from '../domain/core/index.js'
import { DEFAULT_CLAIM_LAPSE_MS } from '../domain/tree/index.js'
import { shielded, startWorkspace, type Workspace } from '../domain/workspace/index.js'
import type { Store } from '../ports/index.js'
import { asyncAmbient } from './ambient.js'
import { middlewareOf } from './middleware.js'
import { warnOfDefinitions, warnOfSettings } from './mistakes.js'
import { storeAt } from './store-at.js'
import type { Settings } from './tokens.js'

type Ports = Omit<Services, 'claimLapseMs' | 'onFault'>

interface Wiring {
  readonly settings: Settings
  readonly commands: readonly Command[]
  readonly modules: readonly HostModule[]
  readonly store: () => Store | Promise<Store>
  readonly ports: Ports
}

export const USUAL: Omit<Ports, 'vault'> = {
  clock: systemClock,
  markdown: markdownIt,
  random: systemRandom,
  yaml: failsafeYaml,
  sandbox: quickJs,
  network: fetchNetwork,
  digest: sha256,
  calendar: cronCalendar,
  skills: {},
}

export function usualVault({ store, secretKey }: Settings): Ports['vault'] {
  return storeVault(store === undefined ? undefined : parseStoreUrl(store), secretKey)
}

export function usualStore({ store }: Settings): Promise<Store> {
  return storeAt(store ?? defaultStorePath(process.cwd()))
}

export async function wire({
  settings,
  commands,
  modules,
  store,
  ports,
}: Wiring): Promise<Workspace> {
  warnOfSettings(settings)
  warnOfDefinitions(commands, modules)

  const onFault = settings.onFault && shielded(settings.onFault, warnOf('onFault'))
  return startWorkspace({
    middleware: middlewareOf(settings.around, onFault ?? warnOf('around')),
    store: await store(),
    commands,
    modules,
    warn,
    without: settings.without,
    ambient: asyncAmbient(),
    requireActor: settings.requireActor,
    onUpgrade: settings.onUpgrade,
    onChange: settings.onChange && shielded(settings.onChange, onFault ?? warnOf('onChange')),
    services: { ...ports, claimLapseMs: settings.claimLapseMs ?? DEFAULT_CLAIM_LAPSE_MS, onFault },
  })
}

function warnOf(listener: keyof Settings): FaultListener {
  return (error) =>
    process.emitWarning(`The ${listener} listener of pleach failed: ${String(error)}`)
}
