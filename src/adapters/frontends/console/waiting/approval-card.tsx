import { Check } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { counted, toJson } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import type { Answer } from '../api/calls.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { FormDialog, openDialog } from '../parts/dialog.js'
import { TextField } from '../parts/form.js'
import { Avatar, When } from '../parts/labels.js'
import { useOnScreen } from '../parts/on-screen.js'
import { Pending } from '../parts/states.js'
import { tell } from '../parts/toasts.js'
import { Effect } from './effect.js'

const MOST_LINES_WATCHED = 200

export function ApprovalCard({
  approval,
}: {
  approval: Answer<'approval_list'>['approvals'][number]
}): VNode {
  const { id, agent, summary, preview_length } = approval
  const [wants, setWants] = useState({ lines: false, call: false })
  const whole = useLive('approval_show', wants.lines || wants.call ? { id } : undefined, {
    paused: true,
  }).answer
  const lines = (wants.lines && whole?.preview) || approval.preview
  const [element, isShown] = useOnScreen<HTMLDivElement>(true)
  // Checking a long call again is as slow as reading it, and approving it checks it anyway.
  const effect = useLive(
    'approval_effect',
    { id },
    { paused: !isShown || preview_length > MOST_LINES_WATCHED },
  )
  const isOutdated = effect.answer?.outdated === true
  const mayDecide = useViewer().scope === 'full'

  const approve = async (): Promise<void> => {
    await change('approval_approve', { id })
    tell(`Approved. The call of ${agent} has run.`)
  }
  const reject = (): void =>
    openDialog(
      <FormDialog
        title={`Reject the call of ${agent}`}
        submit="Reject"
        isDangerous
        onSubmit={(values) =>
          change('approval_reject', { id, reason: values.text('why') || undefined })
        }
      >
        <TextField name="why" label="Why" hint="The agent reads this." />
      </FormDialog>,
    )

  return (
    <article class="card decision" aria-label={`Approval ${id}`}>
      <header>
        <Avatar name={agent} />
        <div class="grow">
          <h3 dir="auto">{summary}</h3>
          <small>
            <bdi>{agent}</bdi> asks, <When time={approval.created_at} /> · approval {id}
          </small>
        </div>
      </header>
      <pre class="tall" tabIndex={0}>
        {revealInvisible(lines.join('\n'))}
      </pre>
      {lines.length < preview_length && (
        <Button look="quiet" onClick={() => setWants({ ...wants, lines: true })}>
          Show all {counted(preview_length, 'line')} of this outline
        </Button>
      )}
      <div ref={element} class="stack">
        {effect.answer ? <Effect first={effect.answer} /> : <Pending refusal={effect.refusal} />}
      </div>
      <details onToggle={() => setWants({ ...wants, call: true })}>
        <summary>
          The exact call of <code>{approval.tool}</code>
        </summary>
        <pre class="tall" tabIndex={0}>
          {whole ? revealInvisible(toJson(whole.arguments, 2)) : 'Loading…'}
        </pre>
      </details>
      {mayDecide && (
        <div class="actions">
          <Button icon={Check} look="primary" disabled={isOutdated} onClick={approve}>
            Approve
          </Button>
          <Button onClick={reject}>Reject</Button>
        </div>
      )}
    </article>
  )
}
