/* oxlint-disable typescript/no-deprecated -- `McpServer` would drop unknown keys and word its own refusals. */
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCMessage,
  type McpRequestContext,
  type RequestId,
  Server,
  type Transport,
} from '@modelcontextprotocol/server'
import { isRecord } from '../../../domain/core/index.js'
import type { Caller } from '../../../domain/workspace/index.js'
import { anyOf } from '../kit/signals.js'
import { type Elicit, type Exchange, introduction, Offer, SERVER_INFO } from './offer.js'
import type { OpenQuestions } from './open-questions.js'
import type { McpOptions } from './options.js'
import { RESOURCE_NOT_FOUND } from './protocol-errors.js'

export interface Connection {
  /** `modern` is 2026-07-28, and `legacy` is every revision before it. */
  readonly era: McpRequestContext['era']
  readonly questions: OpenQuestions
  /** Ends when that request is cancelled by a message that does not come to this server. */
  readonly cancelled?: (id: RequestId) => AbortSignal | undefined
}

/** The offer, as a server of `@modelcontextprotocol/server`. */
export function serverFor(workspace: Caller, options: McpOptions, connection: Connection): Server {
  const { era, questions, cancelled } = connection
  const EraServer = era === 'legacy' ? LegacyServer : Server
  const server = new EraServer(SERVER_INFO, introduction(workspace, options))
  const offer = new Offer(server, workspace, options)
  const { resources, skills } = offer

  server.setRequestHandler('tools/list', ({ params }) => offer.listTools(params?.cursor))
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const elsewhere = cancelled?.(mcpReq.id)
    const { signal } = elsewhere ? anyOf([mcpReq.signal, elsewhere]) : mcpReq

    if (era === 'legacy') {
      const elicit: Elicit = (form, limits) =>
        mcpReq.send({ method: 'elicitation/create', params: form }, limits)
      const client = clientOf(server.getClientVersion(), server.getClientCapabilities())
      return offer.callAndElicit(params, { ...client, signal }, elicit)
    }

    const state = mcpReq.requestState<string>()
    if (state !== undefined) return questions.resume(offer, params, state, mcpReq.inputResponses)

    const envelope: Record<string, unknown> = { ...mcpReq.envelope }
    const client = clientOf(envelope[CLIENT_INFO_META_KEY], envelope[CLIENT_CAPABILITIES_META_KEY])
    const { result, question } = await offer.callTool(params, { ...client, signal })
    return question ? questions.ask(params, question) : result
  })

  server.setRequestHandler('resources/list', ({ params }) => resources.list(params?.cursor))
  server.setRequestHandler('resources/templates/list', ({ params }) =>
    resources.listTemplates(params?.cursor),
  )
  server.setRequestHandler('resources/read', ({ params: { uri } }) => resources.read(uri, { uri }))

  if (skills) {
    server.setRequestHandler('prompts/list', ({ params }) => skills.listPrompts(params?.cursor))
    server.setRequestHandler('prompts/get', ({ params }) => skills.getPrompt(params))
  }
  return server
}

function clientOf(info: unknown, capabilities: unknown): Omit<Exchange, 'signal'> {
  const modes = isRecord(capabilities) ? capabilities.elicitation : undefined
  return {
    clientName: isRecord(info) && typeof info.name === 'string' ? info.name : undefined,
    // An `elicitation` that names no mode means forms.
    showsForms: isRecord(modes) && (modes.form !== undefined || modes.url === undefined),
  }
}

/** The SDK gives a missing resource the code of 2026-07-28 in every revision. This puts it back. */
class LegacyServer extends Server {
  override connect(transport: Transport): Promise<void> {
    const send = transport.send.bind(transport)
    transport.send = (message, options) => send(withLegacyCode(message), options)
    return super.connect(transport)
  }
}

/** A `uri` in the data would make the official client read it as 2026-07-28 again, and drop the refusal. */
function withLegacyCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!('error' in message) || !isRecord(message.error.data)) return message

  const { uri, ...data } = message.error.data
  if (uri === undefined || data.code !== 'not_found') return message
  return { ...message, error: { ...message.error, code: RESOURCE_NOT_FOUND, data } }
}
