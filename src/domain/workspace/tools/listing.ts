import { PleachError } from '../../../ports/index.js'
import {
  type CallOptions,
  canRead,
  type Command,
  isReadOnly,
  isRecord,
  isTool,
  type Parameters,
  parametersOf,
  quoted,
  unique,
} from '../../core/index.js'
import { DAILY_GROUP, type Listing, shortFormOf, shortListing } from './daily.js'

// Which tools a model is offered, over MCP and by `workspace.tools` alike.

export interface ToolOptions {
  /** Groups to list, or `all`. `meta_tool` is always listed, and reaches every other tool. */
  readonly tools?: readonly string[]
  /** Leaves out every write, and refuses it. */
  readonly readOnly?: boolean
  /** The `max_chars` of a call that gives none. */
  readonly maxChars?: number
}

export type ListedTool = {
  readonly name: string
  readonly description: string
  readonly inputSchema: Parameters
  readonly annotations: { readonly readOnlyHint: boolean; readonly destructiveHint: boolean }
}

const GROUPS = ['tree', 'topics', 'tasks', 'skills', 'scripts', DAILY_GROUP, 'meta', 'all']

export function checkGroups(commands: readonly Command[], groups: readonly string[] = []): void {
  if (!Array.isArray(groups))
    throw new PleachError('invalid', 'Give the tool groups as a list, such as ["tree"].')

  const known = unique([...GROUPS, ...commands.flatMap((command) => command.group ?? [])])
  const unknown = groups.map(String).find((group) => !known.includes(group))
  if (unknown === undefined) return
  throw new PleachError(
    'invalid',
    `There is no tool group ${quoted(unknown)}. The groups: ${known.join(', ')}.`,
  )
}

export function listTools(
  commands: readonly Command[],
  { tools, readOnly }: ToolOptions,
): ListedTool[] {
  const isInGroups = ({ reach = 'listed', group = '' }: Command) =>
    tools?.includes('all') || (reach === 'listed' && (!tools || tools.includes(group)))

  const listingOf = (command: Command): Listing | undefined => {
    const isAsked = isInGroups(command)
    const short = !isAsked && tools?.includes(DAILY_GROUP) ? shortListing(command) : undefined
    if (short || (!isAsked && command.group !== 'meta')) return short
    return { description: command.description, inputSchema: parametersOf(command) }
  }

  return commands
    .filter((command) => isTool(command) && (!readOnly || canRead(command)))
    .flatMap((command) => {
      const listing = listingOf(command)
      if (!listing) return []

      // `meta_tool` is as harmless as the tools that it can run.
      const onlyReads = readOnly === true || (isReadOnly(command) && !command.destructive)
      const destructiveHint = !onlyReads && command.destructive === true
      return {
        name: command.name,
        ...listing,
        annotations: { readOnlyHint: onlyReads, destructiveHint },
      }
    })
}

/** The tools, with each description that depends on the workspace's state. `ask` does not reject. */
export function describeTools(
  tools: readonly ListedTool[],
  commands: readonly Command[],
  ask: (command: string) => Promise<unknown>,
): Promise<ListedTool[]> {
  return Promise.all(
    tools.map(async (tool) => {
      const source = commands.find(({ name }) => name === tool.name)?.describedBy
      const answer = source === undefined ? undefined : await ask(source)
      if (!isRecord(answer)) return tool

      const isShort = tool.description === shortFormOf(tool.name)?.description
      const description = isShort ? answer.short_tool_description : answer.tool_description
      return typeof description === 'string' ? { ...tool, description } : tool
    }),
  )
}

/** How a model's call is made. */
export function toolCall({ readOnly, maxChars }: ToolOptions, signal?: AbortSignal): CallOptions {
  return { asTool: true, readOnly, maxChars, signal }
}
