import { Check, Undo2 } from 'lucide-preact'
import type { VNode } from 'preact'
import type { AttemptRecord } from '../../../../domain/attempts/index.js'
import { counted, quoted } from '../../../../domain/core/index.js'
import { change } from '../api/live.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { tell } from '../parts/toasts.js'
import { go, linkTo, route } from '../route.js'
import { useShared } from '../shared-value.js'
import type { Draft } from './draft.js'

interface Props {
  readonly record: AttemptRecord
  /** The one on the screen. The server refuses a verdict on any but the newest. */
  readonly commit: string
  readonly draft: Draft
  readonly disabled: boolean
}

export function Verdict({ record, commit, draft, disabled }: Props): VNode {
  useShared(draft.entries)
  const { creative_id: id, title, agent, round, rounds } = record
  const { comments, lineComments } = draft
  const hasRemarks = comments.trim() !== '' || lineComments.length > 0

  const send = async (verdict: 'approve' | 'send_back'): Promise<void> => {
    const here = route.value
    const remarks = { comments: comments.trim() || undefined, line_comments: lineComments }
    const { attempt, warnings = [] } = await change('attempt_review', {
      id,
      commit,
      verdict,
      ...remarks,
    })
    draft.forget()
    const sentBack = attempt.stage === 'failed' ? 'It had no round left.' : `${agent} has it again.`
    const done =
      verdict === 'approve'
        ? `Approved ${quoted(title)}.`
        : `Sent back ${quoted(title)}. ${sentBack}`
    tell([done, ...warnings].join(' '))
    if (route.value === here) go(linkTo('overview'))
  }
  const approve = (): Promise<void> | void =>
    hasRemarks
      ? confirmFirst(
          'Approve with comments?',
          `Your comments are kept with the review, but the work lands as it is, and ${agent} does not act on them.`,
          'Approve',
          () => send('approve'),
        )
      : send('approve')
  const sendBack = (): Promise<void> => {
    if (hasRemarks) return send('send_back')
    throw new Error('Say what has to change first: here, or on a line of the diff.')
  }

  return (
    <footer class="verdict" aria-label="Your review" role="group">
      <textarea
        aria-label="Your comment"
        placeholder="What has to change?"
        rows={1}
        value={comments}
        onInput={({ currentTarget }) => (draft.comments = currentTarget.value)}
      />
      <div class="actions">
        <small class="grow">
          {lineComments.length > 0 && `${counted(lineComments.length, 'comment')} on the diff. `}
          {round >= rounds && 'This is its last round: sent back, it fails.'}
        </small>
        <Button icon={Undo2} disabled={disabled} onClick={sendBack}>
          Send back
        </Button>
        <Button icon={Check} look="primary" disabled={disabled} onClick={approve}>
          Approve
        </Button>
      </div>
    </footer>
  )
}
