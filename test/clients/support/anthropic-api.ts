import { randomUUID } from 'node:crypto'
import { type Api, textsOf } from './api.js'

/** The Messages API, for Claude Code and OpenCode. */
export const anthropic: Api = {
  path: /^\/v1\/messages$/,

  hear({ tools = [], messages }) {
    const by = (role: string) => messages.filter((message) => message.role === role)
    return {
      tools: tools.map((tool) => tool.name),
      userTexts: by('user').flatMap(({ content }) => textsOf(content)),
      modelTexts: by('assistant').flatMap(({ content }) => textsOf(content)),
      results: by('user')
        .flatMap(({ content }) => content)
        .filter((block) => block.type === 'tool_result')
        .map((block) => ({
          id: block.tool_use_id,
          text: textsOf(block.content).join('\n'),
          isError: Boolean(block.is_error),
        })),
    }
  },

  answer(reply, { input, output }, { model, stream }) {
    const usage = { input_tokens: input, output_tokens: output }
    const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, usage }
    const stop_reason = 'text' in reply ? 'end_turn' : 'tool_use'
    const [block, empty, delta] =
      'text' in reply
        ? [{ type: 'text', ...reply }, { text: '' }, { type: 'text_delta', ...reply }]
        : [
            { type: 'tool_use', id: reply.id, name: reply.tool, input: reply.input },
            { input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          ]

    if (!stream) return { ...message, content: [block], stop_reason }
    return [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ]
  },

  refusal: (status) => ({
    type: 'error',
    error:
      status === 401
        ? { type: 'authentication_error', message: 'invalid x-api-key' }
        : { type: 'rate_limit_error', message: 'Rate limit exceeded' },
  }),
}
