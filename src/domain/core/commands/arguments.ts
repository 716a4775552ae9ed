import type * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { shorten } from '../text/clip.js'
import { isRecord, parseJson } from '../text/json.js'
import { nearest } from '../text/nearest.js'
import { quoted } from '../text/words.js'
import { type Limit, overLimit } from './limits.js'
import { type Parameter, parametersOf } from './parameters.js'
import { cleanText, withoutHash } from './values.js'

const NUMBER = /^-?(\d+\.?\d*|\.\d+)$/

const EXPECTED: Readonly<Record<string, string>> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
}

const UNITS: Readonly<Record<string, string>> = { string: ' characters long', array: ' items long' }

/** zod adds `async` to a copy of these, which is slow on Node 20 unless it is there already. */
const PARSING = { reportInput: true, error: describeIssue, async: false }

/** What it takes to read the arguments of a command, or of a part of one. */
interface Reading<Input> {
  readonly name: string
  readonly input: z.ZodType<Input>
  readonly listsResults?: boolean
  readonly secrets?: readonly string[]
}

/** Keys must be exact. Values are coerced, because models and shells send text. */
export function readArguments<Input>(command: Reading<Input>, args: unknown): Input {
  try {
    return readOrRefuse(command, args)
  } catch (error) {
    if (!command.listsResults || !(error instanceof PleachError)) throw error
    throw new PleachError(error.code, error.message, { details: error.details, results: [] })
  }
}

function readOrRefuse<Input>(command: Reading<Input>, args: unknown): Input {
  const read = readKindly(args ?? {}, parametersOf(command), [command.name])
  const result = command.input.safeParse(read, PARSING)
  if (result.success) return result.data

  const [issue] = result.error.issues
  const where = issue?.path.length ? pathText(issue.path) : 'The arguments'
  if (issue?.code === 'custom' && isLimit(issue.params?.limit)) {
    const found: unknown = issue.params.found
    throw overLimit(issue.params.limit, where, typeof found === 'number' ? found : undefined)
  }

  const isMissing = issue?.input === undefined && issue?.code !== 'custom'
  // A secret may also be in a value that has the wrong shape, or in the wrong argument.
  const mayQuote = command.secrets === undefined
  const message = isMissing
    ? `${command.name} needs ${where}.`
    : `${where} ${issue?.message}${mayQuote ? instead(issue?.input) : ''}.`
  throw new PleachError('invalid', message, { details: { argument: where } })
}

export function unknownKey(key: string, owner: string, known: readonly string[]): PleachError {
  const near = nearest(key, known)
  const hint = near ? ` Did you mean ${near}?` : ''
  const takes = known.length > 0 ? known.join(', ') : 'no arguments'
  return new PleachError(
    'invalid',
    `Unknown key ${quoted(key)}.${hint} ${owner} takes: ${takes}.`,
    {
      details: { key: shorten(key, 60), nearest: near, known },
    },
  )
}

function readKindly(value: unknown, parameter: Parameter, path: PropertyKey[]): unknown {
  const { type, items, properties } = parameter
  const parsed = typeof value === 'string' ? fromText(value, type) : value

  if (items && Array.isArray(parsed)) {
    return parsed.map((item, index) => readKindly(item, items, [...path, index]))
  }
  if (!properties || !isRecord(parsed)) return parsed

  const read: Record<string, unknown> = {}
  for (const [key, item] of Object.entries(parsed)) {
    const property = Object.hasOwn(properties, key) ? properties[key] : undefined
    if (!property) {
      const owner = path.length > 1 ? pathText(path.slice(1)) : String(path[0])
      throw unknownKey(key, owner, Object.keys(properties))
    }
    if (item !== null && item !== undefined) read[key] = readKindly(item, property, [...path, key])
  }
  return read
}

/**
 * The value that the text clearly stands for; or else the text itself, for the schema to refuse.
 */
function fromText(text: string, type: Parameter['type']): unknown {
  switch (type) {
    case 'string':
      return cleanText(text)
    case 'integer':
      return fromText(withoutHash(text), 'number')
    case 'number':
      return NUMBER.test(text.trim()) ? Number(text) : cleanText(text)
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : text
    case 'array':
    case 'object':
      return parseJson(text) ?? text
  }
}

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_type') return `must be ${EXPECTED[issue.expected] ?? issue.expected}`
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.map(String).join(', ')}`
  if (issue.code === 'invalid_format') return `must have the format ${issue.format}`
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return 'is not valid'

  const unit = UNITS[issue.origin] ?? ''
  if (issue.code === 'too_big')
    return `must be ${issue.inclusive ? 'at most' : 'under'} ${issue.maximum}${unit}`
  return `must be ${issue.inclusive ? 'at least' : 'over'} ${issue.minimum}${unit}`
}

function instead(value: unknown): string {
  if (typeof value === 'string') return `, not ${quoted(value, 40)}`
  if (typeof value === 'number' || typeof value === 'boolean') return `, not ${value}`
  return ''
}

function pathText(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
  return steps.join('').slice(1)
}

function isLimit(value: unknown): value is Limit {
  return isRecord(value) && typeof value.max === 'number' && typeof value.of === 'string'
}
