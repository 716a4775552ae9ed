import { OWNER_ID } from '../access/index.js'
import {
  type Actor,
  type Command,
  earlierAnswer,
  checkLimit,
  LIMITS,
  mustWait,
  numberEvents,
  optionKey,
  type OutsideScope,
  type Passage,
  present,
  readArguments,
  requireCommand,
  runOnce,
  runOnceOutside,
} from '../core/index.js'
import {
  abortable,
  leaveIfAborted,
  refuseIfAborted,
  runsToItsEnd,
  stepSignals,
  unlessAborted,
} from './aborts.js'
import { withDefaultBudget, withinBudget } from './budget.js'
import { warnOfCallOptions } from './call-options.js'
import { changeOf } from './changes.js'
import { refuseNoActor, refuseUnoffered, refuseWriteIfReadOnly } from './gates.js'
import { passOutside, viaFrom, viaOf } from './middleware/outer-calls.js'
import type { Call, Parts } from './parts.js'
import { toRefusal } from './refusals.js'
import { notInTransaction } from './shared-parts.js'
import { type OnCommit, transactionsOf } from './transactions.js'

/** The path of every call, from every front end: read the arguments, check, run, answer. */
export async function runCall(parts: Parts, call: Call): Promise<unknown> {
  warnOfCallOptions(call.options, parts.warn)
  refuseNoActor(parts, call.actor)
  const command = requireCommand(parts.commands, call.name)
  const { middleware } = parts
  if (!middleware) return reportedCall(parts, call, command)

  const args = withDefaultBudget(command, call.args ?? {}, call.options.maxChars)
  try {
    const passage: Passage<unknown> = {
      via: viaOf(middleware, call, command),
      intent: (scope) => ({ scope, command, args }),
      run: () => reportedCall(parts, call, command),
    }
    const outside = outsideScope(parts, call, undefined)
    return await passOutside(middleware, parts.shared?.repeats, outside, passage, keyOf(call))
  } catch (error) {
    throw withinBudget(toRefusal(error), command, args)
  }
}

async function reportedCall(parts: Parts, call: Call, command: Command): Promise<unknown> {
  const { onChange } = parts
  if (!onChange) return answerCall(parts, call, command)

  const change: { actor?: Actor; answer?: unknown } = {}
  try {
    change.answer = await answerCall(parts, call, command, (actor) => (change.actor = actor))
    return change.answer
  } finally {
    const { actor, ...outcome } = change
    if (actor) onChange(changeOf(command, actor, { arguments: call.args ?? {}, ...outcome }))
  }
}

async function answerCall(
  parts: Parts,
  call: Call,
  command: Command,
  onCommit?: OnCommit,
): Promise<unknown> {
  const args = withDefaultBudget(command, call.args ?? {}, call.options.maxChars)
  try {
    refuseUnoffered(command, call.options)
    const input = readArguments(command, args)
    const reading = command.kind === 'write' ? command.asRead?.(input) : undefined
    if (!reading) refuseWriteIfReadOnly(command, call.options)

    const outside = outsideScope(parts, call, command, onCommit)
    const key = keyOf(call)
    switch (command.kind) {
      case 'outside': {
        await admit(parts, call, command)
        const run = (): Promise<unknown> => command.run(input, outside)
        if (key === undefined || command.readOnly) return await run()
        // Storing a key is no change that a listener hears of, and comes before all that it does.
        const unheard = outsideScope(parts, call, { ...command, abortable: true })
        return await runOnceOutside(unheard, { command, input, key }, run)
      }
      case 'read':
        return await outside.read((scope) => command.run(input, scope))
      case 'write': {
        if (reading) return await outside.read(reading)
        const ran = await outside.write(async (scope) =>
          (await mustWait(scope, command, input))
            ? earlierAnswer(scope, command, input, key)
            : { answer: await runOnce(scope, command, input, key) },
        )
        if (ran) return ran.answer
        if (parts.shared) throw notInTransaction(command.name, "needs a person's approval")
        const keeper = parts.modules.all.find((module) => 'park' in module)
        throw present(
          await keeper?.park?.(outside, command, args, input),
          'module that parks calls',
        )
      }
    }
  } catch (error) {
    throw withinBudget(toRefusal(error), command, args)
  }
}

/** An `outside` handler might never open a transaction, and so never learn who calls, or if they left. */
async function admit(parts: Parts, call: Call, command: Command): Promise<void> {
  const { signal } = call.options
  const isLastChance = signal !== undefined && runsToItsEnd(command)
  if (isOwners(call) && !isLastChance) return

  const { read } = abortable(transactionsOf(parts, call, command), signal, parts.services.clock)
  await read(async () => undefined)
  if (isLastChance) refuseIfAborted(signal)
}

/** The owner is always there, active, and a person. */
function isOwners({ actor }: Call): boolean {
  return actor === undefined || actor === String(OWNER_ID)
}

function keyOf({ options: { once } }: Call): string | undefined {
  if (!once) return undefined
  checkLimit(LIMITS.name, 'The once key', once.length)
  return optionKey(once)
}

/** The workspace as a run sees it. Its calls count as tool calls. */
export function runScope(parts: Parts, actor: number, run: Call['run']): OutsideScope {
  return outsideScope(
    parts,
    { name: 'run', args: {}, actor: String(actor), options: { asTool: true }, run, isTimed: !run },
    undefined,
  )
}

function outsideScope(
  parts: Parts,
  call: Call,
  command: Command | undefined,
  onCommit?: OnCommit,
): OutsideScope {
  const { services, commands, waiting, middleware } = parts
  const { options } = call
  const own = transactionsOf(parts, call, command, onCommit)
  const signal = runsToItsEnd(command) ? undefined : options.signal
  const { read, write } = abortable(
    { read: own.read, write: parts.shared?.whole(own.write) ?? own.write },
    signal,
    services.clock,
  )

  const outside: OutsideScope = {
    services,
    options,
    commands,
    read,
    write,
    call: (name, args, inner) =>
      runCall(parts, {
        ...call,
        name,
        args,
        via: viaFrom(call, command),
        options: { ...options, once: undefined, ...stepSignals(command, options), ...inner },
      }),
    pass:
      middleware && ((passage) => passOutside(middleware, parts.shared?.repeats, outside, passage)),
    waitFor: (wait, attempt) =>
      waiting.until(
        wait,
        attempt,
        wait.signal ? [wait.signal] : [options.signal, options.waitSignal],
      ),
    tick: () =>
      leaveIfAborted(async () => {
        const timed = { ...call, isTimed: true, options: { ...options, signal: undefined } }
        return parts.modules.tick(outsideScope(parts, timed, command, onCommit), parts.store)
      }, signal),
    numberEvents: () =>
      leaveIfAborted(() => numberEvents(parts.store), signal).catch(unlessAborted),
    carryOnRuns: () => parts.modules.carryOn(),
  }
  return outside
}
