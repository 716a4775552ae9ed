import { nearest } from '../text/nearest.js'
import { quoted } from '../text/words.js'

const MOST_NAMED = 5

/** Every key of a type of options. One that is added to the type does not compile until it is listed. */
export type OptionKeys<Options> = Readonly<
  Record<Options extends unknown ? keyof Options : never, true>
>

/** Tells the host's developer of a mistake that is no reason to refuse. */
export type Warn = (message: string) => void

/** A sentence on what `owner` will ignore of its options, if anything. It quotes no value. */
export function ignoredOptions<Options>(
  owner: string,
  options: Options,
  keys: NoInfer<OptionKeys<Options>>,
): string | undefined {
  if (options === undefined || options === null) return undefined
  if (typeof options !== 'object' || Array.isArray(options))
    return `${owner} ignores what it was given, which is no object of options. ${takes(keys)}`

  const unknown = Object.keys(options).filter((key) => !Object.hasOwn(keys, key))
  if (unknown.length === 0) return undefined

  const named = unknown.slice(0, MOST_NAMED).map((key) => {
    const near = nearest(key, Object.keys(keys))
    return near ? `${quoted(key)} (did you mean ${near}?)` : quoted(key)
  })
  const more = unknown.length > MOST_NAMED ? ` and ${unknown.length - MOST_NAMED} more` : ''
  const noun = unknown.length === 1 ? 'option' : 'options'
  return `${owner} ignores the unknown ${noun} ${named.join(', ')}${more}. ${takes(keys)}`
}

/** Whether the option is there with no value, as when it comes from a variable that is not set. */
export function isUnset<Options extends object>(options: Options, key: keyof Options): boolean {
  return Object.hasOwn(options, key) && (options[key] ?? undefined) === undefined
}

function takes(keys: object): string {
  return `It takes: ${Object.keys(keys).join(', ') || 'no options'}.`
}
