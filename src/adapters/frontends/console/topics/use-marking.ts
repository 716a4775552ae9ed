import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { PageMessage } from '../../../../domain/topics/index.js'
import { type Answer, call } from '../api/calls.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import type { Scroller } from './scroller.js'

/** What flies past between two looks was not read. */
const LOOK_MS = 100
const RETRY_MS = 2000

export type Unread = Answer<'topic_unread'>

export interface Marking {
  /** The message above which the line "New" stands. It stays there while they are read. */
  readonly firstNewId: number | null
  /** Reading on will not mark the unread messages: they were skipped, or marked unread. */
  readonly isBehind: boolean
  /** Undefined for a viewer who may change nothing. */
  readonly marks?: {
    readonly allRead: () => Promise<void>
    readonly unreadFrom: (id: number) => Promise<void>
  }
}

interface State {
  /** The messages whose top edge, and whose bottom edge, has been in view. */
  readonly tops: Set<number>
  readonly bottoms: Set<number>
  /** After "mark unread", until the topic is opened again. */
  isHeld: boolean
  cursor: number
  sentUpTo: number
  sending?: Promise<unknown>
}

/** Marks messages read once they, and all unread ones before them, have been on the screen. */
export function useMarking(
  unread: Unread,
  messages: readonly PageMessage[],
  scroller: Scroller,
  isNews: (message: PageMessage) => boolean,
): Marking {
  const { topic_id, first_unread_id: firstId, read_up_to, newest_message_id } = unread
  const mayMark = useViewer().scope === 'full'
  const [firstNewId, setFirstNewId] = useState(firstId)
  const [isBehind, setBehind] = useState(false)
  const { current: state } = useRef<State>({
    tops: new Set(),
    bottoms: new Set(),
    isHeld: false,
    cursor: read_up_to,
    sentUpTo: 0,
  })

  // A cursor that went back was marked unread, perhaps in another tab or in the terminal.
  const wentBack = read_up_to < state.cursor
  state.cursor = read_up_to
  state.isHeld ||= wentBack
  if ((wentBack || document.hidden) && firstId !== null && firstId !== firstNewId)
    setFirstNewId(firstId)

  const isSeen = (id: number): boolean => state.tops.has(id) && state.bottoms.has(id)
  const look = (): void => {
    if (document.hidden || !mayMark) return
    const rows = scroller.inView()
    for (const { id, showsTop, showsBottom } of rows) {
      if (showsTop) state.tops.add(id)
      if (showsBottom) state.bottoms.add(id)
    }
    if (firstId === null) return setBehind(false)

    const waiting = messages.some(({ id }) => id === firstId)
      ? messages.filter((message) => message.id >= firstId && isNews(message))
      : []
    const unseenAt = waiting.findIndex(({ id }) => !isSeen(id))
    const nextId = waiting.length > 0 ? (waiting[unseenAt]?.id ?? Infinity) : firstId
    setBehind(state.isHeld || nextId <= (rows[0]?.id ?? 0))

    const upTo = (unseenAt === -1 ? waiting.at(-1) : waiting[unseenAt - 1])?.id ?? 0
    if (state.isHeld || state.sending || upTo <= state.sentUpTo) return
    // Not `change`: this is no action of the reader's, and a failure is only tried again.
    state.sending = call('topic_mark_read', { topic_id, from_id: firstId, message_id: upTo })
      .then(
        () => (state.sentUpTo = upTo),
        () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
      )
      .finally(() => (state.sending = undefined))
  }

  // Messages that come in quick succession may each move the view on between two looks.
  useLayoutEffect(look, [messages.at(-1)?.id])

  const latestLook = useRef(look)
  latestLook.current = look
  useEffect(() => {
    const timer = setInterval(() => latestLook.current(), LOOK_MS)
    return () => clearInterval(timer)
  }, [])

  const marks = {
    async allRead() {
      await state.sending
      await change('topic_mark_read', { topic_id, message_id: newest_message_id ?? undefined })
      state.isHeld = false
    },
    async unreadFrom(id: number) {
      state.isHeld = true
      await state.sending
      await change('topic_mark_unread', { topic_id, message_id: id })
    },
  }
  return { firstNewId, isBehind, marks: mayMark ? marks : undefined }
}
