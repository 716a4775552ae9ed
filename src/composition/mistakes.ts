import { warn, warnOfUnknown } from '../adapters/kit/warnings.js'
import { defaultStorePath } from '../adapters/stores/location/default-store.js'
import { type Command, type HostModule, isUnset, type OptionKeys } from '../domain/core/index.js'
import { LATER_COMMANDS } from '../domain/workspace/index.js'
import type { Settings } from './tokens.js'

// The first release accepted each of these mistakes, so they are warned of and never refused.

export const SETTINGS: OptionKeys<Settings> = {
  store: true,
  claimLapseMs: true,
  secretKey: true,
  requireActor: true,
  without: true,
  around: true,
  onChange: true,
  onFault: true,
  onUpgrade: true,
}

const COMMAND: OptionKeys<Command> = {
  name: true,
  description: true,
  describedBy: true,
  input: true,
  kind: true,
  run: true,
  readOnly: true,
  abortable: true,
  preview: true,
  isHarmless: true,
  asRead: true,
  render: true,
  group: true,
  reach: true,
  destructive: true,
  secrets: true,
  listsResults: true,
  countsBytes: true,
  routine: true,
  grows: true,
}

const MODULE: OptionKeys<HostModule> = {
  name: true,
  tables: true,
  migrations: true,
  commands: true,
  events: true,
  attention: true,
  tick: true,
  doctor: true,
  condemn: true,
  purge: true,
  deactivate: true,
  afterRestore: true,
}

const KINDS: Record<Command['kind'], true> = { read: true, write: true, outside: true }

const REACHES: Record<NonNullable<Command['reach']>, true> = {
  listed: true,
  unlisted: true,
  direct: true,
  local: true,
  person: true,
}

export function warnOfUnsetStore(owner: string, options: { readonly store?: unknown }): void {
  if (typeof options !== 'object' || !isUnset(options, 'store')) return
  warn(
    `${owner} was given a store with no value, so it opens ${defaultStorePath(process.cwd())}. Name a store, or leave the option out.`,
  )
}

export function warnOfSettings(settings: Settings): void {
  warnOfUnknown('TOKENS.Settings', settings, SETTINGS)

  const { claimLapseMs, secretKey } = settings
  if (claimLapseMs !== undefined && !(typeof claimLapseMs === 'number' && claimLapseMs >= 0))
    warn('claimLapseMs is no number of milliseconds, so claims lapse at the wrong time or never.')
  if (secretKey === '')
    warn('secretKey is empty, so anyone can decrypt the credentials. Give a key, or leave it out.')
}

export function warnOfDefinitions(
  commands: readonly Command[],
  modules: readonly HostModule[],
): void {
  for (const module of modules) warnOfUnknown(`The module ${module.name}`, module, MODULE)
  for (const command of [...commands, ...modules.flatMap((module) => module.commands ?? [])])
    warnOfCommand(command)
}

function warnOfCommand(command: Command): void {
  const owner = `The command ${command.name}`
  warnOfUnknown(owner, command, COMMAND)

  if (LATER_COMMANDS.includes(command.name))
    warn(
      `${owner} hides pleach's own of that name, which the console and more may need. Rename it.`,
    )
  if (!Object.hasOwn(KINDS, command.kind))
    warn(`${owner} never runs, since its kind is none of ${Object.keys(KINDS).join(', ')}.`)
  if (command.reach !== undefined && !Object.hasOwn(REACHES, command.reach))
    warn(
      `${owner} is no tool, yet anyone may call it, since its reach is none of ${Object.keys(REACHES).join(', ')}.`,
    )
  if (command.kind !== 'write' && 'preview' in command && command.preview !== undefined)
    warn(`${owner} waits for no approval: only the kind write uses a preview.`)
}
