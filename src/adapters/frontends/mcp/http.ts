import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import { CancelledNotificationSchema, ErrorCode } from '@modelcontextprotocol/sdk/types.js'
import { idOf } from '../../../domain/core/index.js'
import type { Caller } from '../../../domain/workspace/index.js'
import { createMcpServer, type McpOptions } from './server.js'

/** A server for this one request, so that any process can answer the next. */
export async function answerMcpRequest(
  caller: Caller,
  request: Request,
  body: unknown,
  options: McpOptions,
): Promise<Response> {
  const query = new URL(request.url).searchParams
  const asked = {
    client: query.get('client') ?? undefined,
    tools: query.get('tools')?.split(','),
    maxChars: idOf(query.get('max_chars')),
  }
  const server = createMcpServer(caller, { ...options, ...asked, stateless: true })
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
  await server.connect(transport)
  try {
    const answer = (parsedBody: unknown) => transport.handleRequest(request, { parsedBody })
    return await (Array.isArray(body) ? answerBatch(body, answer) : answer(body ?? null))
  } finally {
    await server.close()
  }
}

/** Protocol version 2025-03-26 has batches, and the SDK strays from JSON-RPC in three of their cases. */
async function answerBatch(
  messages: readonly unknown[],
  answer: (body: unknown) => Promise<Response>,
): Promise<Response> {
  if (messages.length === 0) {
    const error = { code: ErrorCode.InvalidRequest, message: 'A batch needs at least one message.' }
    return Response.json({ jsonrpc: '2.0', id: null, error }, { status: 400 })
  }

  // The SDK would wait for ever for the answer to a request that the same batch cancels.
  const response = await answer(
    messages.filter((message) => !CancelledNotificationSchema.safeParse(message).success),
  )
  if (response.status !== 200) return response

  // It takes a lone answer out of its list.
  const text = await response.text()
  return new Response(text.startsWith('[') ? text : `[${text}]`, { headers: response.headers })
}
