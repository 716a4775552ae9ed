import { Command as Parser, Option } from 'commander'
import { type Parameter, unknownKey } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { EATEN_ID } from './hints.js'

export type Flags = Readonly<Record<string, Parameter>>

export const GLOBAL_PARAMETERS: Flags = {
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

/** Anything else that starts with a dash, such as `- item` or `-5`, is text. */
const LONG_FLAG = /^(--[a-z][\w-]*)(=.*)?$/is
const SHORT_FLAG = /^-[a-z]$/i

const TAKES_IDS = /(^|_)ids?$|^under$|blocke/

export function flagName(key: string): string {
  return key.replaceAll('_', '-')
}

/** A parameter as an option of commander. Its value stays text, for the command to read. */
export class Flag extends Option {
  constructor(
    readonly key: string,
    readonly parameter: Parameter,
    alias?: string,
  ) {
    const names = (alias ? [alias, key] : [key]).map((name) => `--${flagName(name)}`).join(', ')
    const isSwitch = parameter.type === 'boolean'
    super(isSwitch ? names : `${names} <value>`, parameter.description)
    // A switch may be given true or false, and `--no-wait` is a switch of its own.
    this.optional = isSwitch
    this.negate = false
    this.argChoices = parameter.enum?.slice()

    this.argParser((value, earlier: string | string[] | undefined) => {
      if (parameter.items?.type === 'string') return [earlier ?? [], value].flat()
      if (earlier === undefined) return value
      const message = `${this.long} is given twice. Give it once; a list is written "a,b".`
      throw new PleachError('invalid', message)
    })
  }

  override attributeName(): string {
    return this.key
  }
}

export const GLOBAL_FLAGS: readonly Flag[] = Object.entries(GLOBAL_PARAMETERS).map(
  ([key, parameter]) => new Flag(key, parameter),
)

/** `_` and `-` are alike in every name. */
export function findFlag(flags: readonly Flag[], name = ''): Flag | undefined {
  return flags.find(({ short, long }) => [short, long].includes(flagName(name)))
}

export function parseFlags(
  argv: readonly string[],
  flags: readonly Flag[],
  owner: string,
): { values: Record<string, unknown>; positionals: string[] } {
  const parser = new Parser()
  for (const flag of flags) parser.addOption(flag)
  const { operands, unknown } = parser.parseOptions(normalise(argv, flags))

  // From the first text with a dash on, commander calls everything unknown, the `--` too.
  const end = unknown.includes('--') ? unknown.indexOf('--') : unknown.length
  const stray = unknown.slice(0, end).find((arg) => LONG_FLAG.test(arg) || SHORT_FLAG.test(arg))
  const known = flags.map(({ key }) => flagName(key))
  if (stray) throw unknownKey(stray.replace(/^-+|=.*/gs, ''), owner, known)
  return { values: parser.opts(), positionals: [...operands, ...unknown.toSpliced(end, 1)] }
}

/** Rewrites what commander would not know, or would take for a value. */
function normalise(argv: readonly string[], flags: readonly Flag[]): string[] {
  const isValue = (at: number) => findFlag(flags, argv[at - 1])?.required
  const end = argv.findIndex((arg, at) => arg === '--' && !isValue(at))

  return argv.map((arg, at) => {
    if (isValue(at) || (end >= 0 && at > end)) return arg

    const [, name, value] = LONG_FLAG.exec(arg === '-h' ? '--help' : arg) ?? []
    const flag = findFlag(flags, name)
    if (!flag) {
      const negated = findFlag(flags, arg.replace(/^--no[-_]/, '--'))
      return negated?.optional ? `${negated.long}=false` : arg
    }

    const next = argv[at + 1]
    if (value) return `${flag.long}${value}`
    if (flag.required && (next === undefined || LONG_FLAG.test(next))) {
      const hint = next === undefined && TAKES_IDS.test(flag.key) ? ` ${EATEN_ID}` : ''
      throw new PleachError('invalid', `${name} needs a value.${hint}`)
    }
    return flag.required || next === 'true' || next === 'false'
      ? `${flag.long}`
      : `${flag.long}=true`
  })
}
