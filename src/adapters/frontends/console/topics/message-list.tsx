import { ArrowDown, MessageSquare } from 'lucide-preact'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { formatNumber } from '../../../../domain/core/index.js'
import type { PageMessage, TopicPayload } from '../../../../domain/topics/index.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { Empty, Pending } from '../parts/states.js'
import { Message } from './message.js'
import type { Rights } from './rights.js'
import { type Unread, useMarking } from './use-marking.js'
import { useMessages } from './use-messages.js'
import { type Target, useScrolling } from './use-scrolling.js'

interface Props {
  readonly topic: TopicPayload
  readonly unread: Unread
  /** The message that the address names. */
  readonly soughtId: number | undefined
  /** How many messages the viewer has sent from this page. Each leads to the end. */
  readonly sentCount: number
  readonly rights: Rights
  readonly picked: readonly PageMessage[] | undefined
  readonly onPicked: (
    change: (all: readonly PageMessage[] | undefined) => readonly PageMessage[],
  ) => void
}

export function MessageList(props: Props): VNode {
  const { topic, unread, soughtId, sentCount, rights, picked, onPicked } = props
  const { actor } = useViewer()
  const { unread_count, first_unread_id, newest_message_id } = unread
  const isNews = ({ author_id }: PageMessage): boolean =>
    author_id !== actor.id && (topic.system || author_id !== null)
  const startFor = (target: Target): number =>
    Math.min(target === 'end' ? Infinity : target, newest_message_id ?? 1)

  const opening = soughtId ?? first_unread_id ?? 'end'
  const loaded = useMessages(topic.id, startFor(opening))
  const { messages, isOpen, hasOlder, hasNewer, refusal } = loaded
  const { scroller, isFollowing, onScroll, show, stay } = useScrolling(loaded, opening, isNews)
  const { firstNewId, isBehind, marks } = useMarking(unread, messages, scroller, isNews)

  const goTo = (target: Target): void => {
    const isLoaded = target === 'end' ? !hasNewer : messages.some(({ id }) => id === target)
    if (!isLoaded) loaded.openAt(startFor(target))
    show(target)
  }
  // The button that was pressed may go away, and the keys should scroll on from here.
  const jumpTo = (target: Target): void => {
    goTo(target)
    scroller.element?.focus({ preventScroll: true })
  }
  useOnChange(soughtId, () => soughtId && goTo(soughtId))
  useOnChange(sentCount, () => goTo('end'))

  const toggle = (message: PageMessage): void =>
    onPicked((all = []) =>
      all.some(({ id }) => id === message.id)
        ? all.filter(({ id }) => id !== message.id)
        : [...all, message],
    )
  const lineId = messages.find(({ id }) => id >= (firstNewId ?? Infinity))?.id
  const isLineLoaded = lineId !== messages[0]?.id || lineId === firstNewId
  const isSoughtGone =
    isOpen &&
    soughtId !== undefined &&
    (!hasOlder || (messages[0]?.id ?? Infinity) < soughtId) &&
    (!hasNewer || (messages.at(-1)?.id ?? 0) > soughtId) &&
    !messages.some(({ id }) => id === soughtId)
  const hasBar = isOpen && (!isFollowing || isBehind)

  return (
    <div class="messages-frame">
      {isSoughtGone && (
        <p class="notice warning" role="status">
          That message is not here. It may have been deleted or moved.
        </p>
      )}
      <div
        class="messages"
        ref={(element) => void (scroller.element = element)}
        tabIndex={0}
        role="log"
        aria-label="Messages"
        aria-live={isFollowing ? 'polite' : 'off'}
        onScroll={onScroll}
      >
        <div>
          {!isOpen && <Pending refusal={refusal} />}
          {isOpen && messages.length === 0 && !hasOlder && !hasNewer && (
            <Empty icon={MessageSquare} title="No messages yet">
              {rights.mayPost && (
                <p>
                  Write the first. With @ and an agent's name, it becomes that agent's next turn.
                </p>
              )}
            </Empty>
          )}
          {isOpen && hasOlder && <p class="edge">Loading older messages…</p>}
          {messages.map((message) => (
            <div key={message.id} data-message={message.id}>
              {message.id === lineId && isLineLoaded && <p class="new-line">New</p>}
              <Message
                message={message}
                topicId={topic.id}
                rights={rights}
                isSought={message.id === soughtId}
                isPicked={picked?.some(({ id }) => id === message.id)}
                onToggle={toggle}
                onUnfolded={stay}
                onMarkUnread={isNews(message) ? marks?.unreadFrom : undefined}
              />
            </div>
          ))}
          {isOpen && hasNewer && <p class="edge">Loading newer messages…</p>}
          {!hasBar && <div class="reading-bar" />}
        </div>
      </div>
      {hasBar && (
        <div class="reading-bar">
          {marks && first_unread_id !== null && (
            <>
              <Button look="quiet" onClick={() => jumpTo(first_unread_id)}>
                {formatNumber(unread_count)} unread
              </Button>
              <Button look="quiet" onClick={marks.allRead}>
                Mark all read
              </Button>
            </>
          )}
          {!isFollowing && (
            <Button icon={ArrowDown} look="quiet" onClick={() => jumpTo('end')}>
              Newest
            </Button>
          )}
        </div>
      )}
    </div>
  )
}

function useOnChange(value: unknown, act: () => unknown): void {
  const last = useRef(value)
  useLayoutEffect(() => {
    if (value !== last.current) act()
    last.current = value
  }, [value])
}
