import 'reflect-metadata/lite'
import { ContainerModule } from 'inversify'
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
import type { FaultListener } from '../domain/core/index.js'
import { DEFAULT_CLAIM_LAPSE_MS } from '../domain/tree/index.js'
import { shielded, startWorkspace } from '../domain/workspace/index.js'
import { asyncAmbient } from './ambient.js'
import { middlewareOf } from './middleware.js'
import { warnOfDefinitions, warnOfSettings, warnOfUnsetStore } from './mistakes.js'
import { storeAt } from './store-at.js'
import { type Settings, TOKENS } from './tokens.js'

/** Load it into a container, rebind what you like, and `getAsync(TOKENS.Workspace)`. */
export const pleachModule = new ContainerModule(({ bind }) => {
  bind(TOKENS.Settings).toConstantValue({})
  bind(TOKENS.Clock).toConstantValue(systemClock)
  bind(TOKENS.Markdown).toConstantValue(markdownIt)
  bind(TOKENS.Random).toConstantValue(systemRandom)
  bind(TOKENS.Yaml).toConstantValue(failsafeYaml)
  bind(TOKENS.Sandbox).toConstantValue(quickJs)
  bind(TOKENS.Network).toConstantValue(fetchNetwork)
  bind(TOKENS.Vault).toDynamicValue((context) => {
    const { store, secretKey } = context.get(TOKENS.Settings)
    return storeVault(store === undefined ? undefined : parseStoreUrl(store), secretKey)
  })
  bind(TOKENS.Digest).toConstantValue(sha256)
  bind(TOKENS.Calendar).toConstantValue(cronCalendar)
  bind(TOKENS.Skills).toConstantValue({})

  bind(TOKENS.Store)
    .toDynamicValue((context) => {
      const settings = context.get(TOKENS.Settings)
      warnOfUnsetStore('TOKENS.Settings', settings)
      return storeAt(settings.store ?? defaultStorePath(process.cwd()))
    })
    .inSingletonScope()

  bind(TOKENS.Workspace)
    .toDynamicValue(async (context) => {
      const settings = context.get(TOKENS.Settings)
      const commands = await context.getAllAsync(TOKENS.Command, { optional: true })
      const modules = await context.getAllAsync(TOKENS.Module, { optional: true })
      warnOfSettings(settings)
      warnOfDefinitions(commands, modules)

      const onFault = settings.onFault && shielded(settings.onFault, warnOf('onFault'))
      return startWorkspace({
        middleware: middlewareOf(settings.around, onFault ?? warnOf('around')),
        store: await context.getAsync(TOKENS.Store),
        commands,
        modules,
        warn,
        without: settings.without,
        ambient: asyncAmbient(),
        requireActor: settings.requireActor,
        onUpgrade: settings.onUpgrade,
        onChange: settings.onChange && shielded(settings.onChange, onFault ?? warnOf('onChange')),
        services: {
          clock: await context.getAsync(TOKENS.Clock),
          markdown: await context.getAsync(TOKENS.Markdown),
          random: await context.getAsync(TOKENS.Random),
          yaml: await context.getAsync(TOKENS.Yaml),
          sandbox: await context.getAsync(TOKENS.Sandbox),
          network: await context.getAsync(TOKENS.Network),
          vault: await context.getAsync(TOKENS.Vault),
          digest: await context.getAsync(TOKENS.Digest),
          calendar: await context.getAsync(TOKENS.Calendar),
          skills: await context.getAsync(TOKENS.Skills),
          claimLapseMs: settings.claimLapseMs ?? DEFAULT_CLAIM_LAPSE_MS,
          onFault,
        },
      })
    })
    .inSingletonScope()
    .onDeactivation((workspace) => workspace.close())
})

function warnOf(listener: keyof Settings): FaultListener {
  return (error) =>
    process.emitWarning(`The ${listener} listener of pleach failed: ${String(error)}`)
}
