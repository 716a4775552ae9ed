import * as z from 'zod'
import { parseJson } from '../../core/index.js'

export const CREDENTIAL = '{credential}'

const NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/
const description = () => z.string().max(1000).optional()

function isBaseUrl(text: string): boolean {
  const url = URL.parse(text)
  return (
    url !== null &&
    /^https?:$/.test(url.protocol) &&
    !url.username &&
    !url.password &&
    !url.search &&
    !url.hash &&
    !text.includes('{')
  )
}

const connectionSchema = z.lazy(() =>
  z.strictObject({
    base_url: z
      .string()
      .refine(isBaseUrl, 'must be an http or https URL, with no user, password or query'),
    headers: z
      .record(
        z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
        z.string().regex(/^[\t\x20-\x7e]*$/, 'must be one line of ASCII'),
      )
      .default({}),
    credential: z
      .literal('', 'must be left blank: a person enters the value, and it never goes in a file')
      .optional(),
    /** Who may use it, beside operators. */
    actors: z.array(z.string()).max(100).default([]),
    description: description(),
  }),
)

const common = () => ({
  script: z.string().regex(NAME, 'must be 1 to 64 of a-z, 0-9, - and _'),
  description: description(),
})

const triggerSchema = z.lazy(() =>
  z.discriminatedUnion(
    'on',
    [
      z.strictObject({
        on: z.literal('cron'),
        schedule: z.string().max(200),
        timezone: z.string().max(200).default('UTC'),
        input: z.unknown().optional(),
        ...common(),
      }),
      z.strictObject({ on: z.literal('webhook'), ...common() }),
      z.strictObject({
        on: z.literal('message'),
        topic_id: z.int().min(1).optional(),
        contains: z.string().min(1).max(200).optional(),
        ...common(),
      }),
      z.strictObject({ on: z.literal('completed'), under: z.int().min(1).optional(), ...common() }),
    ],
    'must be cron, webhook, message or completed',
  ),
)

const storeSchema = z.lazy(() => z.strictObject({ description: description() }))

export const DEFINITIONS = {
  connection: connectionSchema,
  trigger: triggerSchema,
  store: storeSchema,
}

export type Connection = z.output<typeof connectionSchema>
export type Trigger = z.output<typeof triggerSchema>

export function isEntityName(text: string): boolean {
  return NAME.test(text)
}

/** For a file that has been checked. What comes from the store goes through `versions.ts`. */
export function connectionOf(content: string): Connection {
  return connectionSchema.parse(parseJson(content))
}

export function triggerOf(content: string): Trigger {
  return triggerSchema.parse(parseJson(content))
}

export function readConnection(content: string): Connection | undefined {
  return connectionSchema.safeParse(parseJson(content)).data
}

export function readTrigger(content: string): Trigger | undefined {
  return triggerSchema.safeParse(parseJson(content)).data
}

export function needsCredential({ headers }: Connection): boolean {
  return Object.values(headers).some((value) => value.includes(CREDENTIAL))
}

/** The connections and stores that a script names in string literals. */
export function namesIn(source: string): { kind: 'connection' | 'store'; name: string }[] {
  const uses = source.matchAll(/\.(http|files\.\w+)\(\s*['"`]([\w-]+)['"`]/g)
  return Array.from(uses, ([, method, used = '']) => ({
    kind: method === 'http' ? 'connection' : 'store',
    name: used,
  }))
}
