import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { isRecord, parametersOf } from '../../src/domain/core/index.js'
import { COMMANDS, listTools } from '../../src/domain/workspace/index.js'

// Gemini CLI checks a call against the published schema before it sends it, so a call that
// pleach would read kindly is still of no use to suggest.

const ajv = new AjvJsonSchemaValidator()
const validators = new WeakMap()

/** With `additionalProperties`, since pleach refuses an unknown key, and a model may not write one. */
function schemaFault(schema, args) {
  if (!validators.has(schema))
    validators.set(schema, ajv.getValidator({ ...schema, additionalProperties: false }))
  return validators.get(schema)(args).errorMessage
}

/** Why the call does not fit its tool, if it does not. With `listed`, the tool has to be in it. */
export function callFault({ tool, arguments: args = {} }, listed?) {
  const command = COMMANDS.find(({ name }) => name === tool)
  const schema = listed
    ? listed.find(({ name }) => name === tool)?.inputSchema
    : command && parametersOf(command)
  const fault = schema ? schemaFault(schema, args) : 'there is no such tool'
  if (fault) return `${tool} ${JSON.stringify(args)}: ${fault}`

  return tool === 'meta_tool' && args.action === 'run'
    ? callFault({ tool: args.tool_name, arguments: args.arguments })
    : undefined
}

export const DAILY_TOOLS = listTools(COMMANDS, { tools: ['daily'] })

/** Every call that an answer or a refusal suggests, as it reaches a client. */
export function callsIn(answer) {
  if (typeof answer !== 'string') return callsInJson(JSON.parse(JSON.stringify(answer ?? null)))

  const steps = answer.split('\n## Next\n')[1] ?? ''
  return [
    ...answer.matchAll(/^More: ([\w-]+) (\{.*\})$/gm),
    ...steps.matchAll(/: ([\w-]+) (\{.*\})$/gm),
  ].map(([, tool, json]) => ({ tool, arguments: JSON.parse(json) }))
}

function callsInJson(json) {
  if (Array.isArray(json)) return json.flatMap(callsInJson)
  if (!isRecord(json)) return []

  // A parked call's arguments are the agent's own, and no suggestion.
  const own = [json.next, json.open].flat().filter((one) => typeof one?.tool === 'string')
  return [...own, ...Object.values(json).flatMap(callsInJson)]
}
