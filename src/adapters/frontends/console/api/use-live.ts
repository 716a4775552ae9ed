import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { PleachError } from '../../../../ports/index.js'
import { type Answer, type Args, asAnswer, type Name } from './calls.js'
import { queryOf } from './live.js'

export interface Live<T> {
  readonly answer?: T
  readonly refusal?: PleachError
}

export interface LiveOptions {
  /** It is loaded, but not kept up to date. */
  readonly paused?: boolean
  /** When the arguments change, the old answer stays until the new one has come. */
  readonly keep?: boolean
  /** The answer from an earlier visit does not stand in while it loads. */
  readonly fresh?: boolean
}

/** The answer of a call, now and whenever it changes. Without arguments, no call is made. */
export function useLive<N extends Name>(
  name: N,
  args: Args<N> | undefined,
  { paused = false, keep = false, fresh = false }: LiveOptions = {},
): Live<Answer<N>> {
  const key = JSON.stringify([name, args])
  const query = useMemo(() => {
    const found = args && queryOf(name, args)
    if (fresh) found?.forgetIfStale()
    return found
  }, [key])
  const [, redraw] = useState({})

  useLayoutEffect(() => {
    if (query && query.watchers === 0) void query.load()
    return query?.outcome.listen(() => redraw({}))
  }, [query])
  useLayoutEffect(() => (paused ? undefined : query?.watch()), [query, paused])

  const { answer, refusal } = query?.outcome.value ?? {}
  const latest = useRef(answer)
  if (answer !== undefined || refusal || !keep || !query) latest.current = answer
  return { answer: latest.current === undefined ? undefined : asAnswer<N>(latest.current), refusal }
}
