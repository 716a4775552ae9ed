import { Info, MessageSquareDot, Pencil, Trash2 } from 'lucide-preact'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { formatNumber } from '../../../../domain/core/index.js'
import { splitMarkers, type StretchMessage } from '../../../../domain/topics/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { confirmFirst, FormDialog, openDialog } from '../parts/dialog.js'
import { TextField } from '../parts/form.js'
import { ActorName, Avatar, Pill, When } from '../parts/labels.js'
import { Markdown } from '../parts/markdown.js'
import { linkTo } from '../route.js'
import { PrivateMark } from './audience.js'
import type { Rights } from './rights.js'
import { useText } from './whole-text.js'

interface Props {
  readonly message: StretchMessage
  readonly topicId: number
  readonly rights: Rights
  /** The address names it. */
  readonly isSought: boolean
  /** Undefined unless messages are being ticked. */
  readonly isPicked: boolean | undefined
  readonly onToggle: (message: StretchMessage) => void
  readonly onUnfolded: () => void
  /** Undefined if it cannot be unread. */
  readonly onMarkUnread: ((id: number) => Promise<void>) | undefined
}

export function Message(props: Props): VNode {
  const { message, rights, isSought, isPicked } = props
  const { mayPost, mayDeleteOwn, mayDeleteAny } = rights
  return useMemo(
    () => <Drawn {...props} />,
    [message, isSought, isPicked, mayPost, mayDeleteOwn, mayDeleteAny],
  )
}

function Drawn(props: Props): VNode {
  const { message, topicId, rights, isSought, isPicked, onToggle, onUnfolded, onMarkUnread } = props
  const { id, author, created_at } = message
  const { actor } = useViewer()
  const { content, isClipped, unfold } = useText(topicId, message)
  const sought = isSought ? ' sought' : ''

  const showAll = isClipped && (
    <Button onClick={() => unfold().then(onUnfolded)}>
      Show all {formatNumber(message.content_length ?? 0)} characters
    </Button>
  )
  const markUnread = onMarkUnread && (
    <Button
      icon={MessageSquareDot}
      look="quiet"
      label="Mark unread from here"
      onClick={() => onMarkUnread(id)}
    />
  )
  if (author === null) {
    return (
      <div class={`message system${sought}`}>
        <Info size={15} />
        <span class="grow" dir="auto">
          {content} {showAll} <When time={created_at} />
        </span>
        <span class="tools">{markUnread}</span>
      </div>
    )
  }

  const { text, images } = splitMarkers(content)
  const isOwn = message.author_id === actor.id
  const edit = async (): Promise<void> => {
    const whole = splitMarkers(await unfold()).text
    openDialog(
      <FormDialog
        title="Edit the message"
        submit="Save"
        onSubmit={(values) => change('message_edit', { id, content: values.text('content') })}
      >
        <TextField name="content" label="Message" value={whole} rows={8} />
      </FormDialog>,
    )
  }
  const remove = (): void =>
    confirmFirst('Delete the message?', 'It is gone for good, for everyone.', 'Delete', () =>
      change('message_delete', { id }),
    )

  return (
    <article class={`message${sought}`} aria-current={isSought || undefined}>
      {isPicked !== undefined && (
        <input
          type="checkbox"
          aria-label={`Message ${id}, by ${author}`}
          checked={isPicked}
          onChange={() => onToggle(message)}
        />
      )}
      <Avatar name={author} />
      <div class="grow">
        <header>
          <strong>
            <ActorName name={author} />
          </strong>
          {message.agent && <Pill>agent</Pill>}
          <a class="permalink" href={linkTo('topics', topicId, { at: id })}>
            <When time={created_at} />
          </a>
          {message.edited && <span class="edited">edited</span>}
          <span class="tools">
            {markUnread}
            {isOwn && rights.mayPost && (
              <Button icon={Pencil} look="quiet" label="Edit the message" onClick={edit} />
            )}
            {(isOwn ? rights.mayDeleteOwn : rights.mayDeleteAny) && (
              <Button icon={Trash2} look="quiet" label="Delete the message" onClick={remove} />
            )}
          </span>
        </header>
        {message.private && <PrivateMark message={message} />}
        <Markdown text={text} whole />
        {showAll}
        {images.map(({ token, filename }) => (
          <a key={token} class="picture" href={`assets/${token}`} target="_blank" rel="noopener">
            <img src={`assets/${token}`} alt={filename} title={filename} loading="lazy" />
          </a>
        ))}
      </div>
    </article>
  )
}
