import { ImagePlus, SendHorizontal, X } from 'lucide-preact'
import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { checkLimit, LIMITS, quoted, toBase64 } from '../../../../domain/core/index.js'
import type { TopicPayload } from '../../../../domain/topics/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { OptionList } from '../parts/form.js'
import { messageOf } from '../parts/toasts.js'
import { go, linkTo } from '../route.js'
import { Draft } from './drafts.js'
import { useMentions } from './mentions.js'

export function Composer({ topic }: { topic: TopicPayload }): VNode {
  const { team, actor } = useViewer()
  const field = useRef<HTMLTextAreaElement>(null)
  const chooser = useRef<HTMLInputElement>(null)
  const [draft] = useState(() => new Draft(actor.id, topic.id))
  const [files, setFiles] = useState<readonly File[]>([])
  const [to, setTo] = useState(draft.to)
  const [isSending, setSending] = useState(false)
  const [fault, setFault] = useState('')
  const keepDraft = (recipient = to): void => draft.keep(field.current?.value ?? '', recipient)
  const mentions = useMentions(field, keepDraft)

  const attach = (more: FileList | null | undefined): void => setFiles([...files, ...(more ?? [])])
  const send = async (): Promise<void> => {
    const input = field.current
    if (!input || isSending || (input.value.trim() === '' && files.length === 0)) return
    const content = input.value
    setSending(true)
    setFault('')
    try {
      await change('message_post', {
        topic_id: topic.id,
        content,
        images: await Promise.all(files.map(uploadOf)),
        to: to ? [to] : undefined,
      })
    } catch (error) {
      return setFault(messageOf(error))
    } finally {
      setSending(false)
    }
    // What was typed or attached meanwhile stays, and so does a reader who went elsewhere.
    if (input.value.startsWith(content)) input.value = input.value.slice(content.length)
    draft.keep(input.value, to)
    setFiles((now) => now.filter((file) => !files.includes(file)))
    if (!input.isConnected) return
    go(linkTo('topics', topic.id))
    document.querySelector('.messages')?.scrollTo({ top: 0 })
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || mentions.takesKey(event) || event.key !== 'Enter' || event.shiftKey)
      return
    // A touch keyboard has no Shift and Enter, so there Enter starts a line.
    if (matchMedia('(pointer: coarse)').matches) return
    event.preventDefault()
    void send()
  }

  const others = team
    .filter(({ id }) => id !== actor.id)
    .map(({ id, name }) => [String(id), `Only ${name}`] as const)
  return (
    <div class={to ? 'composer private' : 'composer'}>
      {mentions.list}
      {fault && (
        <p class="notice fault" role="alert">
          {fault}
        </p>
      )}
      <textarea
        ref={field}
        aria-label="Message"
        aria-activedescendant={mentions.activeId}
        rows={2}
        defaultValue={draft.text}
        placeholder={
          topic.primary_agent
            ? `Write to ${topic.primary_agent.name}, or @ another`
            : 'Write a message. @ hands it to an agent'
        }
        onInput={() => {
          keepDraft()
          mentions.look()
        }}
        onClick={() => mentions.look()}
        onKeyDown={onKeyDown}
        onPaste={({ clipboardData }) => attach(clipboardData?.files)}
      />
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
        {files.map((file) => (
          <Button
            icon={X}
            label={`Remove ${file.name}`}
            onClick={() => setFiles(files.filter((other) => other !== file))}
          >
            <span class="clipped">{file.name}</span>
          </Button>
        ))}
        <span class="grow" />
        <select
          aria-label="Who sees it"
          value={to}
          onChange={({ currentTarget }) => {
            keepDraft(currentTarget.value)
            setTo(currentTarget.value)
          }}
        >
          <OptionList options={[['', 'Everyone here'], ...others]} />
        </select>
        <Button icon={SendHorizontal} look="primary" onClick={send}>
          Send
        </Button>
      </div>
    </div>
  )
}

async function uploadOf(file: File): Promise<{ filename: string; data: string }> {
  checkLimit(LIMITS.imageBytes, `The image ${quoted(file.name)}`, file.size)
  return { filename: file.name, data: toBase64(new Uint8Array(await file.arrayBuffer())) }
}
