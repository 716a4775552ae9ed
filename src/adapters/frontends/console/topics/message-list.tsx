import { ArrowDown, MessageSquare } from 'lucide-preact'
import { Fragment, type VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { PageMessage, TopicPayload } from '../../../../domain/topics/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { useOnScreen } from '../parts/on-screen.js'
import { More } from '../parts/paged.js'
import { Empty, Pending } from '../parts/states.js'
import { attempt } from '../parts/toasts.js'
import { go, linkTo } from '../route.js'
import { Shared, useShared } from '../shared-value.js'
import { useBlocks } from './blocks.js'
import { Message } from './message.js'
import { useMessages } from './use-messages.js'

const isTabHidden = new Shared(document.hidden)
document.addEventListener('visibilitychange', () => isTabHidden.set(document.hidden))

interface Props {
  readonly topic: TopicPayload
  /** The message at which it ends, in place of the newest. */
  readonly from: number | undefined
  readonly isAdmin: boolean
  readonly picked: readonly PageMessage[] | undefined
  readonly onPicked: (
    change: (all: readonly PageMessage[] | undefined) => readonly PageMessage[],
  ) => void
}

export function MessageList({ topic, from, isAdmin, picked, onPicked }: Props): VNode {
  const { actor, scope } = useViewer()
  const [end, isAtEnd] = useOnScreen<HTMLDivElement>(true)
  const { stretch, refusal, loadOlder, reload } = useMessages(topic.id, from, isAtEnd)
  const { messages = [], hasOlder = false } = stretch ?? {}
  const blocks = useBlocks(messages)
  const unread = topic.unread_count ?? 0
  const newestId = messages.at(-1)?.id

  const isNews = (one: PageMessage) =>
    one.author_id !== actor.id && (topic.system || one.author_id !== null)
  const firstNewId = useFirstNew(messages.filter(isNews), from ? 0 : unread)
  const isReading = !useShared(isTabHidden) && isAtEnd && from === undefined
  useEffect(() => {
    if (isReading && unread > 0 && newestId && scope === 'full')
      change('topic_mark_read', { topic_id: topic.id, message_id: newestId }).catch(() => undefined)
  }, [isReading, unread, newestId])

  const toggle = (message: PageMessage): void =>
    onPicked((all = []) =>
      all.some(({ id }) => id === message.id)
        ? all.filter(({ id }) => id !== message.id)
        : [...all, message],
    )
  const toNewest = (): void =>
    from ? go(linkTo('topics', topic.id)) : end.current?.scrollIntoView()
  const drawn = (message: PageMessage): VNode => (
    <Fragment key={message.id}>
      {message.id === firstNewId && <p class="new-line">New</p>}
      <Message
        message={message}
        isSought={message.id === from}
        isAdmin={isAdmin}
        isPicked={picked?.some(({ id }) => id === message.id)}
        onToggle={toggle}
        reload={reload}
      />
    </Fragment>
  )
  return (
    <div class="messages-frame">
      <div
        class="messages"
        tabIndex={0}
        role="log"
        aria-label="Messages"
        aria-live={isAtEnd ? 'polite' : 'off'}
      >
        <div>
          {!stretch && <Pending refusal={refusal} />}
          {stretch && messages.length === 0 && (
            <Empty icon={MessageSquare} title="No messages yet">
              <p>Write the first. With @ and an agent's name, it becomes that agent's next turn.</p>
            </Empty>
          )}
          {hasOlder && (
            <More
              key={messages[0]?.id}
              text="Show older messages"
              onWanted={() => attempt(loadOlder)}
            />
          )}
          {blocks.map(([key, block]) => (
            <div key={key} class="block">
              {block.map(drawn)}
            </div>
          ))}
          <div class="end" ref={end} />
        </div>
      </div>
      {(from || !isAtEnd) && (
        <Button icon={ArrowDown} onClick={toNewest}>
          {unread > 0 ? `${unread} unread` : 'Newest'}
        </Button>
      )}
    </div>
  )
}

/** Where the unread messages began when the topic was opened. The line stays there while they are read. */
function useFirstNew(news: readonly PageMessage[], unread: number): number | undefined {
  const [count] = useState(unread)
  const lastId = useRef<number | undefined>(undefined)
  lastId.current ??= news.at(-1)?.id
  return count > 0 ? news.filter(({ id }) => id <= (lastId.current ?? 0)).at(-count)?.id : undefined
}
