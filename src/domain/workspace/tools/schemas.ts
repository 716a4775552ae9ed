import * as z from 'zod'
import { type Parameter, toJson } from '../../core/index.js'

// A tool's parameters for an agent framework. Each is a fresh copy, since frameworks change the
// schemas that they are given, and ours also decide how arguments are read.

type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** One argument, in JSON Schema. */
export type PropertySchema = {
  type: Parameter['type'] | [Parameter['type'], 'null']
  description?: string
  default?: Json
  enum?: (string | null)[]
  items?: PropertySchema
  properties?: Record<string, PropertySchema>
  required?: string[]
  additionalProperties?: false
}

/** The JSON Schema that MCP clients get. */
export type ToolSchema = {
  type: 'object'
  properties: Record<string, PropertySchema>
  required?: string[]
}

/** For OpenAI's strict mode: every argument is required, and null stands for an absent one. */
export type StrictToolSchema = Required<ToolSchema> & { additionalProperties: false }

export function plainSchema({ properties = {}, required }: Parameter): ToolSchema {
  const entries = Object.entries(properties).map(([key, one]) => [key, plainProperty(one)] as const)
  return {
    type: 'object',
    properties: Object.fromEntries(entries),
    ...(required && { required: [...required] }),
  }
}

function plainProperty(parameter: Parameter): PropertySchema {
  const { type, description, default: usual, enum: choices, items, properties } = parameter
  return {
    type,
    ...(description !== undefined && { description }),
    ...(usual !== undefined && { default: z.json().parse(usual) }),
    ...(choices && { enum: [...choices] }),
    ...(items && { items: plainProperty(items) }),
    ...(properties && plainSchema(parameter)),
  }
}

export function strictSchema({ properties = {}, required = [] }: Parameter): StrictToolSchema {
  const entries = Object.entries(properties).map(
    ([key, one]) => [key, strictProperty(one, required.includes(key))] as const,
  )
  return {
    type: 'object',
    properties: Object.fromEntries(entries),
    required: Object.keys(properties),
    additionalProperties: false,
  }
}

/** Strict mode has no defaults, and no object with keys of any name. Commands read that from text. */
function strictProperty(parameter: Parameter, isRequired: boolean): PropertySchema {
  const { default: usual, enum: choices, items, properties } = parameter
  const isOpen = parameter.type === 'object' && !properties
  const type = isOpen ? 'string' : parameter.type
  const description = [
    parameter.description,
    isOpen && '(a JSON object, as text)',
    usual !== undefined && `(null for ${toJson(usual)})`,
  ]
    .filter(Boolean)
    .join(' ')

  return {
    ...(properties && strictSchema(parameter)),
    type: isRequired ? type : [type, 'null'],
    ...(description && { description }),
    ...(choices && { enum: isRequired ? [...choices] : [...choices, null] }),
    ...(items && { items: strictProperty(items, true) }),
  }
}
