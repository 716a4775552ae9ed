import { parseArgs } from 'node:util'
import { type Parameter, unknownKey } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

export type Flags = Readonly<Record<string, Parameter>>

export const GLOBAL_FLAGS: Flags = {
  store: { type: 'string', description: 'Which store (PLEACH_STORE)' },
  as: { type: 'string', description: 'Who acts (PLEACH_AS)' },
  project: { type: 'string', description: "The project's folder, if not the current one" },
  skills_dir: {
    type: 'array',
    items: { type: 'string' },
    description: 'One more folder of skills; repeatable',
  },
  drafts: { type: 'string', enum: ['folder', 'store'], description: 'Where drafts of skills go' },
  profile: {
    type: 'string',
    description: 'Go through the server of this profile (PLEACH_PROFILE)',
  },
  json: { type: 'boolean', description: 'The answer or refusal as JSON' },
  help: { type: 'boolean', description: 'How to use a command' },
}

/** Hides the dash of a text such as `- item` from the parser. No argument can hold a NUL. */
const MASK = '\0'

export interface Parsed {
  /** By the keys of the flags. Values stay text, for the command to read. */
  readonly values: Record<string, string | string[]>
  readonly positionals: string[]
}

export function flagName(key: string): string {
  return key.replaceAll('_', '-')
}

/** `aliases` gives further names for keys. `_` and `-` are alike in every name. */
export function parseFlags(
  argv: readonly string[],
  flags: Flags,
  aliases: Readonly<Record<string, string>>,
  owner: string,
): Parsed {
  const names = [...Object.keys(flags).map((key) => [key, key]), ...Object.entries(aliases)]
  const keys = new Map(names.map(([name = '', key = '']) => [flagName(name), key]))
  const isSwitch = (name: string) => flags[keys.get(name) ?? '']?.type === 'boolean'
  const options = Object.fromEntries(
    [...keys.keys()].map((name) => [
      name,
      { type: isSwitch(name) ? 'boolean' : 'string' } as const,
    ]),
  )
  const args = normalise(argv, (name) => keys.has(name), isSwitch)

  const parsed: Parsed = { values: {}, positionals: [] }
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') parsed.positionals.push(unmask(token.value))
    if (token.kind !== 'option') continue

    const key = keys.get(token.name)
    if (key === undefined) throw unknownKey(token.name, owner, Object.keys(flags).map(flagName))
    const isNextFlag = !token.inlineValue && /^--[a-z][\w-]*(=|$)/i.test(token.value ?? '')
    const value = token.value ?? (isSwitch(token.name) ? 'true' : undefined)
    if (isNextFlag || value === undefined)
      throw new PleachError('invalid', `--${token.name} needs a value.`)

    if (key in parsed.values && !isRepeatable(flags[key])) {
      throw new PleachError(
        'invalid',
        `--${token.name} is given twice. Give it once; a list is written "a,b".`,
      )
    }
    parsed.values[key] = isRepeatable(flags[key])
      ? [parsed.values[key] ?? [], unmask(value)].flat()
      : unmask(value)
  }
  return parsed
}

function isRepeatable(flag: Parameter | undefined): boolean {
  return flag?.type === 'array' && flag.items?.type === 'string'
}

/** One spelling for each flag: `--no-x` and `--x false` become `--x=false`. */
function normalise(
  argv: readonly string[],
  isKnown: (name: string) => boolean,
  isSwitch: (name: string) => boolean,
): string[] {
  const args: string[] = []
  for (const [at, arg] of argv.entries()) {
    if (arg === '--') return [...args, ...argv.slice(at)]

    const [, spelled, value = ''] = /^--([a-z][\w-]*)(=.*)?$/is.exec(arg) ?? []
    const name = flagName(spelled ?? '')
    const previous = args.at(-1) ?? ''
    const isValue =
      /^--[^=]+$/.test(previous) && isKnown(previous.slice(2)) && !isSwitch(previous.slice(2))

    if (/^(true|false)$/.test(arg) && previous.startsWith('--') && isSwitch(previous.slice(2))) {
      args[args.length - 1] = `${previous}=${arg}`
    } else if (spelled === undefined) {
      const isShortFlag = /^-[a-z]$/i.test(arg) && !isValue
      if (arg.startsWith('-') && !isShortFlag) args.push(MASK + arg)
      else args.push(arg === '-h' ? '--help' : arg)
    } else if (
      !isKnown(name) &&
      value === '' &&
      name.startsWith('no-') &&
      isSwitch(name.slice(3))
    ) {
      args.push(`--${name.slice(3)}=false`)
    } else {
      args.push(`--${isKnown(name) ? name : spelled}${value}`)
    }
  }
  return args
}

function unmask(text: string): string {
  return text.startsWith(MASK) ? text.slice(1) : text
}
