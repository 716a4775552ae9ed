import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { PageMessage } from '../../../../domain/topics/index.js'
import { Scroller } from './scroller.js'
import type { Messages } from './use-messages.js'

/** A message, or the end of the topic. */
export type Target = number | 'end'

export interface Scrolling {
  readonly scroller: Scroller
  /** The reader is at the end of the topic, and the view moves on with new messages. */
  readonly isFollowing: boolean
  readonly onScroll: () => void
  /** For a target that is loaded, or is being opened. */
  readonly show: (target: Target) => void
  /** Keeps the view where it is while a message grows, also at the end. */
  readonly stay: () => void
}

/** Opens at the target, loads more towards either end, and follows the end of the topic. */
export function useScrolling(
  loaded: Messages,
  opening: Target,
  isNews: (message: PageMessage) => boolean,
): Scrolling {
  const [scroller] = useState(() => new Scroller())
  const [isFollowing, setFollowing] = useState(false)
  const { current: reader } = useRef<{ target?: Target; follows: boolean; shownUpTo: number }>({
    target: opening,
    follows: false,
    shownUpTo: 0,
  })
  const { messages, isOpen, hasNewer } = loaded

  const lookAround = (): void => {
    if (!isOpen) return
    scroller.notePlace()
    reader.follows = scroller.isAtBottom && (reader.follows || !hasNewer)
    setFollowing(reader.follows)

    if (scroller.isNearBottom && hasNewer) loaded.loadNewer()
    else if (scroller.isNearTop) loaded.loadOlder()
  }

  const settle = (): void => {
    if (!isOpen) return
    const { target, follows, shownUpTo } = reader
    if (target === 'end') scroller.showEnd()
    else if (target !== undefined) scroller.showMessage(target)
    // Following never carries a message out of view that the reader has had no chance to see.
    else if (follows)
      scroller.showEnd(messages.find((one) => one.id > shownUpTo && isNews(one))?.id)
    else scroller.restorePlace()

    if (!document.hidden || !follows) reader.shownUpTo = messages.at(-1)?.id ?? 0
    if (target !== 'end' || !hasNewer) reader.target = undefined
    lookAround()
  }

  // The page still has its old shape here, and the reader may have scrolled since the last event.
  if (scroller.hasMovedUp) reader.follows = false
  scroller.notePlace()
  useLayoutEffect(settle)

  // An image loads, a message unfolds, or what is around the list takes more room.
  const onResize = useRef(settle)
  onResize.current = settle
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => onResize.current())
    const { element } = scroller
    if (element) for (const part of [element, ...element.children]) observer.observe(part)
    return () => observer.disconnect()
  }, [])

  const [, redraw] = useState({})
  return {
    scroller,
    isFollowing,
    onScroll() {
      // The event of our own scroll may come after the list has grown, and ends no following.
      if (scroller.hasMoved) lookAround()
    },
    stay() {
      reader.follows = false
    },
    show(target) {
      reader.target = target
      reader.follows = false
      redraw({})
    },
  }
}
