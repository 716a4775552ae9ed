import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { type AttemptRecord, droppedText } from '../../../../domain/attempts/index.js'
import { codePointStart, RANGES } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { call } from '../api/calls.js'
import { Button } from '../parts/button.js'
import { isHidden } from '../parts/hidden.js'
import { messageOf } from '../parts/toasts.js'
import { useShared } from '../shared-value.js'

/** The characters that are shown at once. */
const PAGE = 20_000
/** So that a program that prints without pause does not keep the page and the server busy. */
const PAUSE_MS = 250
const RETRY_MS = 2000

interface Part {
  readonly text: string
  /** Where it ends in the log. */
  readonly end: number
  readonly dropped?: number
}

type Which = { readonly id: number; readonly attempt: number }

/** The end of the log as it grows, or one earlier page of it. */
export function Log({ record }: { record: AttemptRecord }): VNode {
  const which = { id: record.creative_id, attempt: record.id }
  const { tail, fault } = useTail(which)
  const [earlier, setEarlier] = useState<Part>()
  const shown = earlier ?? tail
  const start = shown ? shown.end - shown.text.length : 0

  const element = useRef<HTMLPreElement>(null)
  const isAtEnd = useRef(true)
  useLayoutEffect(() => {
    if (isAtEnd.current) element.current?.scrollTo(0, element.current.scrollHeight)
  }, [shown])
  const noteScroll = ({ scrollTop, clientHeight, scrollHeight }: HTMLElement): void => {
    isAtEnd.current = scrollTop + clientHeight > scrollHeight - 20
  }
  const turnTo = (part: Part | undefined): void => {
    isAtEnd.current = true
    setEarlier(part)
  }

  return (
    <div class="log">
      {fault && <p class="notice fault">{fault}</p>}
      {shown?.dropped && <small>{droppedText(shown.dropped)}</small>}
      <pre
        ref={element}
        class="tall"
        role="group"
        aria-label="The log"
        tabIndex={0}
        onScroll={({ currentTarget }) => noteScroll(currentTarget)}
      >
        {shown ? revealInvisible(shown.text) || 'Nothing has been printed.' : 'Loading…'}
      </pre>
      <div class="actions">
        {start > 0 && !shown?.dropped && (
          <Button look="quiet" onClick={async () => turnTo(await partBefore(which, start))}>
            Earlier
          </Button>
        )}
        {earlier && (
          <Button look="quiet" onClick={() => turnTo(undefined)}>
            Newest
          </Button>
        )}
      </div>
    </div>
  )
}

async function partBefore(which: Which, end: number): Promise<Part> {
  const offset = Math.max(0, end - PAGE)
  // Room for a page of which every character has to be escaped.
  const page = await call('attempt_log', { ...which, offset, max_chars: 3 * PAGE })
  const start = page.next_offset - page.text.length
  return { text: page.text.slice(0, Math.max(0, end - start)), end, dropped: page.dropped }
}

/** A write to a log refreshes no live answer, so this waits for it by itself. */
function useTail(which: Which): { tail?: Part; fault?: string } {
  const [state, setState] = useState<{ tail?: Part; fault?: string }>({})
  const isPaused = useShared(isHidden)
  useEffect(() => {
    if (isPaused) return undefined
    const ending = new AbortController()
    const { signal } = ending

    const follow = async (tail?: Part): Promise<void> => {
      const wait = tail ? RANGES.waitSeconds.most : 0
      const args = { ...which, offset: tail?.end, tail: PAGE, max_chars: 3 * PAGE, wait }
      try {
        const page = await call('attempt_log', args, { signal })
        const follows = page.next_offset - page.text.length === tail?.end
        const next = { text: endOf((follows ? tail.text : '') + page.text), end: page.next_offset }
        setState({ tail: next })
        if (!page.ended) later(PAUSE_MS, next)
      } catch (error) {
        if (signal.aborted) return
        setState({ tail, fault: messageOf(error) })
        later(RETRY_MS, tail)
      }
    }
    const later = (ms: number, tail?: Part): void =>
      void setTimeout(() => signal.aborted || void follow(tail), ms)

    void follow()
    return () => ending.abort()
  }, [which.attempt, isPaused])
  return state
}

function endOf(text: string): string {
  return text.slice(codePointStart(text, Math.max(0, text.length - PAGE)))
}
