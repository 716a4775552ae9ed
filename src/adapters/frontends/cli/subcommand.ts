import * as z from 'zod'
import { type Command, field, parametersOf, readArguments } from '../../../domain/core/index.js'
import { flagName, type Flags } from './flags.js'

export type Args = Record<string, unknown>

/** One way to write a call in the terminal: a short form, or a command under its own name. */
export interface Spelling {
  /** What follows `pleach`, such as `topic create`. */
  readonly words: string
  /** For each positional, the key that it fills and how help names it: `[ID]` is optional, `ID…` repeats. */
  readonly positionals?: Readonly<Record<string, string>>
  readonly summary: string
  /** What its help says, where the terminal does other than the command describes. */
  readonly description?: string
  /** What stands under the list of its group's forms. */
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
  /** Its positionals for a call that it says better than any other form. */
  spell?(tool: string, args: Args): readonly unknown[] | undefined
}

export function flagsOf(subcommand: Spelling, commands: readonly Command[]): Flags {
  const command = commands.find(({ name }) => name === subcommand.command)
  const taken = [
    ...Object.keys({ ...subcommand.fixed, ...subcommand.positionals }),
    ...(subcommand.omit ?? []),
  ]
  const parameters = Object.entries(command ? parametersOf(command).properties : {})
  return {
    ...Object.fromEntries(
      parameters.filter(
        ([key]) => !taken.includes(key) && (subcommand.only?.includes(key) ?? true),
      ),
    ),
    ...subcommand.flags,
  }
}

/** A short form also takes `--parent` for `--parent-id`. */
export function aliasesOf(subcommand: Spelling, flags: Flags): Record<string, string> {
  if (subcommand.words === subcommand.command) return { ...subcommand.aliases }
  const withId = Object.keys(flags).filter((key) => key.endsWith('_id'))
  return {
    ...Object.fromEntries(withId.map((key) => [key.slice(0, -'_id'.length), key])),
    ...subcommand.aliases,
  }
}

/** A flag as help and completion offer it: by its alias, if it has one. */
export function shownName(key: string, aliases: Readonly<Record<string, string>>): string {
  return `--${flagName(Object.keys(aliases).find((alias) => aliases[alias] === key) ?? key)}`
}

export function hasOnly(args: Args, ...keys: string[]): boolean {
  return Object.keys(args).length === keys.length && keys.every((key) => key in args)
}

export function usageOf(subcommand: Spelling): string {
  return [subcommand.words, ...Object.values(subcommand.positionals ?? {})].join(' ')
}

/** The text of an argument that a form reads itself. */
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
