/**
 * A signal that ends with any of the others, or by `end`, which also lets go of them. Not
 * `AbortSignal.any`, which would tie every request to the server's long-lived signal for good.
 */
export function anyOf(signals: readonly (AbortSignal | undefined)[]): {
  signal: AbortSignal
  end: () => void
} {
  const ended = new AbortController()
  const end = (): void => {
    for (const signal of signals) signal?.removeEventListener('abort', end)
    ended.abort()
  }
  for (const signal of signals) signal?.addEventListener('abort', end)
  if (signals.some((signal) => signal?.aborted)) end()
  return { signal: ended.signal, end }
}
