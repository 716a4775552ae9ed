import { type Api, textsOf } from './api.js'

/** The Gemini API, for Gemini CLI. */
export const gemini: Api = {
  path: /^\/v1beta\/models\/[^:]+:(generateContent|streamGenerateContent)$/,

  hear({ tools = [], contents }) {
    const partsBy = (role: string) =>
      contents.filter((content) => content.role === role).flatMap(({ parts }) => parts)
    return {
      tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
      userTexts: textsOf(partsBy('user')),
      modelTexts: textsOf(partsBy('model')),
      results: partsBy('user')
        .flatMap((part) => part.functionResponse ?? [])
        .map(({ id, response }) => ({
          id,
          text: response.error ?? response.output ?? JSON.stringify(response),
          isError: 'error' in response,
        })),
    }
  },

  answer(reply, { input, output }, _body, path) {
    const part =
      'text' in reply
        ? reply
        : { functionCall: { id: reply.id, name: reply.tool, args: reply.input } }
    const response = {
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: input,
        candidatesTokenCount: output,
        totalTokenCount: input + output,
      },
    }
    return path.endsWith(':streamGenerateContent') ? [response] : response
  },

  refusal: (code) => ({
    error:
      code === 401
        ? { code, status: 'UNAUTHENTICATED', message: 'API key not valid' }
        : { code, status: 'RESOURCE_EXHAUSTED', message: 'Resource has been exhausted' },
  }),
}
