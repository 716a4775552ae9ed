import * as z from 'zod'
import { type NextStep, PleachError } from '../../../ports/index.js'
import { toJson } from '../text/json.js'
import type { HandlerCalls } from './handler-call.js'
import type { Via } from './middleware.js'
import type { CallOptions, Scope, Services, WriteScope } from './scope.js'
import type { Tick } from './tick.js'

/** For a handler that waits or touches the outside. It holds no transaction in between. */
export interface OutsideScope extends HandlerCalls<[options?: CallOptions]> {
  readonly services: Services
  readonly options: CallOptions
  readonly commands: readonly Command[]
  read<T>(body: (scope: Scope) => Promise<T>): Promise<T>
  write<T>(body: (scope: WriteScope) => Promise<T>): Promise<T>
  /** Takes a call that a module makes by hand through the host's middleware, if there is any. */
  pass?<Result>(passage: Passage<Result>): Promise<Result>
  /** Does all timed work that is due. Only a scope that a host built itself lacks it. */
  tick?(): Promise<Tick>
  /** Brings the log up to date with all that is committed. Only a scope that a host built itself lacks it. */
  numberEvents?(): Promise<void>
  /** Has this process carry on the runs that are due. Resolves to when the next one is. */
  carryOnRuns(): Promise<number | undefined>
  /** Tries at once and after each change to the tables, until there is a value or time is up. */
  waitFor<T>(wait: Wait, attempt: () => Promise<T | undefined>): Promise<T | undefined>
}

/** A call that is about to be made. */
export interface Intent {
  /** Its actor is the call's. */
  readonly scope: Scope
  readonly command: Command
  readonly args: unknown
}

/** A call that a module makes in a transaction of its own, such as the step of a run. */
export interface Passage<Result> {
  readonly via: Via
  /** Called in a read, and only if there is middleware. */
  intent(scope: Scope): Intent | Promise<Intent>
  run(): Promise<Result>
  /** The command's answer, if that is not the result itself. */
  answerOf?(result: Result): unknown
}

export interface Wait {
  readonly tables: readonly string[]
  readonly seconds: number
  /** For what changes outside the tables. */
  readonly pollMs?: number
  /** Ends it early. */
  readonly signal?: AbortSignal
}

/** What a person is asked to approve. */
export interface Preview {
  /** One sentence. */
  readonly summary: string
  /** A line for each change. */
  readonly lines: readonly string[]
  /** The Creatives on which the approver needs admin. 0 is the top level. */
  readonly creative_ids: readonly number[]
  /** The state that the lines assume. When these differ later, the approval is stale. */
  readonly facts: readonly string[]
}

/**
 * - `listed`: a tool in MCP's `tools/list`.
 * - `unlisted`: a tool that `meta_tool` finds and runs.
 * - `direct`: no tool, because its answer is nothing for a model to read; anyone may call it.
 * - `local`: what the server itself calls. Otherwise only an operator on its machine may.
 * - `person`: never a tool, and refused to agents in every front end.
 */
export type Reach = 'listed' | 'unlisted' | 'direct' | 'local' | 'person'

type Handler<Input, Answer> =
  | { readonly kind: 'read'; run(input: Input, scope: Scope): Promise<Answer> }
  | {
      readonly kind: 'write'
      run(input: Input, scope: WriteScope): Promise<Answer>
      /** With this, an agent's call waits for a person's approval. */
      preview?(input: Input, scope: Scope): Promise<Preview>
      /** With a preview: whether this very call changes nothing that needs approval, and so runs at once. */
      isHarmless?(input: Input, scope: Scope): Promise<boolean>
      /** For arguments with which it only reads: the handler to run instead, with no write lock. */
      asRead?(input: Input): ((scope: Scope) => Promise<Answer>) | undefined
    }
  | {
      readonly kind: 'outside'
      /** Whether it changes nothing, so that a read-only caller may use it. */
      readonly readOnly: boolean
      /**
       * It does nothing before its first write, so the caller's `signal` may give it up until that
       * commits. Otherwise one that changes anything, once begun, runs to its end.
       */
      readonly abortable?: boolean
      run(input: Input, scope: OutsideScope): Promise<Answer>
    }

/** Why a command asks more of the store as more is in it. */
export interface Growth {
  /** `target` is only what the call names, such as a subtree or a topic. */
  readonly with: 'workspace' | 'target'
  /** It grows only with one of these arguments. */
  readonly given?: readonly string[]
  /** With one of these arguments, it grows only with what that names. */
  readonly narrowedBy?: readonly string[]
  /** It grows only for a caller who has just a part of the workspace. */
  readonly forGuests?: true
  /** Only in these tables, or indexes written as `table.index`. The rest stays flat. */
  readonly in?: readonly string[]
  /** One sentence, for the manual. */
  readonly why: string
}

export interface About<Name extends string, Answer> {
  readonly name: Name
  /** For models and people alike. The first sentence is the summary in lists. */
  readonly description: string
  /** A command whose answer's `tool_description` takes the place of that in a list of tools. */
  readonly describedBy?: string
  /** The tool group, by which a server narrows its list. */
  readonly group?: string
  readonly reach?: Reach
  /** It may remove or overwrite something. */
  readonly destructive?: boolean
  /**
   * The fields of its arguments and its answer that hold a secret, by name, at any depth. Only the
   * caller sees them: a listener, a script and whatever is stored of the call get `[secret]`.
   */
  readonly secrets?: readonly string[]
  /** It writes, and keeps its answer within the call's `maxBytes` by itself. */
  readonly countsBytes?: boolean
  /** A worker or client makes it by itself, so it does not count as its actor's last write. */
  readonly routine?: boolean
  /** It fails with a list of `results`, which is empty when its arguments are refused. */
  readonly listsResults?: boolean
  /** Without this, what it asks of the store follows only its arguments and its answer. */
  readonly grows?: readonly Growth[]
  /** The answer for a person at a terminal. */
  render?(answer: Answer): string
}

export type Command<
  Name extends string = string,
  Args = unknown,
  Input = unknown,
  Answer = unknown,
> = About<Name, Answer> & Handler<Input, Answer> & { readonly input: z.ZodType<Input, Args> }

export type WriteCommand = Extract<Command, { kind: 'write' }>

type ArgsOf<Shape extends z.ZodRawShape> = z.input<z.ZodObject<Shape>>
export type InputOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>

/**
 * One value, from which every front end gets the command. `input` may be a function that gives the
 * shape: it is then built on first use, so that a program's start pays only for what it calls.
 */
export function defineCommand<const Name extends string, Shape extends z.ZodRawShape, Answer>(
  definition: About<Name, Answer> & { readonly input: Shape | (() => Shape) } & Handler<
      InputOf<Shape>,
      Answer
    >,
): Command<Name, ArgsOf<Shape>, InputOf<Shape>, Answer> {
  const shape = definition.input
  let input: z.ZodObject<Shape> | undefined
  return {
    ...definition,
    get input() {
      return (input ??= z.object(typeof shape === 'function' ? shape() : shape))
    },
  }
}

export function isReadOnly(command: Command): boolean {
  return command.kind === 'outside' ? command.readOnly : command.kind === 'read'
}

/** Whether a read-only caller has any use for it. */
export function canRead(command: Command): boolean {
  return isReadOnly(command) || (command.kind === 'write' && command.asRead !== undefined)
}

export function needsApproval(command: Command): boolean {
  return command.kind === 'write' && command.preview !== undefined
}

export function summaryOf(command: Command): string {
  return command.description.split(/(?<=\.)\s/, 1)[0] ?? ''
}

/**
 * The arguments have to fit the tool's schema as it is published, since some clients check it: a
 * list is given as text. A test checks the types at each use, for which `Args` keeps its literals.
 */
export function step<const Args extends Record<string, unknown>>(
  why: string,
  tool: string,
  args?: Args,
): NextStep {
  return { why, tool, arguments: args ?? {} }
}

/** The last line of a page of text: the call that gives the next one. */
export function moreLine(tool: string, args: Record<string, unknown>): string {
  return `More: ${tool} ${toJson(args)}`
}

export function needsOwnCall({ name }: Command): PleachError {
  return new PleachError(
    'forbidden',
    `${name} needs a person's approval, so an agent has to call it by itself.`,
  )
}

/** Whether a person has to approve this actor's call first. */
export async function mustWait(
  scope: Scope,
  command: WriteCommand,
  input: unknown,
): Promise<boolean> {
  const { actor } = scope
  return (
    command.preview !== undefined &&
    [actor, ...(actor.limitedBy ?? [])].some(({ kind, trusted }) => kind === 'agent' && !trusted) &&
    !(await command.isHarmless?.(input, scope))
  )
}

/** Middleware comes before the transaction, so it holds no lock, and a conflict does not repeat it. */
export function throughMiddleware<Result>(
  outside: OutsideScope,
  passage: Passage<Result>,
): Promise<Result> {
  return outside.pass ? outside.pass(passage) : passage.run()
}
