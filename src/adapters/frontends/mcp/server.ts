import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'
import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { type FaultListener, VERSION } from '../../../domain/core/index.js'
import {
  type Caller,
  callTool,
  checkGroups,
  listTools,
  reportedRefusal,
  toolReply,
  toRefusal,
} from '../../../domain/workspace/index.js'
import { warnOfUnknown } from '../../kit/warnings.js'
import { type ClientOptions, connectionOf } from '../kit/client-terms.js'
import { CHANNEL_CAPABILITY } from './channel.js'
import { type Approver, askForApproval } from './elicitation.js'
import { instructionsFor } from './instructions.js'
import { refuseCursor } from './protocol-errors.js'
import { serveResources } from './resources.js'
import { SkillOffer } from './skills.js'

export interface McpOptions extends ClientOptions {
  /** The workspace as the client's person. With it, a client that can ask them for approval does. */
  readonly approver?: Approver
  /** Announces that messages will be pushed. The stdio server does the pushing. */
  readonly channel?: boolean
  /** It serves one request, so it cannot tell the client of anything later. */
  readonly stateless?: boolean
  /** Says that no reply can come any more, for a transport that stays open to send. */
  readonly hangUp?: AbortSignal
  /**
   * Called with each operation that spans several calls, for a host to await before it closes the
   * workspace.
   */
  readonly keepOpenFor?: (work: Promise<unknown>) => void
  /** Called with the cause of each internal error, which no client gets. */
  readonly onFault?: FaultListener
}

/**
 * The workspace as an MCP server, to connect to any transport. It acts as whoever the workspace
 * does, so hand it `workspace.as(agent)`.
 */
export function createMcpServer(workspace: Caller, options: McpOptions = {}): Server {
  warnOfUnknown('createMcpServer', options, {
    client: true,
    tools: true,
    readOnly: true,
    maxChars: true,
    approver: true,
    channel: true,
    stateless: true,
    hangUp: true,
    keepOpenFor: true,
    onFault: true,
  })

  const { approver, hangUp } = options
  const listing = connectionOf(options)
  checkGroups(workspace.commands, options.tools)

  const hasSkills = workspace.commands.some(({ name }) => name === 'skill_prompt')

  // The SDK's `McpServer` would drop unknown keys and word its own refusals.
  const server = new Server(
    { name: 'pleach', version: VERSION },
    {
      capabilities: {
        tools: { listChanged: !options.stateless },
        ...(hasSkills && { prompts: { listChanged: !options.stateless } }),
        resources: {},
        ...(options.channel && { experimental: CHANNEL_CAPABILITY }),
      },
      jsonSchemaValidator: lazyValidator(),
      instructions: instructionsFor({ ...options, ...listing }),
    },
  )
  const refusalOf = (error: unknown) => reportedRefusal(error, options.onFault)

  serveResources(server, workspace, refusalOf)
  const skills = hasSkills
    ? new SkillOffer(
        server,
        workspace,
        refusalOf,
        options.stateless ? { hangUp: AbortSignal.abort() } : options,
      )
    : undefined
  server.setRequestHandler(ListToolsRequestSchema, async ({ params }) => {
    refuseCursor(params?.cursor)
    const tools = listTools(workspace.commands, listing)
    return { tools: (await skills?.describe(tools)) ?? tools }
  })
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, requestId }): Promise<CallToolResult> => {
      // Not awaited first: a host that closes the workspace only waits for calls that have begun.
      const watching = skills?.watch()
      const askIfParked = (error: unknown) => {
        if (!approver) throw error
        return askForApproval(server, approver, toRefusal(error), refusalOf, {
          relatedRequestId: requestId,
          signal: AbortSignal.any(hangUp ? [signal, hangUp] : [signal]),
        })
      }
      const { text, isError } = await toolReply(
        () =>
          callTool(
            workspace,
            params.name,
            params.arguments,
            connectionOf(options, server.getClientVersion()?.name),
            signal,
          ).catch(askIfParked),
        options.onFault,
      )
      await watching
      return { content: [{ type: 'text', text }], ...(isError && { isError }) }
    },
  )
  return server
}

/**
 * Only a person's reply needs a validator, and the SDK would build it for each start and HTTP
 * request.
 */
function lazyValidator(): jsonSchemaValidator {
  let validator: AjvJsonSchemaValidator | undefined
  return {
    getValidator: (schema) => (validator ??= new AjvJsonSchemaValidator()).getValidator(schema),
  }
}
