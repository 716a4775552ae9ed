import * as z from 'zod'
import { type Command, field, parametersOf, readArguments } from '../../../domain/core/index.js'
import { Flag, type Flags, GLOBAL_PARAMETERS } from './flags.js'

export type Args = Record<string, unknown>

/** One way to write a call in the terminal: a short subcommand, or a command under its own name. */
export interface Spelling {
  /** What follows `pleach`, such as `topic create`. */
  readonly words: string
  /** For each positional, the key that it fills and how help names it: `[ID]` is optional, `ID…` repeats. */
  readonly positionals?: Readonly<Record<string, string>>
  readonly summary: string
  /** What its help says, where the terminal does other than the command describes. */
  readonly description?: string
  /** What stands under the list of its group's subcommands. */
  readonly footnote?: string
  readonly examples?: readonly string[]
  /** The command whose arguments are its flags, and which it calls. */
  readonly command?: string
  /** A narrower command, whose calls it can also write. */
  readonly standsFor?: string
  /** Arguments that it always passes. */
  readonly fixed?: Args
  /** Arguments of the command that are no flags of it. */
  readonly omit?: readonly string[]
  /** Or the only ones that are. */
  readonly only?: readonly string[]
  /** Flags of its own. */
  readonly flags?: Flags
  readonly aliases?: Readonly<Record<string, string>>
  /** Its positionals for a call that it says better than any other subcommand. */
  spell?(tool: string, args: Args): readonly unknown[] | undefined
}

/** Its own flags. What has a place among the positionals may be given as a hidden flag instead. */
export function flagsOf(subcommand: Spelling, commands: readonly Command[]): Flag[] {
  const { positionals = {}, fixed = {}, omit = [], only, flags = {} } = subcommand
  const command = commands.find(({ name }) => name === subcommand.command)
  const inherited = Object.entries(command ? parametersOf(command).properties : {}).filter(
    ([key]) =>
      key in positionals ||
      (!(key in fixed) && !omit.includes(key) && (only?.includes(key) ?? true)),
  )
  return Object.entries({ ...Object.fromEntries(inherited), ...flags })
    .filter(([key]) => !(key in GLOBAL_PARAMETERS))
    .map(([key, parameter]) =>
      new Flag(key, parameter, aliasOf(key, subcommand)).hideHelp(
        key in positionals && !(key in flags),
      ),
    )
}

/** Except under a command's own name, `--parent` also stands for `--parent-id`. */
function aliasOf(key: string, { words, command, aliases = {} }: Spelling): string | undefined {
  const alias = Object.keys(aliases).find((name) => aliases[name] === key)
  return alias ?? (words === command ? undefined : /^(.+)_id$/.exec(key)?.[1])
}

export function hasOnly(args: Args, ...keys: string[]): boolean {
  return Object.keys(args).length === keys.length && keys.every((key) => key in args)
}

export function usageOf(subcommand: Spelling): string {
  return [subcommand.words, ...Object.values(subcommand.positionals ?? {})].join(' ')
}

/** The text of an argument that a subcommand reads itself. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

/** An id for a typed call, read and refused as a command would. */
export function idOf(id: unknown): number {
  return readArguments({ name: 'pleach', input: z.object({ id: field.id('') }) }, { id }).id
}

export function isOn(value: unknown): boolean {
  return value === true || value === 'true'
}
