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

const EVENT = {
  type: 'object',
  required: ['seq', 'at', 'actor', 'actor_id', 'type', 'ids', 'fields'],
  properties: {
    seq: { type: 'integer' },
    at: { type: 'string', format: 'date-time' },
    actor: { type: ['string', 'null'] },
    actor_id: { type: ['integer', 'null'] },
    type: { type: 'string' },
    ids: { type: 'array', items: { type: 'integer' } },
    fields: { type: 'array', items: { type: 'string' } },
  },
}

const parameter = (place: string, name: string, description: string) => ({
  in: place,
  name,
  description,
  schema: { type: 'integer', minimum: 0 },
})

const EVENT_STREAM = {
  operationId: 'event_stream',
  summary: 'Follow the events of event_list',
  parameters: [
    parameter('query', 'after', 'The seq to go on from; 0 for the start. Unless given, now'),
    parameter('query', 'under', 'Only about this Creative, what is under it, and their topics'),
    parameter('header', 'Last-Event-ID', 'As after, over which it wins'),
  ],
  responses: {
    200: {
      description:
        'Server-sent events. Each has its seq as id and an Event as data. One named refusal has a Refusal as data, and ends the stream',
      content: { 'text/event-stream': { schema: { type: 'string' } } },
    },
    default: refusal('A refusal'),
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
    paths: { ...Object.fromEntries(operations), '/events': { get: EVENT_STREAM } },
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Refusal: REFUSAL, Event: EVENT },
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
