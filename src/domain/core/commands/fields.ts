import * as z from 'zod'
import { parseDuration, parseTimestamp } from '../text/time.js'
import { intoRange, type Limit, LIMITS, RANGES } from './limits.js'
import { representable, unchecked } from './unchecked.js'
import { externalIdOf, isLine, listOf, nameOf, shownIdOf } from './values.js'

export { jsonObject } from './json-object.js'
export { unchecked }

// The kinds of argument that commands share. Each is a zod schema with its wire type and help.

type Field<Output, Input = Output> = z.ZodType<Output, Input>
type List<Item> = Item | string | readonly Item[]

// Each step of a chain builds a whole schema, and every start of the program pays for it. So
// what many fields have in common is built once.
const ID = wholeFrom(1, 'must be an id, a whole number from 1')
const PARENT_ID = wholeFrom(0, 'must be an id, or 0 for the top level')
const COUNT = z.int().min(1)
const FLAG = z.boolean()
const TRIMMED = z.string().trim()
const QUERY = TRIMMED.check(within(LIMITS.query)).min(1, 'must hold a word')
const LONG_TEXT = z
  .string()
  .check(within(LIMITS.text))
  .refine((text) => text.trim() !== '', 'must hold some text')
const ONE_LINE = z.refine<string>(isLine, 'must be one line of text')
const MAX_CHARS = ranged('Characters in the answer', RANGES.maxChars)

function wholeFrom(least: number, error: string): Field<number> {
  return z.int({ error }).min(least, { error })
}

export function id(description: string): Field<number> {
  return ID.describe(description)
}

/** An id, or 0 for the top level. */
export function parentId(description: string): Field<number> {
  return PARENT_ID.describe(description)
}

export function flag(description: string): Field<boolean> {
  return FLAG.describe(description)
}

/** Text that is kept exactly as given. */
export function longText(description: string): Field<string> {
  return LONG_TEXT.describe(description)
}

export function line(description: string, limit: Limit = LIMITS.name): Field<string> {
  return TRIMMED.check(within(limit), ONE_LINE).describe(description)
}

export function query(description: string): Field<string> {
  return QUERY.describe(description)
}

/** An actor's id, email or name. */
export function actorRef(description: string): Field<string, string | number> {
  return parsed<string, string | number>('must be an id, an email or a name', nameOf).meta({
    type: 'string',
    description,
  })
}

/** A host's own key for something, by which to find it. */
export function externalKey(description: string): Field<string, string | number> {
  return externalText(description, externalIdOf)
}

/** The same key where it is set, so that `""` stands for none. */
export function externalId(description: string): Field<string, string | number> {
  return externalText(description, (value) => (value === '' ? '' : externalIdOf(value)))
}

function externalText(
  description: string,
  read: (value: unknown) => string | undefined,
): Field<string, string | number> {
  return parsed<string, string | number>('must be one line of text, or a whole number', read)
    .check(within(LIMITS.externalId))
    .meta({ type: 'string', description })
}

/** `12`, `"12, 45"` or `[12, 45]`, without repeats. */
export function idList(
  description: string,
  limit: Limit,
  least = 1,
): Field<number[], List<number>> {
  return parsed<number[], List<number>>('must be ids, such as 12 or "12,45"', (value) => {
    const ids = listOf(value, shownIdOf)
    return ids && ids.length >= least ? ids : undefined
  })
    .check(within(limit))
    .meta({ type: 'string', description })
}

/** Some of a few known values, as `"a, b"` or `["a", "b"]`. */
export function choiceList<const Choice extends string | number>(
  description: string,
  choices: readonly Choice[],
): Field<Choice[], List<Choice>> {
  const choiceOf = (item: unknown) =>
    typeof item === 'string' || typeof item === 'number'
      ? choices.find((choice) => String(choice) === String(item).trim().toLowerCase())
      : undefined
  return parsed<Choice[], List<Choice>>(`must be one or more of ${choices.join(', ')}`, (value) => {
    const chosen = listOf(value, choiceOf)
    return chosen?.length ? chosen : undefined
  }).meta({ type: 'string', description })
}

/** `"a, b"` or `["a", "b"]`, without repeats. */
export function nameList(description: string, limit: Limit): Field<string[], List<string>> {
  const expected = `must be names of up to ${LIMITS.name.max} characters, such as "a,b"`
  return parsed<string[], List<string>>(expected, (value) => listOf(value, nameOf))
    .check(within(limit))
    .meta({ type: 'string', description })
}

export function timestamp(description: string): Field<number, string> {
  return parsed<number, string>(
    'must be an ISO 8601 time, such as 2026-01-31T09:00:00Z',
    (value) => (typeof value === 'string' ? parseTimestamp(value) : undefined),
  ).meta({ type: 'string', description })
}

/** Seconds, or a length of time such as `"30s"`. A longer wait than clients allow is lowered. */
export function wait(description: string): Field<number, number | string> {
  return parsed<number, number | string>('must be seconds, or a time such as "30s"', (value) => {
    const seconds = typeof value === 'string' ? (parseDuration(value) ?? NaN) / 1000 : value
    return typeof seconds === 'number' && seconds >= 0
      ? intoRange(seconds, RANGES.waitSeconds)
      : undefined
  }).meta({ type: 'number', description: `${description}, up to ${RANGES.waitSeconds.most}` })
}

export function maxChars(): z.ZodDefault<Field<number>> {
  return MAX_CHARS
}

export function pageRows(description: string): z.ZodDefault<Field<number>> {
  return ranged(description, RANGES.pageRows)
}

export function cursor(
  description = 'next_cursor of the page before',
): z.ZodOptional<Field<string>> {
  return z.string().optional().describe(description)
}

export function format(): z.ZodDefault<Field<'markdown' | 'json'>> {
  return z.enum(['markdown', 'json']).default('markdown').describe('Format of the answer')
}

/** Refuses a text or list that is over the limit, as `too_large` and by the limit's name. */
export function within(limit: Limit): z.core.CheckFn<{ readonly length: number }> {
  return ({ value, issues }) => {
    if (value.length <= limit.max) return
    issues.push({ code: 'custom', input: value, params: { limit, found: value.length } })
  }
}

/** A field with a reader of its own, which gives `undefined` for what it does not take. */
export function parsed<Output, Input>(
  expected: string,
  read: (value: unknown) => Output | undefined,
): Field<Output, Input> {
  const reader = unchecked<Input>().transform((value, { issues }) => {
    const result = read(value)
    if (result !== undefined) return result
    issues.push(
      value === undefined
        ? { code: 'invalid_type', expected: 'nonoptional', input: value }
        : { code: 'custom', message: expected, input: value },
    )
    return z.NEVER
  })
  return representable(reader)
}

export function ranged(
  description: string,
  range: { least: number; usual: number; most: number },
): z.ZodDefault<Field<number>> {
  return COUNT.overwrite((value) => intoRange(value, range))
    .default(range.usual)
    .describe(`${description}, up to ${range.most}`)
}

/** For the tools whose every value is text. */
export function numberAsText(): Field<number, number | string> {
  return parsed<number, number | string>('must be a whole number from 1', shownIdOf).meta({
    type: 'string',
  })
}

export function waitAsText(): Field<number, number | string> {
  return parsed<number, number | string>('must be a time, such as "30s"', (value) => {
    const milliseconds = parseDuration(String(value).replace(/^[\d.]+$/, '$&s'))
    return milliseconds === undefined
      ? undefined
      : intoRange(milliseconds / 1000, RANGES.waitSeconds)
  }).meta({ type: 'string', description: 'Such as 30s' })
}

/** No refusal of it quotes the value. */
export function secret(description: string): Field<string> {
  return z
    .string()
    .trim()
    .check(({ value, issues }) => {
      if (!/^[\x20-\x7e]{4,8192}$/.test(value))
        issues.push({
          code: 'custom',
          input: undefined,
          message: 'must be 4 to 8,192 characters of ASCII, on one line',
        })
    })
    .describe(description)
}
