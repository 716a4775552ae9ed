import { type Command, parametersOf, summaryOf, VERSION } from '../../../domain/core/index.js'
import { EXIT_CODES } from '../../../ports/index.js'

const refusal = (description: string) => ({
  description,
  content: { 'application/json': { schema: { $ref: '#/components/schemas/Refusal' } } },
})

const REFUSAL = {
  type: 'object',
  required: ['error', 'code', 'exit_code'],
  properties: {
    error: { type: 'string' },
    code: { type: 'string', enum: Object.keys(EXIT_CODES) },
    exit_code: { type: 'integer' },
    approval_id: { type: 'integer' },
    details: { type: 'object' },
    next: { type: 'array', items: { type: 'object' } },
  },
}

export function openApiDocument(commands: readonly Command[], basePath: string): object {
  const operations = commands
    .filter(({ reach }) => reach !== 'local')
    .map((command) => [`/api/${command.name}`, { post: operationOf(command) }] as const)
  return {
    openapi: '3.1.0',
    info: { title: 'pleach', version: VERSION },
    servers: [{ url: basePath || '/' }],
    security: [{ token: [] }],
    paths: Object.fromEntries(operations),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Refusal: REFUSAL },
    },
  }
}

function operationOf(command: Command): object {
  const schema = { ...parametersOf(command), additionalProperties: false }
  return {
    operationId: command.name,
    summary: summaryOf(command),
    description: command.description,
    requestBody: { content: { 'application/json': { schema } } },
    responses: {
      200: {
        description: 'The answer',
        content: {
          'application/json': { schema: { type: 'object' } },
          'text/markdown': { schema: { type: 'string' } },
        },
      },
      202: refusal('Parked until a person approves it'),
      default: refusal('A refusal'),
    },
  }
}
