import { Info, Pencil, Trash2 } from 'lucide-preact'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { formatNumber } from '../../../../domain/core/index.js'
import { type PageMessage, splitMarkers } from '../../../../domain/topics/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { confirmFirst, FormDialog, openDialog } from '../parts/dialog.js'
import { TextField } from '../parts/form.js'
import { Avatar, Pill, When } from '../parts/labels.js'
import { Markdown } from '../parts/markdown.js'
import { PrivateMark } from './audience.js'
import { isPartial } from './use-messages.js'

interface Props {
  readonly message: PageMessage
  /** A search led to it. */
  readonly isSought: boolean
  readonly isAdmin: boolean
  /** Undefined unless messages are being ticked. */
  readonly isPicked: boolean | undefined
  readonly onToggle: (message: PageMessage) => void
  readonly reload: (id: number) => Promise<void>
}

export function Message(props: Props): VNode {
  const { message, isAdmin, isPicked } = props
  return useMemo(() => <Drawn {...props} />, [message, isAdmin, isPicked])
}

function Drawn({ message, isSought, isAdmin, isPicked, onToggle, reload }: Props): VNode {
  const { id, author, content, created_at } = message
  const { actor, scope } = useViewer()
  if (author === null) {
    return (
      <div class="message system">
        <Info size={15} />
        <span dir="auto">
          {content} <When time={created_at} />
        </span>
      </div>
    )
  }

  const { text, images } = splitMarkers(content)
  const isOwn = message.author_id === actor.id && scope === 'full'
  const edit = (): void =>
    openDialog(
      <FormDialog
        title="Edit the message"
        submit="Save"
        onSubmit={(values) =>
          change('message_edit', { id, content: values.text('content') }).then(() => reload(id))
        }
      >
        <TextField name="content" label="Message" value={text} rows={8} />
      </FormDialog>,
    )
  const remove = (): void =>
    confirmFirst('Delete the message?', 'It is gone for good, for everyone.', 'Delete', () =>
      change('message_delete', { id }).then(() => reload(id)),
    )

  return (
    <article class={isSought ? 'message sought' : 'message'}>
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
            <bdi>{author}</bdi>
          </strong>
          {message.agent && <Pill>agent</Pill>}
          <When time={created_at} />
          <span class="tools">
            {isOwn && !isPartial(message) && (
              <Button icon={Pencil} look="quiet" label="Edit the message" onClick={edit} />
            )}
            {(isOwn || isAdmin) && (
              <Button icon={Trash2} look="quiet" label="Delete the message" onClick={remove} />
            )}
          </span>
        </header>
        {message.private && <PrivateMark message={message} />}
        <Markdown text={text} />
        {isPartial(message) && (
          <Button onClick={() => reload(id)}>
            Load all {formatNumber(message.content_length ?? 0)} characters
          </Button>
        )}
        {images.map(({ token, filename }) => (
          <a key={token} class="picture" href={`assets/${token}`} target="_blank" rel="noopener">
            <img src={`assets/${token}`} alt={filename} title={filename} loading="lazy" />
          </a>
        ))}
      </div>
    </article>
  )
}
