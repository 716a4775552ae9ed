import {
  type CallOptions,
  ignoredOptions,
  type OptionKeys,
  type Parameter,
} from '../../core/index.js'
import type { Parts } from '../parts.js'
import { reportedRefusal } from '../refusals.js'
import { callTool } from './connection.js'
import {
  checkGroups,
  describeTools,
  type ListedTool,
  listTools,
  type ToolOptions,
} from './listing.js'
import { toolReply } from './reply.js'
import { plainSchema, strictSchema, type StrictToolSchema, type ToolSchema } from './schemas.js'

/** A tool for any agent framework. */
export interface Tool<Schema = ToolSchema> extends Omit<ListedTool, 'inputSchema'> {
  readonly inputSchema: Schema
  /**
   * Makes the call, and resolves to the text for the model. A refusal is such a text too, since
   * it tells the model what to do next.
   */
  readonly execute: (args?: unknown, options?: Pick<CallOptions, 'signal'>) => Promise<string>
}

export interface ToolsOptions extends Omit<ToolOptions, 'tools'> {
  /** The groups to list, or `all`. `meta_tool` is always listed, and reaches every other tool. */
  readonly groups?: readonly string[]
  /** Gives the schemas the shape that OpenAI's strict mode needs. */
  readonly strict?: boolean
}

const KEYS: OptionKeys<ToolsOptions> = {
  groups: true,
  readOnly: true,
  maxChars: true,
  strict: true,
}

export interface Tools {
  (options: ToolsOptions & { readonly strict: true }): Promise<Tool<StrictToolSchema>[]>
  (options?: ToolsOptions): Promise<Tool[]>
}

/** `workspace.tools`, for the actor that `call` acts as. */
export function toolsOf(
  { commands, services: { onFault }, warn }: Parts,
  call: (name: string, args?: unknown, options?: CallOptions) => Promise<unknown>,
): Tools {
  async function withSchemas<Schema>(
    { groups, ...options }: ToolsOptions,
    schemaOf: (parameters: Parameter) => Schema,
  ): Promise<Tool<Schema>[]> {
    checkGroups(commands, groups)
    // A missing or unknown actor is for the host to hear of, and not for its model.
    await call('whoami')

    const listed = await describeTools(
      listTools(commands, { ...options, tools: groups }),
      commands,
      (name) => call(name).catch((error: unknown) => void reportedRefusal(error, onFault)),
    )
    return listed.map((tool) => ({
      ...tool,
      inputSchema: schemaOf(tool.inputSchema),
      async execute(args, { signal } = {}) {
        const reply = await toolReply(
          () =>
            callTool({ call, commands }, tool.name, args, { ...options, tools: groups }, signal),
          onFault,
        )
        return reply.text
      },
    }))
  }

  function tools(options: ToolsOptions & { strict: true }): Promise<Tool<StrictToolSchema>[]>
  function tools(options?: ToolsOptions): Promise<Tool[]>
  function tools(options: ToolsOptions = {}): Promise<Tool[]> {
    const ignored = ignoredOptions('workspace.tools', options, KEYS)
    if (ignored) warn?.(ignored)
    return withSchemas(options, options.strict ? strictSchema : plainSchema)
  }
  return tools
}
