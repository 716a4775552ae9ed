import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'
import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import type { Caller } from '../../../domain/workspace/index.js'
import { type Elicit, introduction, Offer, SERVER_INFO } from './offer.js'
import { checkOptions, type McpOptions } from './options.js'

/**
 * The workspace as a server of `@modelcontextprotocol/sdk` 1.x, to connect to any of its transports.
 * It acts as whoever the workspace does, so hand it `workspace.as(agent)`. That SDK stops at MCP
 * 2025-11-25; `mcpServerFactory` also serves 2026-07-28.
 */
export function createMcpServer(workspace: Caller, options: McpOptions = {}): Server {
  checkOptions('createMcpServer', workspace, options)

  const server = new Server(SERVER_INFO, {
    ...introduction(workspace, options),
    jsonSchemaValidator: lazyValidator(),
  })
  const offer = new Offer(server, workspace, options)
  const { resources, skills } = offer

  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => offer.listTools(params?.cursor))
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, requestId }) => {
    const elicit: Elicit = (form, limits) =>
      server.elicitInput(form, { ...limits, relatedRequestId: requestId })
    const showsForms = server.getClientCapabilities()?.elicitation?.form !== undefined
    const clientName = server.getClientVersion()?.name
    return offer.callAndElicit(params, { signal, clientName, showsForms }, elicit)
  })

  server.setRequestHandler(ListResourcesRequestSchema, ({ params }) =>
    resources.list(params?.cursor),
  )
  server.setRequestHandler(ListResourceTemplatesRequestSchema, ({ params }) =>
    resources.listTemplates(params?.cursor),
  )
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => resources.read(params.uri))

  if (skills) {
    server.setRequestHandler(ListPromptsRequestSchema, ({ params }) =>
      skills.listPrompts(params?.cursor),
    )
    server.setRequestHandler(GetPromptRequestSchema, ({ params }) => skills.getPrompt(params))
  }
  return server
}

/** Only a person's reply needs a validator, and the SDK would build it for each server. */
function lazyValidator(): jsonSchemaValidator {
  let validator: AjvJsonSchemaValidator | undefined
  return {
    getValidator: (schema) => (validator ??= new AjvJsonSchemaValidator()).getValidator(schema),
  }
}
