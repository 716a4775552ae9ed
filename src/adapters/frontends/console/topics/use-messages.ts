import { useLayoutEffect, useMemo, useState } from 'preact/hooks'
import type { StretchMessage } from '../../../../domain/topics/index.js'
import type { PleachError } from '../../../../ports/index.js'
import { type Answer, asAnswer } from '../api/calls.js'
import { queryOf } from '../api/live.js'

/** With more than this, what is loaded at one end is let go at the other. */
const MOST_LOADED = 200

type Stretch = Answer<'topic_stretch'>

export interface Messages {
  /** An unbroken part of the topic, oldest first. */
  readonly messages: readonly StretchMessage[]
  /** Whether the first message that was asked for has come, with what is around it. */
  readonly isOpen: boolean
  readonly hasOlder: boolean
  readonly hasNewer: boolean
  readonly refusal?: PleachError
  readonly loadOlder: () => void
  readonly loadNewer: () => void
  /** Starts again from another message. */
  readonly openAt: (id: number) => void
}

/** A topic around one message. All that is loaded is live, so every edit and delete shows. */
export function useMessages(topicId: number, firstId: number): Messages {
  const [starts, setStarts] = useState<readonly number[]>([firstId])
  const outcomes = useStretches(topicId, starts)
  const stretches = outcomes.map(({ stretch }) => stretch)

  // After a delete a stretch reaches into the next one, which has those messages too.
  const parts = stretches.map(
    (stretch, at) => stretch?.messages.filter(({ id }) => id < (starts[at + 1] ?? Infinity)) ?? [],
  )
  const messages = parts.flat()
  const isLoading = stretches.includes(undefined)
  const earlierId = stretches[0]?.earlier_id
  const laterId = stretches.at(-1)?.later_id
  const surplus = messages.length >= MOST_LOADED ? 1 : 0

  const loadOlder = (): void => {
    if (!isLoading && earlierId) setStarts([earlierId, ...starts.slice(0, starts.length - surplus)])
  }
  const loadNewer = (): void => {
    if (!isLoading && laterId) setStarts([...starts.slice(surplus), laterId])
  }

  const [isOpen, setOpen] = useState(false)
  useLayoutEffect(() => {
    if (isOpen || isLoading) return
    if (earlierId && starts.length === 1) loadOlder()
    else setOpen(true)
  })

  return {
    messages: isOpen ? messages : [],
    isOpen,
    hasOlder: earlierId !== null,
    hasNewer: laterId !== null,
    refusal: outcomes.find(({ refusal }) => refusal)?.refusal,
    loadOlder,
    loadNewer,
    openAt(id) {
      setOpen(false)
      setStarts([id])
    },
  }
}

/** As `useLive`, for a number of calls that changes. */
function useStretches(
  topic_id: number,
  starts: readonly number[],
): { stretch?: Stretch; refusal?: PleachError }[] {
  const queries = useMemo(
    () =>
      starts.map((from_id) => {
        const query = queryOf('topic_stretch', { topic_id, from_id })
        query.forgetIfStale()
        return query
      }),
    [topic_id, starts],
  )
  const [, redraw] = useState({})

  useLayoutEffect(() => {
    const stops = queries.flatMap((query) => {
      if (query.seen === '') void query.load()
      return [query.watch(), query.outcome.listen(() => redraw({}))]
    })
    return () => stops.forEach((stop) => stop())
  }, [queries])

  return queries.map(({ outcome: { value } }) => ({
    stretch: value.answer === undefined ? undefined : asAnswer<'topic_stretch'>(value.answer),
    refusal: value.refusal,
  }))
}
