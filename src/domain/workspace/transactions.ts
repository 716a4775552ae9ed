import { PleachError, type Reader, type Writer } from '../../ports/index.js'
import { actors, limited, requireActive, requireCaller } from '../access/index.js'
import {
  type Actor,
  type CallOptions,
  type Command,
  mustWait,
  needsOwnCall,
  type OutsideScope,
  readArguments,
  requireCommand,
  runOnce,
  type Scope,
  type WriteScope,
} from '../core/index.js'
import { changeOf, observed } from './changes.js'
import { readOnlyCaller, refuseActor, refuseUnoffered } from './gates.js'
import { InnerCalls } from './middleware/inner-calls.js'
import type { Call, Parts } from './parts.js'

/** Called after each commit that changed something. */
export type OnCommit = (actor: Actor) => void

/** The reads and writes of one call, each with a scope of its own. */
export function transactionsOf(
  parts: Parts,
  call: Call,
  command: Command | undefined,
  onCommit?: OnCommit,
): Pick<OutsideScope, 'read' | 'write'> {
  const { store, services, commands } = parts
  const { options } = call
  const modules = parts.modules.all
  const innerCalls = () => parts.middleware && new InnerCalls(parts.middleware, options.signal)

  const withCalls = <Tx extends Reader>(
    fields: Omit<Scope<Tx>, 'call' | 'derive'>,
    inner: InnerCalls | undefined,
    writerOf?: (tx: Tx) => Writer,
  ): Scope<Tx> => {
    const scope: Scope<Tx> = {
      ...fields,
      derive: (copy) => withCalls(copy, inner, writerOf),
      call: async (name, args) => {
        const called = requireCommand(commands, name)
        const writeScope = writerOf && asWrite(scope, writerOf(scope.tx), inner)
        const run = () => runInside(called, args, scope, writeScope, options)
        return inner ? inner.run({ scope, command: called, args }, run) : run()
      },
    }
    return scope
  }

  const asWrite = (scope: Scope, tx: Writer, inner: InnerCalls | undefined): WriteScope =>
    withCalls({ ...scope, tx }, inner, (own) => own)

  // The actor is read in each transaction, so that a change of access holds from the next call.
  const open = async <Tx extends Reader>(
    tx: Tx,
    inner: InnerCalls | undefined,
    writerOf?: (tx: Tx) => Writer,
  ): Promise<Scope<Tx>> => {
    inner?.beginAttempt()
    const writer = writerOf?.(tx)
    const actor = limited(
      await requireCaller(tx, call.actor),
      (await actors.get(tx, call.run?.limitedBy ?? [])).map(requireActive),
    )
    if (command) refuseActor(command, actor)
    const now = services.clock.now()
    const { taskId } = options
    const fields: Omit<Scope<Tx>, 'call' | 'derive'> = {
      tx,
      actor,
      now,
      services,
      taskId,
      ...(call.run?.cause ??
        (writer &&
          (await modules
            .find((module) => 'causeOf' in module)
            ?.causeOf?.({ tx, actor, now, taskId })))),
      happened: [],
      readOnly: options.readOnly ?? false,
      maxChars: options.maxChars,
      progress: options.onProgress ?? (() => undefined),
    }
    const scope = withCalls(fields, inner, writerOf)
    if (writer)
      for (const module of modules) await module.beforeWrite?.(asWrite(scope, writer, inner))
    return scope
  }

  return {
    read(body) {
      const inner = innerCalls()
      return store.read(async (tx) => body(await open(tx, inner)))
    },
    async write(body) {
      // Enforced even for a command that declares that it only reads.
      if (options.readOnly) throw readOnlyCaller(call.name)
      const inner = innerCalls()
      let writer: Actor | undefined
      const [result, { actor, happened }] = await store.write(async (tx) => {
        let hasWritten = false
        const watched = onCommit ? observed(tx, () => (hasWritten = true)) : tx
        const scope = await open(watched, inner, (own) => own)
        // What the modules write first is no change that anyone made.
        hasWritten = false
        const value = await body(scope)
        for (const module of modules) await module.beforeCommit?.(scope)
        writer = hasWritten ? scope.actor : undefined
        return [value, scope] as const
      })
      announce(parts, actor, happened)
      if (writer) onCommit?.(writer)
      return result
    },
  }
}

/** After the commit, so that nobody hears of what is then rolled back. */
function announce(parts: Parts, actor: Actor, happened: Scope['happened']): void {
  parts.modules.afterCommit(happened)
  for (const one of happened) {
    if (one.kind === 'call')
      parts.onChange?.(changeOf(requireCommand(parts.commands, one.command), actor, one))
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
  refuseUnoffered(command, options)
  refuseActor(command, scope.actor)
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
  if (mustWait(scope.actor, command)) throw needsOwnCall(command)
  return runOnce(writeScope, command, input)
}
