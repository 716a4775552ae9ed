import * as z from 'zod'
import { PleachError, type ScriptCall } from '../../../ports/index.js'
import { checkLimit, field, LIMITS, parseDuration, parseJson } from '../../core/index.js'

/** What each method of `ctx` takes, and how its use is written. */
function buildEffects() {
  const options = z.strictObject({
    method: z.string().optional(),
    headers: z.record(z.string(), z.string()).optional(),
    body: z.unknown().optional(),
  })
  const asking = z.strictObject({
    topic_id: z.int().optional(),
    choices: z.array(field.line('')).max(LIMITS.choices.max).optional(),
  })
  const duration = z
    .union([z.number().min(0), z.string().transform(parseDuration).pipe(z.number())])
    .pipe(z.number().max(366 * 86_400_000))

  return {
    call: [z.tuple([z.string(), z.record(z.string(), z.unknown()).nullish()]), 'tool, args?'],
    http: [
      z.tuple([z.string(), z.string(), options.nullish()]),
      'connection, path, { method?, headers?, body? }?',
    ],
    sleep: [z.tuple([duration]), "'500ms' or '2h', up to a year"],
    ask: [
      z.tuple([z.string().min(1), asking.nullish()]),
      `question, { topic_id?, choices?: up to ${LIMITS.choices.max} lines }?`,
    ],
    log: [z.array(z.unknown()), '…'],
    'files.get': [z.tuple([z.string(), z.string()]), 'store, name'],
    'files.put': [z.tuple([z.string(), z.string(), z.string()]), 'store, name, text'],
    'files.list': [z.tuple([z.string(), z.string().nullish()]), 'store, after?'],
    'files.remove': [z.tuple([z.string(), z.string()]), 'store, name'],
  } as const
}

type Effects = ReturnType<typeof buildEffects>

/** Built on first use, since most starts run no script. */
let effects: Effects | undefined

type Method = keyof Effects

export type Effect = {
  [M in Method]: { readonly method: M; readonly args: z.output<Effects[M][0]> }
}[Method]

export function readEffect({ method, args }: ScriptCall): Effect {
  checkLimit(LIMITS.stepChars, `This ctx.${method}`, args.length)
  effects ??= buildEffects()
  const [, [schema, usage] = []] = Object.entries(effects).find(([name]) => name === method) ?? []
  const parsed = schema?.safeParse(parseJson(args))
  if (!parsed?.success) throw new PleachError('invalid', `Write it as ctx.${method}(${usage}).`)
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the method chose the schema
  return { method, args: parsed.data } as Effect
}
