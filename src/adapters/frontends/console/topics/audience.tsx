import { Lock, Reply } from 'lucide-preact'
import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { type PageMessage, privateTo } from '../../../../domain/topics/index.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { Pill } from '../parts/labels.js'
import { Shared, useShared } from '../shared-value.js'
import type { Draft } from './drafts.js'
import { type Audience, EVERYONE, isEmpty } from './outgoing.js'

/** Enough for a message's author and recipients. Its text is not needed. */
const GLIMPSE_CHARS = 2000

/** Set while a composer is on the screen. */
const startReply = new Shared<((message: PageMessage) => void) | undefined>(undefined)

/**
 * When the newest message is a private one from someone else, an empty draft becomes a reply to
 * its parties. Only the writer makes a draft public again.
 */
export function usePrivateReplies(draft: Draft, topicId: number, focus: () => void): void {
  const { actor } = useViewer()
  const replyTo = (message: PageMessage): void =>
    draft.edit({ audience: partiesOf(message, actor.name) })

  const args = { topic_ids: topicId, limit: 1, max_chars: GLIMPSE_CHARS, format: 'json' } as const
  const [topic] = useLive('topic_messages', args).answer?.topics ?? []
  const [newest] = topic && 'messages' in topic ? topic.messages : []
  useLayoutEffect(() => {
    if (!newest?.private || newest.author === null || newest.author_id === actor.id) return
    if (newest.id > draft.offeredReplyTo && isEmpty(draft.state.value.message)) replyTo(newest)
    draft.offeredReplyTo = Math.max(draft.offeredReplyTo, newest.id)
  }, [draft, newest?.id])

  useLayoutEffect(() => {
    startReply.set((message) => {
      replyTo(message)
      focus()
    })
    return () => startReply.set(undefined)
  }, [draft])
}

export function AudienceSelect({
  audience,
  recipients,
  onChosen,
}: {
  audience: Audience
  recipients: readonly { id: number; name: string }[]
  onChosen: (audience: Audience) => void
}): VNode {
  const offered: Audience[] = [
    EVERYONE,
    ...recipients.map(({ id, name }) => ({ label: `Only ${name}`, to: id })),
  ]
  const isOffered = offered.some((one) => keyOf(one) === keyOf(audience))
  const options = isOffered ? offered : [...offered, audience]
  return (
    <select
      aria-label="Who sees it"
      title={audience.label}
      value={keyOf(audience)}
      onChange={({ currentTarget }) =>
        onChosen(options.find((one) => keyOf(one) === currentTarget.value) ?? audience)
      }
    >
      {options.map((one) => (
        <option key={keyOf(one)} value={keyOf(one)}>
          {one.label}
        </option>
      ))}
    </select>
  )
}

/** Above a private message: whom it is for, and the way to answer just them. */
export function PrivateMark({ message }: { message: PageMessage }): VNode {
  const reply = useShared(startReply)
  return (
    <div class="private-mark">
      <Pill tone="amber">
        <Lock size={11} /> <bdi>{privateTo(message)}</bdi>
      </Pill>
      {reply && (
        <Button icon={Reply} look="quiet" label="Reply in private" onClick={() => reply(message)} />
      )}
    </div>
  )
}

function partiesOf({ id, author, to = [], to_more }: PageMessage, ownName: string): Audience {
  const names = [author, ...to].filter((name) => name !== ownName).join(', ')
  return { label: `Only ${names || 'you'}${to_more ? ' and others' : ''}`, replyTo: id }
}

function keyOf({ to, replyTo }: Audience): string {
  return replyTo === undefined ? String(to ?? '') : 'reply'
}
