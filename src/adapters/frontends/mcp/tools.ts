import type { Tool } from '@modelcontextprotocol/sdk/types.js'
import {
  canRead,
  type Command,
  isReadOnly,
  isTool,
  parametersOf,
  quoted,
  unique,
} from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

export interface ToolOptions {
  /** Groups to list, or `all`. `meta_tool` is always listed, and reaches every other tool. */
  readonly tools?: readonly string[]
  /** Leaves out every write, and refuses it. */
  readonly readOnly?: boolean
  /** The `max_chars` of a call that gives none. */
  readonly maxChars?: number
}

const GROUPS = ['tree', 'topics', 'tasks', 'skills', 'scripts', 'meta', 'all']

export function checkGroups(commands: readonly Command[], groups: readonly string[] = []): void {
  const known = unique([...GROUPS, ...commands.flatMap((command) => command.group ?? [])])
  const unknown = groups.find((group) => !known.includes(group))
  if (unknown === undefined) return
  throw new PleachError(
    'invalid',
    `There is no tool group ${quoted(unknown)}. The groups: ${known.join(', ')}.`,
  )
}

export function listTools(commands: readonly Command[], { tools, readOnly }: ToolOptions): Tool[] {
  const isListed = ({ reach = 'listed', group = '' }: Command) =>
    tools?.includes('all') ||
    group === 'meta' ||
    (reach === 'listed' && (!tools || tools.includes(group)))

  return commands
    .filter((command) => isTool(command) && isListed(command) && (!readOnly || canRead(command)))
    .map((command) => {
      // `meta_tool` is as harmless as the tools that it can run.
      const onlyReads = readOnly === true || (isReadOnly(command) && !command.destructive)
      return {
        name: command.name,
        description: command.description,
        inputSchema: parametersOf(command),
        annotations: {
          readOnlyHint: onlyReads,
          destructiveHint: !onlyReads && command.destructive === true,
        },
      }
    })
}
