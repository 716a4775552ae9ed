import { CircleCheck, CircleDashed, CircleX } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { toJson } from '../../../../domain/core/index.js'
import type { CallSummary, RunPayload } from '../../../../domain/scripts/index.js'
import { useLive } from '../api/use-live.js'
import { Paged } from '../parts/paged.js'

export function Steps({ run: { run, steps, pending, line, status } }: { run: RunPayload }): VNode {
  if (steps === 0 && !pending)
    return <p class="none">It has made no call{status === 'running' && ' yet'}.</p>
  return (
    <div class="card steps">
      <Paged command="history" args={{ run }} byHand>
        {(answer) =>
          'calls' in answer &&
          answer.calls.map((call) => <Step key={call.step} run={run} call={call} />)
        }
      </Paged>
      {pending && status !== 'aborted' && (
        <div class="step">
          <span class="state amber" role="img" aria-label="Next">
            <CircleDashed size={17} />
          </span>
          <code>{pending.call}</code>
          <span class="clipped muted">{toJson(pending.arguments)}</span>
          <small>line {line}</small>
        </div>
      )}
    </div>
  )
}

function Step({ run, call }: { run: number; call: CallSummary }): VNode {
  const [isOpen, setOpen] = useState(false)
  const whole = useLive('inspect', isOpen ? { run, step: call.step } : undefined, {
    paused: true,
  }).answer
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="step">
        <span
          class={`state ${call.ok ? 'green' : 'red'}`}
          role="img"
          aria-label={`Step ${call.step} ${call.ok ? 'succeeded' : 'was refused'}`}
        >
          {call.ok ? <CircleCheck size={17} /> : <CircleX size={17} />}
        </span>
        <code>{call.call}</code>
        <span class="clipped muted">{call.arguments}</span>
        <small>line {call.line}</small>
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
        </div>
      )}
    </details>
  )
}
