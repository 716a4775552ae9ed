import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import type { NextStep } from '../../../../ports/index.js'
import type { Answer, Args, Name } from '../api/calls.js'
import { useLive } from '../api/use-live.js'
import { Button } from './button.js'
import { useOnScreen } from './on-screen.js'
import { Pending } from './states.js'

interface Props<N extends Name> {
  readonly command: N
  readonly args: Args<N>
  /** The next page waits for a click, and not for the scroll. */
  readonly byHand?: boolean
  readonly isLater?: boolean
  readonly children: (answer: Answer<N>, isFirst: boolean) => ComponentChildren
}

/** A list, a page at a time. Only the pages on the screen are kept up to date. */
export function Paged<N extends Name>(props: Props<N>): VNode {
  const { command, args, byHand, isLater = false, children } = props
  const [element, isShown] = useOnScreen<HTMLDivElement>(true)
  const { answer, refusal } = useLive(command, args, { paused: !isShown, keep: isLater })
  const [wantsMore, setWantsMore] = useState(false)
  const content = useMemo(
    () => answer !== undefined && children(answer, !isLater),
    [answer, children],
  )
  const next = answer ? nextArguments(command, answer) : undefined

  return (
    <>
      <div class="page" ref={element}>
        {answer === undefined ? <Pending refusal={refusal} /> : content}
      </div>
      {next && wantsMore && <Paged {...props} args={{ ...args, ...next }} isLater />}
      {next && !wantsMore && <More byHand={byHand} onWanted={() => setWantsMore(true)} />}
    </>
  )
}

export function More({
  byHand,
  text = 'Show more',
  onWanted,
}: {
  byHand?: boolean
  text?: string
  onWanted: () => unknown
}): VNode {
  const [element, isShown] = useOnScreen<HTMLDivElement>(false)
  useEffect(() => {
    if (isShown && !byHand) onWanted()
  }, [isShown])
  return (
    <div class="more">
      <div class="approach" ref={element} />
      <Button look="quiet" onClick={onWanted}>
        {text}
      </Button>
    </div>
  )
}

/** A list says how to go on with a cursor, or with a step that calls its own command again. */
function nextArguments(command: Name, answer: object | string): object | undefined {
  const { next_cursor, next }: { next_cursor?: string; next?: readonly NextStep[] } =
    typeof answer === 'string' ? {} : answer
  return next_cursor
    ? { cursor: next_cursor }
    : next?.find(({ tool }) => tool === command)?.arguments
}
