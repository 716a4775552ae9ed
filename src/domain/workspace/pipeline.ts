import type { Reader, Store, Writer } from '../../ports/index.js'
import { limited, requireOperator } from '../access/levels.js'
import { actors, OWNER_ID, requireCaller } from '../actors/actors.js'
import { approvalRequired, mustWait, park } from '../approvals/park.js'
import { readArguments } from '../commands/arguments.js'
import { type Command, isReadOnly, type OutsideScope } from '../commands/command.js'
import { earlierAnswer, runOnce } from '../commands/once.js'
import { PleachError } from '../commands/refusal.js'
import { isTool, notATool, requireCommand } from '../commands/registry.js'
import type { Actor, CallOptions, Scope, Services, WriteScope } from '../commands/scope.js'
import { NEVER } from '../entities/entities.js'
import type { Driver } from '../runs/driver.js'
import { fireDueCrons, fireOnHappenings } from '../runs/script-triggers.js'
import { isRecord } from '../text/json.js'
import { noteActivity } from '../tree/claims.js'
import { type ChangeListener, observed, whoIs } from './changes.js'
import { hasBudget, toRefusal, withinBudget } from './refusals.js'
import type { Waiting } from './waiting.js'

export interface Parts {
  readonly store: Store
  readonly services: Services
  readonly commands: readonly Command[]
  readonly waiting: Waiting
  readonly driver: Driver
  readonly requireActor?: boolean
  readonly onChange?: ChangeListener
}

export interface Call {
  readonly name: string
  readonly args: unknown
  /** Who acts: the owner, when there is none. */
  readonly actor: string | undefined
  readonly options: CallOptions
  /** Of a call from a script's run. */
  readonly run?: { readonly limitedBy: readonly number[]; readonly hops: number }
}

/** The one way of every call, from every door: read the arguments, check, run, answer. */
export async function runCall(parts: Parts, call: Call): Promise<unknown> {
  refuseNoActor(parts, call.actor)
  const { onChange } = parts
  if (!onChange) return answerCall(parts, call)

  const change: { actor?: Actor; answer?: unknown } = {}
  try {
    return (change.answer = await answerCall(parts, call, (actor) => (change.actor = actor)))
  } finally {
    const { actor, ...outcome } = change
    if (actor)
      onChange({ command: call.name, actor: whoIs(actor), arguments: call.args ?? {}, ...outcome })
  }
}

export function refuseNoActor({ requireActor }: Parts, actor: string | undefined): void {
  if (!requireActor || actor !== undefined) return
  throw new PleachError(
    'unauthenticated',
    'This workspace requires an actor. Make the call on workspace.as(name).',
  )
}

/** Hears of each commit that changed something. */
type OnCommit = (actor: Actor) => void

async function answerCall(parts: Parts, call: Call, onCommit?: OnCommit): Promise<unknown> {
  const command = requireCommand(parts.commands, call.name)
  const args = withDoorBudget(command, call.args ?? {}, call.options.maxChars)
  try {
    if (call.options.asTool && !isTool(command)) throw notATool(command)
    refuseRemote(command, call.options)
    const input = readArguments(command, args)
    const reading = command.kind === 'write' ? command.asRead?.(input) : undefined
    if (!reading) refuseWriteIfReadOnly(command, call.options)

    const outside = outsideScope(parts, call, command, onCommit)
    switch (command.kind) {
      case 'outside':
        // Its handler might never open a transaction, and so never learn who calls.
        if (command.reach === 'person') await outside.read(async () => undefined)
        return await command.run(input, outside)
      case 'read':
        return await outside.read((scope) => command.run(input, scope))
      case 'write': {
        if (reading) return await outside.read(reading)
        const ran = await outside.write(async (scope) =>
          mustWait(scope.actor, command)
            ? earlierAnswer(scope, command, input)
            : { answer: await runOnce(scope, command, input) },
        )
        if (ran) return ran.answer
        throw approvalRequired(await park(outside, command, args, input))
      }
    }
  } catch (error) {
    throw withinBudget(toRefusal(error), command, args)
  }
}

/** The workspace as a run has it. Its calls are tools' calls. */
export function runScope(parts: Parts, actor: number, run: Call['run']): OutsideScope {
  return outsideScope(
    parts,
    { name: 'run', args: {}, actor: String(actor), options: { asTool: true }, run },
    undefined,
  )
}

function outsideScope(
  parts: Parts,
  call: Call,
  command: Command | undefined,
  onCommit?: OnCommit,
): OutsideScope {
  const { store, services, commands, waiting } = parts
  const { options } = call

  // The actor is read in each transaction, so that a change of access holds from the next call.
  const open = async <Tx extends Reader>(tx: Tx, writer?: Writer): Promise<Scope<Tx>> => {
    const actor = limited(
      await requireCaller(tx, call.actor),
      await actors.get(tx, call.run?.limitedBy ?? []),
    )
    if (command) refuseAgent(command, actor)
    const scope: Scope<Tx> = {
      tx,
      actor,
      now: services.clock.now(),
      services,
      taskId: options.taskId,
      hops: call.run?.hops,
      happened: [],
      readOnly: options.readOnly ?? false,
      progress: options.onProgress ?? (() => undefined),
      call: async (name, args) =>
        runInside(
          requireCommand(commands, name),
          args,
          scope,
          writer && { ...scope, tx: writer },
          options,
        ),
    }
    if (writer) await noteActivity({ ...scope, tx: writer })
    return scope
  }

  return {
    services,
    options,
    commands,
    read: (body) => store.read(async (tx) => body(await open(tx))),
    async write(body) {
      // A command's word that it only reads is not taken on trust.
      if (options.readOnly) throw readOnlyConnection(call.name)
      let writer: Actor | undefined
      const [result, { actor, happened }] = await store.write(async (tx) => {
        let hasWritten = false
        const watched = onCommit ? observed(tx, () => (hasWritten = true)) : tx
        const scope = await open(watched, watched)
        // Keeping a claim alive is no change that anyone made.
        hasWritten = false
        const value = await body(scope)
        await fireOnHappenings(scope)
        writer = hasWritten ? scope.actor : undefined
        return [value, scope] as const
      })
      for (const one of happened) {
        if (one.kind === 'run') parts.driver.attend(one.id)
        if (one.kind !== 'call') continue
        const { kind, ...change } = one
        parts.onChange?.({ ...change, actor: whoIs(actor) })
      }
      if (writer) onCommit?.(writer)
      return result
    },
    call: (name, args, inner) =>
      runCall(parts, { ...call, name, args, options: { ...options, ...inner } }),
    waitFor: (wait, attempt) => waiting.until(wait, attempt, wait.signal ?? options.signal),
    async carryOnRuns() {
      const times = [
        await fireDueCrons(runScope(parts, OWNER_ID, undefined)),
        await parts.driver.takeUpDue(),
      ].filter((time) => time !== undefined && time !== NEVER)
      return times.length > 0 ? Math.min(...times.map(Number)) : undefined
    },
  }
}

/** A call from a handler, in the handler's own transaction. */
async function runInside(
  command: Command,
  args: unknown,
  scope: Scope,
  writeScope: WriteScope | undefined,
  options: CallOptions,
): Promise<unknown> {
  if (options.asTool && !isTool(command)) throw notATool(command)
  refuseRemote(command, options)
  refuseAgent(command, scope.actor)
  const input = readArguments(command, args)
  if (command.kind === 'read') return command.run(input, scope)

  const reading = command.kind === 'write' ? command.asRead?.(input) : undefined
  if (reading) return reading(scope)

  if (command.kind === 'outside' || !writeScope) {
    throw new PleachError(
      'invalid',
      `${command.name} cannot run inside this transaction. Call it from a command of kind ${command.kind}.`,
    )
  }
  if (mustWait(scope.actor, command)) {
    throw new PleachError(
      'forbidden',
      `${command.name} needs a person's approval, so an agent has to call it by itself.`,
    )
  }
  return runOnce(writeScope, command, input)
}

function refuseRemote(command: Command, { remote }: CallOptions): void {
  if (remote && command.reach === 'local')
    throw new PleachError(
      'forbidden',
      `${command.name} is the door's own, and no caller's. ${command.description}`,
    )
}

function refuseAgent(command: Command, actor: Actor): void {
  if (command.reach === 'local') requireOperator(actor)
  if (command.reach === 'person' && actor.kind !== 'person') throw notATool(command)
}

function refuseWriteIfReadOnly(command: Command, { readOnly }: CallOptions): void {
  if (readOnly && !isReadOnly(command)) throw readOnlyConnection(command.name)
}

function readOnlyConnection(name: string): PleachError {
  return new PleachError(
    'forbidden',
    `${name} writes, and this connection is read-only. Use one that may write.`,
  )
}

function withDoorBudget(command: Command, args: unknown, maxChars: number | undefined): unknown {
  if (maxChars === undefined || !isRecord(args) || !hasBudget(command)) return args
  return { ...args, max_chars: args.max_chars ?? maxChars }
}
