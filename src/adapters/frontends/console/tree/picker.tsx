import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useLive } from '../api/use-live.js'
import { Title } from '../parts/markdown.js'
import { messageOf } from '../parts/toasts.js'
import { idIn } from '../route.js'

const SHOWN = 8

interface Props {
  readonly except: readonly number[]
  readonly onPick: (id: number) => Promise<unknown>
}

/** Finds a Creative by its words or its id. */
export function Picker({ except, onPick }: Props): VNode {
  const [typed, setTyped] = useState('')
  const [fault, setFault] = useState('')
  const query = typed.trim()
  const id = idIn(query.replace(/^#/, ''))
  const once = { paused: true }
  const byId = useLive('creative_detail', id ? { id } : undefined, once).answer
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

  const hits = byWords?.results
    .filter((hit) => hit.type === 'creative')
    .filter((hit) => hit.id !== byId?.id)
  const found = [...(byId ? [byId] : []), ...(hits ?? top?.creatives ?? [])].filter(
    (one) => !except.includes(one.id),
  )
  const pick = (picked: number): void =>
    void onPick(picked).catch((error: unknown) => setFault(messageOf(error)))
  return (
    <div class="form">
      <input
        type="search"
        aria-label="Find a Creative"
        placeholder="Words or an id"
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && hits && found[0] && pick(found[0].id)}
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
      {hits && found.length === 0 && <p class="none">Nothing matches. Try fewer words.</p>}
    </div>
  )
}
