import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'
import { VERSION } from '../../domain/commands/version.js'
import { toJson } from '../../domain/text/json.js'
import { toRefusal } from '../../domain/workspace/refusals.js'
import type { Caller } from '../../domain/workspace/workspace.js'
import { INSTRUCTIONS } from './instructions.js'
import { checkGroups, listTools, type ToolOptions } from './tools.js'

export interface McpOptions extends ToolOptions {
  /** Hears of a fault of ours, whose details no client gets. */
  onFault?(cause: unknown): void
}

/**
 * The workspace as an MCP server, to connect to any transport. It acts as whoever the workspace
 * does, so hand it `workspace.as(agent)`.
 */
export function createMcpServer(workspace: Caller, options: McpOptions = {}): Server {
  const { readOnly, maxChars } = options
  checkGroups(workspace.commands, options.tools)

  // The SDK's `McpServer` would drop unknown keys and word its own refusals.
  const server = new Server(
    { name: 'pleach', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  )

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: listTools(workspace.commands, options),
  }))
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal }): Promise<CallToolResult> => {
      try {
        const answer = await workspace.call(params.name, params.arguments, {
          asTool: true,
          readOnly,
          maxChars,
          signal,
        })
        return {
          content: [
            { type: 'text', text: typeof answer === 'string' ? answer : toJson(answer ?? null) },
          ],
        }
      } catch (error) {
        const refusal = toRefusal(error)
        if (refusal.code === 'internal') options.onFault?.(refusal.cause)
        return { content: [{ type: 'text', text: toJson(refusal) }], isError: true }
      }
    },
  )
  return server
}
