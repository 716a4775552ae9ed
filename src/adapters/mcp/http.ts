import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import { idOf } from '../../domain/commands/fields.js'
import type { Caller } from '../../domain/workspace/workspace.js'
import { createMcpServer, type McpOptions } from './server.js'

/** A server for this one request, so that any process can answer the next. */
export async function answerMcpRequest(
  caller: Caller,
  request: Request,
  body: unknown,
  options: McpOptions,
): Promise<Response> {
  const query = new URL(request.url).searchParams
  const asked = { tools: query.get('tools')?.split(','), maxChars: idOf(query.get('max_chars')) }
  const server = createMcpServer(caller, { ...options, ...asked, stateless: true })
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
  await server.connect(transport)
  try {
    return await transport.handleRequest(request, { parsedBody: body ?? null })
  } finally {
    await server.close()
  }
}
