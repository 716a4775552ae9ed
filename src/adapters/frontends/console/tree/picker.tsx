import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { unique } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { call } from '../api/calls.js'
import { useLive } from '../api/use-live.js'
import { Title } from '../parts/markdown.js'
import { messageOf } from '../parts/toasts.js'
import { idIn } from '../route.js'

const SHOWN = 8

interface Props {
  /** Whether one that was found is offered. */
  readonly suits: (found: CreativeDetail) => boolean
  readonly onPick: (id: number) => Promise<unknown>
}

/** Finds a Creative by its words or its id. */
export function Picker({ suits, onPick }: Props): VNode {
  const [typed, setTyped] = useState('')
  const [fault, setFault] = useState('')
  const query = typed.trim()
  const id = idIn(query.replace(/^#/, ''))
  const once = { paused: true }
  const byWords = useLive(
    'search',
    query ? { query, type: 'creative', limit: SHOWN } : undefined,
    once,
  ).answer
  const top = useLive(
    'creative_children',
    query ? undefined : { limit: SHOWN, include_done: false },
    once,
  ).answer

  const listed = query ? byWords?.results : top?.creatives
  const details = useDetails(
    listed && unique([...(id ? [id] : []), ...listed.map((one) => one.id)]),
  )
  const found = details?.filter(suits) ?? []
  const pick = (picked: number): void =>
    void onPick(picked).catch((error: unknown) => setFault(messageOf(error)))
  return (
    <div class="form">
      <input
        type="search"
        aria-label="Find a Creative"
        placeholder="Words or an id"
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && query && found[0] && pick(found[0].id)}
      />
      {fault && (
        <p class="notice fault" role="alert">
          {fault}
        </p>
      )}
      <ul class="choices">
        {found.map((one) => (
          <li key={one.id}>
            <button type="button" onClick={() => pick(one.id)}>
              <span class="clipped">
                <Title text={one.title} />
              </span>
              <span class="id">#{one.id}</span>
            </button>
          </li>
        ))}
      </ul>
      {details && found.length === 0 && (
        <p class="none">
          {query ? 'Nothing that fits here matches. Try other words.' : 'Type to find one.'}
        </p>
      )}
    </div>
  )
}

/** Those of the Creatives that can be read, once all have come. */
function useDetails(ids: readonly number[] | undefined): CreativeDetail[] | undefined {
  const key = ids?.join()
  const [loaded, setLoaded] = useState<{ key?: string; details?: CreativeDetail[] }>({})
  useEffect(() => {
    if (!ids) return undefined
    let isWanted = true
    const calls = ids.map((id) => call('creative_detail', { id }).catch(() => []))
    void Promise.all(calls).then((all) => isWanted && setLoaded({ key, details: all.flat() }))
    return () => void (isWanted = false)
  }, [key])
  return loaded.key === key ? loaded.details : undefined
}
