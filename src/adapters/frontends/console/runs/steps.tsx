import { CircleAlert, CircleCheck, CircleDashed, CircleHelp, CircleX } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { toJson } from '../../../../domain/core/index.js'
import type { CallSummary, RunPayload } from '../../../../domain/scripts/index.js'
import { useLive } from '../api/use-live.js'
import { Paged } from '../parts/paged.js'
import { RetryButton } from './retry.js'

export function Steps({ run }: { run: RunPayload }): VNode {
  const { steps, pending, line, status } = run
  if (steps === 0 && !pending)
    return <p class="none">It has made no call{status === 'running' && ' yet'}.</p>

  const isLost = isLostWrite(run)
  return (
    <div class="card steps">
      <Paged command="history" args={{ run: run.run }} byHand>
        {(answer) =>
          'calls' in answer &&
          answer.calls.map((call) => <Step key={call.step} run={run} call={call} />)
        }
      </Paged>
      {pending && status !== 'aborted' && (
        <div class="step">
          <span class="state amber" role="img" aria-label={isLost ? 'Outcome unknown' : 'Next'}>
            {isLost ? <CircleHelp size={17} /> : <CircleDashed size={17} />}
          </span>
          <code>{pending.call}</code>
          <span class="clipped muted">{toJson(pending.arguments)}</span>
          <small>line {line}</small>
        </div>
      )}
    </div>
  )
}

/** The other kind of question is the script's own. */
export function isLostWrite({ question_number, pending }: RunPayload): boolean {
  return question_number !== undefined && pending?.call !== 'ctx.ask'
}

function Step({ run, call }: { run: RunPayload; call: CallSummary }): VNode {
  const { step, problem, note, set_aside } = call
  const [isOpen, setOpen] = useState(false)
  const whole = useLive('inspect', isOpen ? { run: run.run, step } : undefined, {
    paused: true,
  }).answer
  const remark = [problem, note, set_aside && 'A retry set this step aside.']
    .filter(Boolean)
    .join(' ')

  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="step">
        <Outcome call={call} />
        <code>{call.call}</code>
        <span class="clipped muted">{call.arguments}</span>
        <small>line {call.line}</small>
        {remark && (
          <small class="remark" dir="auto">
            Step {step}: {remark}
          </small>
        )}
      </summary>
      {whole && (
        <div class="compare">
          <div>
            <h3>Arguments</h3>
            <pre class="tall" tabIndex={0}>
              {toJson(whole.arguments, 2)}
            </pre>
          </div>
          <div>
            <h3>{whole.ok ? 'Result' : 'Refusal'}</h3>
            <pre class="tall" tabIndex={0}>
              {toJson(('result' in whole ? whole.result : whole.refusal) ?? null, 2)}
            </pre>
          </div>
          <div class="actions">
            <RetryButton run={run} step={step} />
          </div>
        </div>
      )}
    </details>
  )
}

function Outcome({ call: { step, problem, assumed } }: { call: CallSummary }): VNode {
  const [tone, Icon, what] = problem
    ? ['red', CircleX, 'failed']
    : assumed
      ? ['amber', CircleAlert, 'is said to have arrived']
      : ['green', CircleCheck, 'succeeded']
  return (
    <span class={`state ${tone}`} role="img" aria-label={`Step ${step} ${what}`}>
      <Icon size={17} />
    </span>
  )
}
