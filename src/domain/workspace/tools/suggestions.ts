import { type NextStep, PleachError } from '../../../ports/index.js'
import { type Command, isRecord, isTool, parseJson, toJson } from '../../core/index.js'
import type { ListedTool } from './listing.js'

// A model can call only what its client lists. So a suggested call to another tool, or with an
// argument that the list leaves out, is rewritten as a call of `meta_tool`.

export interface Offer {
  readonly commands: readonly Command[]
  readonly listed: readonly ListedTool[]
}

/** It ends the page, or one topic of it. Anywhere else such a line is somebody's text. */
const MORE_LINE = /(?<=\nMore: )([\w-]+) (\{.*\})(?=$|\n\n## Topic )/g
/** `creative_context` quotes all of its users' lines, so every such line is ours. */
const ANY_MORE_LINE = /(?<=^More: )([\w-]+) (\{.*\})$/gm
const BRIEF_STEPS = '\n## Next\n'
const BRIEF_STEP = /(?<=: )([\w-]+) (\{.*\})$/gm

/** The answer of the command `name`, with only calls that the model can make. */
export function withCallableSteps(answer: unknown, name: string, offer: Offer): unknown {
  if (typeof answer === 'string') return inText(answer, name, offer)
  if (!isRecord(answer)) return answer

  // No deeper than the items of a list, since below them lies the users' own data.
  const entries = Object.entries(inRecord(answer, offer)).map(([key, value]) => [
    key,
    Array.isArray(value) && !USERS_DATA.includes(key)
      ? value.map((item: unknown) => (isRecord(item) ? inRecord(item, offer) : item))
      : value,
  ])
  return Object.fromEntries(entries)
}

/** What a script was given or gave back, which may be a list of anything. */
const USERS_DATA = ['input', 'result', 'arguments']

export function refusalWithCallableSteps(refusal: PleachError, offer: Offer): PleachError {
  const { code, error, next, details, approval_id, min_chars, results, cause } = refusal
  if (!next) return refusal
  const particulars = { details, approval_id, min_chars, results, cause }
  return new PleachError(code, error, {
    ...particulars,
    next: next.map((one) => callable(one, offer)),
  })
}

function inRecord(record: Record<string, unknown>, offer: Offer): Record<string, unknown> {
  const { next, open } = record
  return {
    ...record,
    ...(Array.isArray(next) && {
      next: next.map((one: unknown) => (isCall(one) ? callable(one, offer) : one)),
    }),
    ...(isCall(open) && { open: callable(open, offer) }),
  }
}

function inText(text: string, name: string, offer: Offer): string {
  const rewrite = (written: string, tool: string, json: string): string => {
    const call = { tool, arguments: parseJson(json) }
    if (!isCall(call) || isListed(call, offer)) return written
    return `meta_tool ${toJson(throughMetaTool(call).arguments)}`
  }
  const start = name === 'brief' ? text.lastIndexOf(BRIEF_STEPS) : -1
  return start === -1
    ? text.replace(name === 'creative_context' ? ANY_MORE_LINE : MORE_LINE, rewrite)
    : text.slice(0, start) + text.slice(start).replace(BRIEF_STEP, rewrite)
}

type Call = Required<Omit<NextStep, 'why'>>

function isCall(value: unknown): value is Call {
  return isRecord(value) && typeof value.tool === 'string' && isRecord(value.arguments)
}

function callable<One extends Partial<NextStep>>(one: One, offer: Offer): One | NextStep {
  if (!isCall(one) || isListed(one, offer)) return one

  const command = offer.commands.find(({ name }) => name === one.tool)
  if (!command) return one
  if (isTool(command)) return { ...one, ...throughMetaTool(one) }
  return { why: `${one.why}. That is for a person, by ${one.tool} ${toJson(one.arguments)}` }
}

function isListed(call: Call, { listed }: Offer): boolean {
  const shown = listed.find(({ name }) => name === call.tool)?.inputSchema.properties
  const given = Object.entries(call.arguments).filter(([, value]) => value !== undefined)
  return shown !== undefined && given.every(([key]) => Object.hasOwn(shown, key))
}

function throughMetaTool({ tool, arguments: args }: Call): Call {
  return {
    tool: 'meta_tool',
    arguments: { action: 'run', tool_name: tool, arguments: args },
  }
}
