import './composer.css'
import { ImagePlus, SendHorizontal, X } from 'lucide-preact'
import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { TopicPayload } from '../../../../domain/topics/index.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { useShared } from '../shared-value.js'
import { clearToast } from '../parts/toasts.js'
import { AudienceSelect, usePrivateReplies } from './audience.js'
import { draftOf } from './drafts.js'
import { useMentions } from './mentions.js'
import { Outbox } from './outbox.js'

interface Props {
  readonly topic: TopicPayload
  readonly onSent: () => void
}

export function Composer({ topic, onSent }: Props): VNode {
  const { recipients = [] } = useLive('topic_recipients', { topic_id: topic.id }).answer ?? {}
  const field = useRef<HTMLTextAreaElement>(null)
  const chooser = useRef<HTMLInputElement>(null)
  const draft = draftOf(useViewer().actor.id, topic.id)
  const { text, audience, images } = useShared(draft.state).message
  const keepText = (): void => draft.edit({ text: field.current?.value ?? '' })
  const mentions = useMentions(field, recipients, keepText)
  usePrivateReplies(draft, topic.id, () => field.current?.focus())

  const attach = (files: FileList | null | undefined): void => {
    if (files?.length) void draft.attach([...files])
  }
  const send = async (): Promise<void> => {
    const input = field.current
    clearToast()
    const sent = draft.send()
    // At once, or a key that comes before the next drawing would bring the text back.
    if (input) input.value = draft.state.value.message.text
    mentions.look()

    // A reader who went elsewhere meanwhile stays there.
    if ((await sent) && input?.isConnected) onSent()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || mentions.takesKey(event) || event.key !== 'Enter' || event.shiftKey)
      return
    // A touch keyboard has no Shift and Enter, so there Enter starts a line.
    if (matchMedia('(pointer: coarse)').matches) return
    event.preventDefault()
    void send()
  }

  const isPrivate = (audience.to ?? audience.replyTo) !== undefined
  const prompt = topic.primary_agent
    ? `Write to ${topic.primary_agent.name}, or @ another`
    : 'Write a message. @ calls an agent'
  return (
    <div class={isPrivate ? 'composer private' : 'composer'}>
      {mentions.list}
      <Outbox draft={draft} />
      <textarea
        ref={field}
        aria-label="Message"
        aria-activedescendant={mentions.activeId}
        rows={2}
        value={text}
        placeholder={isPrivate ? 'Write in private' : prompt}
        onInput={() => {
          keepText()
          mentions.look()
        }}
        onClick={() => mentions.look()}
        onKeyDown={onKeyDown}
        onPaste={({ clipboardData }) => attach(clipboardData?.files)}
      />
      <div class="attached">
        {images.map((image) => (
          <Button
            icon={X}
            label={`Remove ${image.file.name}`}
            onClick={() => draft.edit({ images: images.filter((other) => other !== image) })}
          >
            <span class="clipped">{image.file.name}</span>
          </Button>
        ))}
      </div>
      <div class="actions">
        <input
          ref={chooser}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            attach(currentTarget.files)
            currentTarget.value = ''
          }}
        />
        <Button
          icon={ImagePlus}
          look="quiet"
          label="Attach images"
          onClick={() => chooser.current?.click()}
        />
        <AudienceSelect
          audience={audience}
          recipients={recipients}
          onChosen={(chosen) => draft.edit({ audience: chosen })}
        />
        <Button icon={SendHorizontal} look="primary" onClick={() => void send()}>
          Send
        </Button>
      </div>
    </div>
  )
}
