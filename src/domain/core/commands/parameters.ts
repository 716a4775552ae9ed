import * as z from 'zod'
import { isRecord } from '../text/json.js'

const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'] as const

/**
 * The part of JSON Schema that every MCP client takes: one type, inline, with no unions. One
 * keyword that a client does not know can cost it all of its tools.
 */
export type Parameter = {
  readonly type: (typeof TYPES)[number]
  readonly description?: string
  readonly default?: unknown
  readonly enum?: readonly string[]
  readonly items?: Parameter
  readonly properties?: Readonly<Record<string, Parameter>>
  readonly required?: string[]
}

export type Parameters = Parameter & {
  readonly type: 'object'
  readonly properties: Readonly<Record<string, Parameter>>
}

const known = new WeakMap<z.ZodType, Parameters>()

export function parametersOf({ input }: { input: z.ZodType }): Parameters {
  let parameters = known.get(input)
  if (!parameters) {
    const flat = flatten(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }))
    parameters = { ...flat, type: 'object', properties: flat.properties ?? {} }
    known.set(input, parameters)
  }
  return parameters
}

function flatten(schema: unknown): Parameter {
  if (!isRecord(schema)) return { type: 'string' }

  const union = schema.anyOf ?? schema.oneOf ?? schema.allOf
  const firstChoice: unknown = Array.isArray(union) ? union[0] : undefined
  const merged = isRecord(firstChoice) ? { ...firstChoice, ...schema } : schema
  const type = TYPES.find((name) => [merged.type].flat().includes(name)) ?? 'string'
  const choices = texts(merged.enum)
  const required = texts(merged.required)

  return {
    type,
    ...(typeof merged.description === 'string' &&
      merged.description !== '' && { description: merged.description }),
    ...(merged.default !== undefined && { default: merged.default }),
    ...(choices.length > 0 && { enum: choices }),
    ...(type === 'array' && { items: flatten(merged.items) }),
    ...(isRecord(merged.properties) && { properties: flattenEach(merged.properties) }),
    ...(required.length > 0 && { required }),
  }
}

function flattenEach(properties: Record<string, unknown>): Record<string, Parameter> {
  return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, flatten(value)]))
}

function texts(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : []
}
