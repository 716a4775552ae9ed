import { PleachError, type Reader, type Writer } from '../../ports/index.js'
import { actors, callerLookup, limited, requireActive, requireCaller } from '../access/index.js'
import {
  type Actor,
  type CallOptions,
  type Command,
  EventRecorder,
  mustWait,
  needsOwnCall,
  readArguments,
  requireCommand,
  runOnce,
  type Scope,
  type WriteScope,
} from '../core/index.js'
import type { Transactions } from './aborts.js'
import { changeOf } from './changes.js'
import { readOnlyCaller, refuseActor, refuseUnoffered } from './gates.js'
import { InnerCalls } from './middleware/inner-calls.js'
import type { Call, Parts } from './parts.js'

/** Called after each commit that changed something. */
export type OnCommit = (actor: Actor) => void

/** So that the log is kept short even where nobody reads it and nothing ticks. */
const TIDY_EVERY = 1000

/** What the scopes of a write share. */
interface Writing<Tx> {
  readonly recorder: EventRecorder
  writerOf(tx: Tx): Writer
}

function writingWith(recorder: EventRecorder): Writing<Writer> {
  return { recorder, writerOf: (tx) => tx }
}

/** The reads and writes of one call, each with a scope of its own. */
export function transactionsOf(
  parts: Parts,
  call: Call,
  command: Command | undefined,
  onCommit?: OnCommit,
): Transactions {
  const { store, services, commands } = parts
  const { options } = call
  const modules = parts.modules.aroundWrites
  const prefetch = [callerLookup(call.actor)]
  const innerCalls = () =>
    parts.middleware && new InnerCalls(parts.middleware, options.signal, parts.shared?.repeats)

  const withCalls = <Tx extends Reader>(
    fields: Omit<Scope<Tx>, 'call' | 'derive'>,
    inner: InnerCalls | undefined,
    writing?: Writing<Tx>,
  ): Scope<Tx> => {
    const calls: Pick<Scope<Tx>, 'call' | 'derive'> = {
      derive(copy) {
        // What an approved call changes is the doing of the agent that asked.
        if (writing && !call.isTimed) writing.recorder.actorId = copy.actor.id
        return withCalls(copy, inner, writing)
      },
      call: async (name, args) => {
        const called = requireCommand(commands, name)
        const writeScope = writing && asWrite(scope, writing, inner)
        const run = () => runInside(called, args, scope, writeScope, options)
        return inner ? inner.run({ scope, command: called, args }, run) : run()
      },
    }
    // Node 20 makes a new hidden class for each `{ ...fields, more }`, which slows all who read it.
    const scope: Scope<Tx> = Object.assign({}, fields, calls)
    return scope
  }

  const asWrite = <Tx extends Reader>(
    scope: Scope<Tx>,
    writing: Writing<Tx>,
    inner: InnerCalls | undefined,
  ): WriteScope => {
    const fields: Scope = scope
    const tx = writing.writerOf(scope.tx)
    return withCalls({ ...fields, tx }, inner, writingWith(writing.recorder))
  }

  // The actor is read in each transaction, so that a change of access holds from the next call.
  const open = async <Tx extends Reader>(
    tx: Tx,
    inner: InnerCalls | undefined,
    writing?: Writing<Tx>,
    connection?: Scope['connection'],
  ): Promise<Scope<Tx>> => {
    inner?.beginAttempt()
    const actor = limited(
      await requireCaller(tx, call.actor),
      (await actors.get(tx, call.run?.limitedBy ?? [])).map(requireActive),
    )
    if (command) refuseActor(command, actor)
    if (writing && tx.prefetch) for (const module of modules) module.prefetch?.({ tx, actor })
    const now = services.clock.now()
    const { taskId } = options
    const fields: Omit<Scope<Tx>, 'call' | 'derive'> = {
      tx,
      actor,
      now,
      services,
      taskId,
      ...(call.run?.cause ??
        (writing &&
          (await modules
            .find((module) => 'causeOf' in module)
            ?.causeOf?.({ tx, actor, now, taskId })))),
      happened: [],
      connection,
      readOnly: options.readOnly ?? false,
      maxChars: options.maxChars,
      maxBytes: options.maxBytes,
      assetsUrl: options.assetsUrl,
      progress: options.onProgress ?? (() => undefined),
    }
    return withCalls(fields, inner, writing)
  }

  return {
    read(body) {
      const inner = innerCalls()
      return store.read(async (tx) => body(await open(tx, inner)), { prefetch })
    },
    async write(body, wait) {
      // Enforced even for a command that declares that it only reads.
      if (options.readOnly) throw readOnlyCaller(call.name)
      const inner = innerCalls()
      let writer: Actor | undefined
      let isTidyDue = false
      const [result, { actor, happened }] = await store.write(
        async (tx) => {
          const recorder = new EventRecorder(tx, parts.modules.events)
          let hasLent = false
          const scope = await open(recorder.tx, inner, writingWith(recorder), () => {
            hasLent = true
            return tx.connection?.()
          })
          if (!call.isTimed) {
            for (const module of modules) await module.beforeWrite?.(scope, command)
            recorder.actorId = scope.actor.id
          }
          // What the modules write first is no change that anyone made.
          const writesBefore = recorder.writes
          const value = await body(scope)
          for (const module of modules) await module.beforeCommit?.(scope)
          writer = hasLent || recorder.writes > writesBefore ? scope.actor : undefined
          await recorder.save(scope.now, (ids) => {
            isTidyDue ||= ids.some((id) => id % TIDY_EVERY === 0)
          })
          return [value, scope] as const
        },
        { prefetch, ...wait },
      )
      if (isTidyDue) parts.tidyEvents()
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
  if (await mustWait(scope, command, input)) throw needsOwnCall(command)
  return runOnce(writeScope, command, input)
}
