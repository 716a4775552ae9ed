import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server'
import { idOf } from '../../../domain/core/index.js'
import type { Caller } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { Cancellations, isCancellation } from './cancellations.js'
import { OpenQuestions } from './open-questions.js'
import { checkOptions, type McpOptions } from './options.js'
import { INVALID_REQUEST, PARSE_ERROR, unreadable } from './protocol-errors.js'
import { type Connection, serverFor } from './server.js'

export interface McpRequest {
  readonly caller: Caller
  /** Equal for requests of one actor of one workspace, with one token. */
  readonly sender: string
  readonly readOnly: boolean
  readonly request: Request
  readonly readBody: () => Promise<unknown>
}

/**
 * Each request gets a server of its own, so that any process can answer the next. It has no
 * approver: the call that waits is an agent's, and so is the token.
 */
export function mcpEndpoint({
  onFault,
}: Pick<McpOptions, 'onFault'>): (asked: McpRequest) => Promise<Response> {
  const cancellations = new Cancellations()
  const questions = new OpenQuestions()

  return async ({ caller, sender, readOnly, request, readBody }) => {
    const body = await readBody().catch(unlessMalformed)
    if (body === undefined)
      return refuse(PARSE_ERROR, 'The body is not JSON in UTF-8. Send one JSON-RPC message.')
    if (Array.isArray(body) && body.length === 0)
      return refuse(INVALID_REQUEST, 'A batch needs at least one message.')

    const query = new URL(request.url).searchParams
    const asked = {
      client: query.get('client') ?? undefined,
      tools: query.get('tools')?.split(','),
      maxChars: idOf(query.get('max_chars')),
    }
    const options = { ...asked, readOnly, onFault, stateless: true }
    checkOptions('/mcp', caller, options)

    const calls = cancellations.follow(sender, [body].flat())
    const serverOf = ({ era }: Pick<Connection, 'era'>) =>
      serverFor(caller, options, { era, questions, cancelled: calls.signalOf })
    try {
      if (await isLegacyRequest(request, body))
        return await answerLegacy(serverOf({ era: 'legacy' }), request, body)
      const handler = createMcpHandler(serverOf, { legacy: 'reject' })
      return await handler.fetch(request, { parsedBody: body })
    } finally {
      calls.end()
    }
  }
}

/** In JSON, where the SDK's own fallback would answer with an event stream. */
async function answerLegacy(
  server: ReturnType<typeof serverFor>,
  request: Request,
  body: unknown,
): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
  await server.connect(transport)
  try {
    const answer = (parsedBody: unknown) => transport.handleRequest(request, { parsedBody })
    return await (Array.isArray(body) ? answerBatch(body, answer) : answer(body))
  } finally {
    await server.close()
  }
}

/** Protocol version 2025-03-26 has batches, and the SDK strays from JSON-RPC in two of their cases. */
async function answerBatch(
  messages: readonly unknown[],
  answer: (body: unknown) => Promise<Response>,
): Promise<Response> {
  // The SDK would wait for ever for the answer to a request that the same batch cancels.
  const response = await answer(messages.filter((message) => !isCancellation(message)))
  if (response.status !== 200) return response

  // It takes a lone answer out of its list.
  const text = await response.text()
  return new Response(text.startsWith('[') ? text : `[${text}]`, { headers: response.headers })
}

function unlessMalformed(error: unknown): undefined {
  if (error instanceof PleachError && error.code === 'invalid') return undefined
  throw error
}

function refuse(code: number, message: string): Response {
  return Response.json(unreadable(code, message), { status: 400 })
}
