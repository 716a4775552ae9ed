import { randomUUID } from 'node:crypto'
import { type Api, type Reply, textsOf } from './api.js'

/** The Responses API, for Codex. */
export const openai: Api = {
  path: /^\/v1\/responses$/,

  hear({ tools = [], input }) {
    const textsBy = (role: string) =>
      input.filter((item) => item.role === role).flatMap(({ content }) => textsOf(content))
    return {
      tools: [...tools, ...input.flatMap((item) => item.tools ?? [])]
        .flatMap((tool) => tool.tools ?? tool)
        .map((tool) => tool.name ?? tool.type),
      userTexts: textsBy('user'),
      modelTexts: textsBy('assistant'),
      results: input
        .filter((item) => item.type?.endsWith('call_output'))
        .map((item) => {
          const text = textsOf(item.output).join('\n')
          return { id: item.call_id, text, isError: text.startsWith('Script failed') }
        }),
    }
  },

  answer(reply, { input, output }) {
    const id = `resp_${randomUUID()}`
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: itemOf(reply) },
      { type: 'response.completed', response: { id, usage } },
    ]
  },

  refusal: (status) => ({
    error:
      status === 401
        ? { type: 'invalid_request_error', code: 'invalid_api_key', message: 'Incorrect API key' }
        : { type: 'requests', code: 'rate_limit_exceeded', message: 'Rate limit reached' },
  }),
}

function itemOf(reply: Reply) {
  if ('text' in reply) {
    const content = [{ type: 'output_text', text: reply.text }]
    return { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content }
  }

  // A model that Codex does not know calls a server's tool as `NAMESPACE/NAME`.
  const [name, namespace] = reply.tool.split('/').toReversed()
  const call = { call_id: reply.id, name, namespace }
  return typeof reply.input === 'string'
    ? { type: 'custom_tool_call', ...call, input: reply.input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(reply.input) }
}
