import { PleachError } from '../../../ports/index.js'
import {
  type CallOptions,
  charsWithin,
  type Command,
  intoRange,
  isReadOnly,
  isRecord,
  parseJson,
  RANGES,
  readArguments,
} from '../../core/index.js'
import { hasBudget } from '../budget.js'
import { type Ceiling, leastBudgetIn, NOTICE_ROOM, pageWithin, withNotice } from './ceiling.js'
import { DAILY_GROUP } from './daily.js'
import { listTools, toolCall, type ToolOptions } from './listing.js'
import { refusalWithCallableSteps, withCallableSteps } from './suggestions.js'
import { toolsWithin } from './tool-pages.js'

export interface ConnectionOptions extends ToolOptions {
  /** What the client shows of an answer, if that is known. It caps every `max_chars`. */
  readonly ceiling?: Ceiling
}

interface Callee {
  readonly commands: readonly Command[]
  call(name: string, args?: unknown, options?: CallOptions): Promise<unknown>
}

/** A model's call of a tool, with an answer that its client shows whole and that it can act on. */
export async function callTool(
  caller: Callee,
  name: string,
  args: unknown,
  connection: ConnectionOptions,
  signal?: AbortSignal,
): Promise<unknown> {
  const { ceiling, tools } = connection
  const options: CallOptions = {
    ...toolCall(connection, signal),
    ...(ceiling && { maxBytes: ceiling.bytes }),
  }
  if (!ceiling && !tools?.includes(DAILY_GROUP)) return caller.call(name, args, options)

  const { commands } = caller
  const offer = { commands, listed: listTools(commands, connection) }
  const target = targetOf(commands, name, args)
  const send = async (sent: unknown) => {
    try {
      const answer = await caller.call(name, sent, options)
      return withCallableSteps(answer, target?.command.name ?? name, offer)
    } catch (error) {
      throw error instanceof PleachError ? refusalWithCallableSteps(error, offer) : error
    }
  }

  if (ceiling && target?.command.name === 'meta_tool')
    return toolsWithin(ceiling, await send(args), target.args)

  const budget = ceiling && target && budgetOf(target, connection.maxChars ?? ceiling.chars)
  if (!budget) return send(args)

  const { asked, onlyReads } = budget
  const sendWith = (maxChars: number) => send(target.withBudget(maxChars))
  if (onlyReads) return pageWithin(ceiling, asked, sendWith)

  // A write cannot be tried twice, so it gets a budget that is safe for any text.
  const bytes = target.command.countsBytes ? undefined : ceiling.bytes
  const safe = Math.min(asked, charsWithin(ceiling.chars, bytes) - NOTICE_ROOM)
  const write = async (maxChars: number) => {
    const answer = await sendWith(maxChars)
    return budget.isGiven && maxChars < asked ? withNotice(answer, maxChars) : answer
  }
  return write(Math.max(safe, RANGES.maxChars.least)).catch((error: unknown) => {
    // That refusal wrote nothing. A long answer is better than work that can never be taken.
    const least = leastBudgetIn(error)
    if (least === undefined || least > asked) throw error
    return write(least)
  })
}

/** The command that a call runs in the end, which `meta_tool` may stand before. */
interface Target {
  readonly command: Command
  readonly args: Record<string, unknown>
  /** The arguments of the whole call, with this `max_chars` for the command. */
  withBudget(maxChars: number): unknown
}

function targetOf(commands: readonly Command[], name: unknown, given: unknown): Target | undefined {
  const command = commands.find((one) => one.name === name)
  const args = (typeof given === 'string' ? parseJson(given) : given) ?? (given ? undefined : {})
  if (!command || !isRecord(args)) return undefined
  if (command.name !== 'meta_tool' || args.action !== 'run')
    return { command, args, withBudget: (max_chars) => ({ ...args, max_chars }) }

  const { tool_name } = args
  const inner = targetOf(
    commands,
    typeof tool_name === 'string' && tool_name.trim(),
    args.arguments,
  )
  return (
    inner && { ...inner, withBudget: (most) => ({ ...args, arguments: inner.withBudget(most) }) }
  )
}

/** Undefined for a command with no budget, and for arguments that it is about to refuse. */
function budgetOf(
  { command, args }: Target,
  usual: number,
): { asked: number; isGiven: boolean; onlyReads: boolean } | undefined {
  if (!hasBudget(command)) return undefined

  let input: unknown
  try {
    input = readArguments(command, { ...args, max_chars: args.max_chars ?? usual })
  } catch {
    return undefined
  }
  if (!isRecord(input) || typeof input.max_chars !== 'number') return undefined

  return {
    asked: intoRange(input.max_chars, RANGES.maxChars),
    isGiven: args.max_chars !== undefined && args.max_chars !== null,
    onlyReads:
      isReadOnly(command) || (command.kind === 'write' && command.asRead?.(input) !== undefined),
  }
}
