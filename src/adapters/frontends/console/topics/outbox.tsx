import { Pencil, Trash2, X } from 'lucide-preact'
import type { VNode } from 'preact'
import { counted, shorten } from '../../../../domain/core/index.js'
import { Button } from '../parts/button.js'
import { useShared } from '../shared-value.js'
import type { Draft } from './drafts.js'
import { isEmpty, type Outgoing } from './outgoing.js'

const EXCERPT_LENGTH = 200

/** What became of the messages that were sent: those on their way, a failure, the server's warnings. */
export function Outbox({ draft }: { draft: Draft }): VNode {
  const { message, outbox, isSending, fault, warnings } = useShared(draft.state)
  const isStopped = !isSending && outbox.length > 0
  return (
    <div class="outbox">
      {(fault !== '' || warnings.length > 0) && (
        <div class={fault ? 'notice fault' : 'notice warning'} role="alert">
          <span>{[...warnings, fault].join(' ')}</span>
          <Button
            icon={X}
            look="quiet"
            label="Dismiss the notice"
            onClick={() => draft.dismissNotices()}
          />
        </div>
      )}
      {outbox.map((one) => (
        <div class="unsent">
          <strong>{isSending ? 'Sending' : 'Not sent'}</strong>
          <bdi class="clipped grow">{excerptOf(one)}</bdi>
          {isStopped && (
            <>
              <Button
                icon={Pencil}
                look="quiet"
                label="Edit it"
                disabled={!isEmpty(message)}
                onClick={() => draft.takeBack(one)}
              />
              <Button
                icon={Trash2}
                look="quiet"
                label="Discard it"
                onClick={() => draft.discard(one)}
              />
            </>
          )}
        </div>
      ))}
      {isStopped && <Button onClick={() => draft.sendOutbox()}>Send again</Button>}
    </div>
  )
}

function excerptOf({ text, images }: Outgoing): string {
  const excerpt = shorten(text, EXCERPT_LENGTH)
  return images.length > 0 ? `${counted(images.length, 'image')} ${excerpt}` : excerpt
}
