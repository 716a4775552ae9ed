import 'reflect-metadata/lite'
import { ContainerModule } from 'inversify'
import { cronCalendar } from '../adapters/services/calendar/index.js'
import { markdownIt } from '../adapters/services/markdown/index.js'
import { fetchNetwork } from '../adapters/services/network/index.js'
import { quickJs } from '../adapters/services/quickjs/index.js'
import { systemClock } from '../adapters/services/system/clock.js'
import { sha256 } from '../adapters/services/system/digest.js'
import { systemRandom } from '../adapters/services/system/random.js'
import { type KeySource, keyVault } from '../adapters/services/vault/index.js'
import { failsafeYaml } from '../adapters/services/yaml/index.js'
import { defaultStorePath } from '../adapters/stores/location/default-store.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { type ChangeListener, startWorkspace } from '../domain/workspace/index.js'
import { storeAt } from './store-at.js'
import { type Settings, TOKENS } from './tokens.js'

const TWO_HOURS_MS = 2 * 60 * 60 * 1000

/** Load it into a container, rebind what you like, and `getAsync(TOKENS.Workspace)`. */
export const pleachModule = new ContainerModule(({ bind }) => {
  bind(TOKENS.Settings).toConstantValue({})
  bind(TOKENS.Clock).toConstantValue(systemClock)
  bind(TOKENS.Markdown).toConstantValue(markdownIt)
  bind(TOKENS.Random).toConstantValue(systemRandom)
  bind(TOKENS.Yaml).toConstantValue(failsafeYaml)
  bind(TOKENS.Sandbox).toConstantValue(quickJs)
  bind(TOKENS.Network).toConstantValue(fetchNetwork)
  bind(TOKENS.Vault).toDynamicValue((context) =>
    keyVault(keySourceOf(context.get(TOKENS.Settings))),
  )
  bind(TOKENS.Digest).toConstantValue(sha256)
  bind(TOKENS.Calendar).toConstantValue(cronCalendar)
  bind(TOKENS.Skills).toConstantValue({})

  bind(TOKENS.Store)
    .toDynamicValue((context) =>
      storeAt(context.get(TOKENS.Settings).store ?? defaultStorePath(process.cwd())),
    )
    .inSingletonScope()

  bind(TOKENS.Workspace)
    .toDynamicValue(async (context) =>
      startWorkspace({
        store: await context.getAsync(TOKENS.Store),
        commands: await context.getAllAsync(TOKENS.Command, { optional: true }),
        requireActor: context.get(TOKENS.Settings).requireActor,
        onUpgrade: context.get(TOKENS.Settings).onUpgrade,
        onChange: shielded(context.get(TOKENS.Settings).onChange),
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
          claimLapseMs: context.get(TOKENS.Settings).claimLapseMs ?? TWO_HOURS_MS,
        },
      }),
    )
    .inSingletonScope()
    .onDeactivation((workspace) => workspace.close())
})

/** The change is committed by then, so a listener's fault must not fail the call. */
function shielded(listener: Settings['onChange']): ChangeListener | undefined {
  return (
    listener &&
    ((change) =>
      void (async () => listener(change))().catch((error: unknown) =>
        process.emitWarning(`The onChange listener of pleach failed: ${String(error)}`),
      ))
  )
}

function keySourceOf({ store, secretKey }: Settings): KeySource {
  const address = store === undefined ? undefined : parseStoreUrl(store)
  // What a store in memory holds ends with the process, so its key may too.
  const passing = address?.kind === 'memory' ? systemRandom.token() : undefined
  return {
    key: secretKey ?? (process.env.PLEACH_SECRET_KEY || passing),
    file: address && 'path' in address ? `${address.path}.key` : undefined,
  }
}
