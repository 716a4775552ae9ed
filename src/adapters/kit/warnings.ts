import { ignoredOptions, type OptionKeys } from '../../domain/core/index.js'

const MOST_REMEMBERED = 1000

const said = new Set<string>()

/** A process warning, given once: a host may make the same mistake for each tenant or request. */
export function warn(message: string): void {
  if (said.has(message)) return
  if (said.size === MOST_REMEMBERED) said.clear()

  said.add(message)
  process.emitWarning(message, 'PleachWarning')
}

export function warnOfUnknown<Options>(
  owner: string,
  options: Options,
  keys: NoInfer<OptionKeys<Options>>,
): void {
  const ignored = ignoredOptions(owner, options, keys)
  if (ignored) warn(ignored)
}
