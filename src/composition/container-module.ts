import 'reflect-metadata/lite'
import { ContainerModule } from 'inversify'
import { warnOfUnsetStore } from './mistakes.js'
import { TOKENS } from './tokens.js'
import { USUAL, usualStore, usualVault, wire } from './wiring.js'

/** Load it into a container, rebind what you like, and `getAsync(TOKENS.Workspace)`. */
export const pleachModule = new ContainerModule(({ bind }) => {
  bind(TOKENS.Settings).toConstantValue({})
  bind(TOKENS.Clock).toConstantValue(USUAL.clock)
  bind(TOKENS.Markdown).toConstantValue(USUAL.markdown)
  bind(TOKENS.Random).toConstantValue(USUAL.random)
  bind(TOKENS.Yaml).toConstantValue(USUAL.yaml)
  bind(TOKENS.Sandbox).toConstantValue(USUAL.sandbox)
  bind(TOKENS.Network).toConstantValue(USUAL.network)
  bind(TOKENS.Digest).toConstantValue(USUAL.digest)
  bind(TOKENS.Calendar).toConstantValue(USUAL.calendar)
  bind(TOKENS.Skills).toConstantValue(USUAL.skills)
  bind(TOKENS.Vault).toDynamicValue((context) => usualVault(context.get(TOKENS.Settings)))

  bind(TOKENS.Store)
    .toDynamicValue((context) => {
      const settings = context.get(TOKENS.Settings)
      warnOfUnsetStore('TOKENS.Settings', settings)
      return usualStore(settings)
    })
    .inSingletonScope()

  bind(TOKENS.Workspace)
    .toDynamicValue(async (context) =>
      wire({
        settings: context.get(TOKENS.Settings),
        commands: await context.getAllAsync(TOKENS.Command, { optional: true }),
        modules: await context.getAllAsync(TOKENS.Module, { optional: true }),
        store: () => context.getAsync(TOKENS.Store),
        ports: {
          clock: await context.getAsync(TOKENS.Clock),
          markdown: await context.getAsync(TOKENS.Markdown),
          random: await context.getAsync(TOKENS.Random),
          yaml: await context.getAsync(TOKENS.Yaml),
          sandbox: await context.getAsync(TOKENS.Sandbox),
          network: await context.getAsync(TOKENS.Network),
          digest: await context.getAsync(TOKENS.Digest),
          calendar: await context.getAsync(TOKENS.Calendar),
          skills: await context.getAsync(TOKENS.Skills),
          vault: await context.getAsync(TOKENS.Vault),
        },
      }),
    )
    .inSingletonScope()
    .onDeactivation((workspace) => workspace.close())
})
