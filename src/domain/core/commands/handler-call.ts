import type { AnswerOf, ArgsOf, Callable, Formats } from './call-types.js'
import type { KnownCommands, OwnCommands } from './known-commands.js'

// In the first release `call` took any `string` and gave `unknown`, and a host's code from then has
// to compile. test/project/host-types shows what each part below is for.

/** How a handler calls another command. `More` is what may follow the arguments. */
export interface HandlerCalls<More extends unknown[] = []> {
  /** No call fits this. It lets a host give a `call` of its own with plain types. */
  // oxlint-disable-next-line no-unused-vars -- all overloads need the same type parameters
  call<Name extends string, _Format extends Format = 'markdown', _Given extends Anything = never>(
    // oxlint-disable-next-line typescript/no-redundant-type-constituents -- the build fills the list, which an editor then offers
    name: Name | KnownName | (string & {}),
    args: unknown,
    ...rest: [...Required<More>, never, never]
  ): Promise<unknown>
  /** A choice that is given as a plain `string` is checked when it runs. */
  call<
    Name extends string,
    // oxlint-disable-next-line no-unused-vars -- as above
    _Format extends Format = 'markdown',
    const Given extends Anything = never,
  >(
    name: Name,
    args: Given & OnlyWidened<ArgsOf<CommandNamed<Name>>, NoInfer<Given>>,
    ...rest: More
  ): Promise<unknown>
  /**
   * Runs another command as this actor, under its checks: in this transaction, or from an `outside`
   * handler as a whole call. A name of type `string` is checked only when it runs.
   */
  call<Name extends string, Asked extends Format = 'markdown', Given extends Anything = never>(
    name: NameFor<Name>,
    ...rest: TypedRest<Name, Asked, Given, More> | UntypedRest<Name, More>
  ): Promise<Answer<Name, Asked, Given>>
}

type Format = 'markdown' | 'json'

/** As `unknown`, but it does not swallow the other types of a union. */
type Anything = {} | null | undefined

type KnownName = keyof KnownCommands

/** Types are looked up by it, since TypeScript sees through a look-up while `Name` is generic. */
type KindOf<Name extends string> = Name extends unknown
  ? IsWrittenOut<Name> extends false
    ? 'other'
    : Name extends KnownName
      ? 'known'
      : [Meant<Name>] extends [never]
        ? 'other'
        : 'misspelt'
  : never

/** Not `string`, nor a pattern such as `topic_${string}`. */
type IsWrittenOut<Name extends string> = {} extends Record<Name, true> ? false : true

/** Until a host lists its commands, a name may be one of them, unless it is a typo of pleach's. */
type Meant<Name extends string> = [keyof OwnCommands] extends [never]
  ? Near<Name, KnownName>
  : [Near<Name, KnownName>] extends [never]
    ? KnownName
    : Near<Name, KnownName>

type NameFor<Name extends string> =
  | (Name extends KnownName ? Name : never)
  | { known: never; other: Name; misspelt: Meant<Name> }[KindOf<Name>]

/** `KnownCommands[Name]` would need every command's type, also that of the one being defined. */
type CommandNamed<Name extends string> = Name extends unknown
  ? IsWrittenOut<Name> extends true
    ? [Name, KnownCommands] extends [string, Record<Name, infer C extends Callable>]
      ? C
      : never
    : never
  : never

/** `Name extends KnownName` here would need every command's type too. */
type TypedRest<Name extends string, Asked, Given, More extends unknown[]> =
  KindOf<Name> extends 'known'
    ? {} extends ArgsOf<CommandNamed<Name>>
      ? [args?: TypedArgs<ArgsOf<CommandNamed<Name>>, Asked> | Unchecked<Given>, ...More]
      : [args: TypedArgs<ArgsOf<CommandNamed<Name>>, Asked> | Unchecked<Given>, ...More]
    : never

/** No branch may come to `unknown`, or `format: 'json'` would be read as a `string`. */
type TypedArgs<Args, Asked> =
  'markdown' extends Formats<Args> ? Args & { format?: Asked } : Args & {}

type UntypedRest<Name extends string, More extends unknown[]> = {
  known: never
  other: [args?: Anything, ...More]
  misspelt: [args?: Anything, ...More]
}[KindOf<Name>]

/** Arguments of which the compiler knows no key, such as `unknown` or `Record<string, unknown>`. */
type Unchecked<Given> = unknown extends Given ? Given : string extends keyof Given ? Given : never

type OnlyWidened<Args, Given> = [Widened<Args, Given>] extends [Args] ? never : Widened<Args, Given>

/** The arguments, with any text for each choice that is given as a plain `string`. */
type Widened<Args, Given> = Given extends string
  ? string extends Given
    ? Args extends string
      ? string
      : Args
    : Args
  : Given extends readonly (infer Item)[]
    ? { [At in keyof Args]: Widened<Args[At], Item> }
    : Given extends object
      ? {
          [Key in keyof Args]: Key extends keyof Given ? Widened<Args[Key], Given[Key]> : Args[Key]
        }
      : Args

type Answer<Name extends string, Asked, Given> = {
  known: [Unchecked<Given>] extends [never] ? Plain<AnswerOf<CommandNamed<Name>, Asked>> : unknown
  other: unknown
  misspelt: unknown
}[KindOf<Name>]

/** Data with its fields spelt out and not `readonly`, so that it can be cast to a host's own type. */
type Plain<T> = T extends readonly (infer Item)[]
  ? Item[] extends T
    ? Plain<Item>[]
    : T
  : T extends object
    ? [Extract<T[keyof T], (...args: never) => unknown>] extends [never]
      ? { -readonly [Key in keyof T]: Plain<T[Key]> }
      : T
    : T

type Near<Name extends string, Known> = Known extends string
  ? IsOneTypo<Name, Known> extends true
    ? Known
    : never
  : never

/** A letter is added, lost or changed, or two are swapped. */
type IsOneTypo<A, B> = [A, B] extends [`${infer A1}${infer As}`, `${infer B1}${infer Bs}`]
  ? A1 extends B1
    ? IsOneTypo<As, Bs>
    : B extends As | `${B1}${A & string}` | `${B1}${As}` | Swapped<A>
      ? true
      : false
  : `${A & string}${B & string}` extends `${string}${infer Others}`
    ? Others extends ''
      ? true
      : false
    : false

type Swapped<A> = A extends `${infer First}${infer Second}${infer Others}`
  ? `${Second}${First}${Others}`
  : never
