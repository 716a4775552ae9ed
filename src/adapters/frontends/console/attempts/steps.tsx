import './attempts.css'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import {
  type AttemptRecord,
  remarksText,
  type ShownStep,
  stepTitle,
} from '../../../../domain/attempts/index.js'
import { formatNumber, RANGES } from '../../../../domain/core/index.js'
import { revealInvisible } from '../../../../domain/skills/index.js'
import { call } from '../api/calls.js'
import { Button } from '../parts/button.js'
import { type Tone, When } from '../parts/labels.js'

const TONES: Partial<Record<ShownStep['kind'], Tone>> = {
  check_passed: 'green',
  approved: 'green',
  landed: 'green',
  agent_failed: 'red',
  check_failed: 'red',
  merged_check_failed: 'red',
  conflict: 'red',
  sent_back: 'amber',
  asked: 'amber',
}

interface Props {
  readonly record: AttemptRecord
  readonly steps: readonly ShownStep[]
}

/** Each report, check and review. What they say is a program's output, and is shown as plain text. */
export function StepList({ record, steps }: Props): VNode {
  return (
    <ul class="timeline">
      {steps.map((step) => (
        <li key={step.id} class={TONES[step.kind] ?? 'plain'}>
          <span class="grow">{stepTitle(step)}</span>
          <When time={step.at} />
          <StepText record={record} step={step} />
        </li>
      ))}
    </ul>
  )
}

function StepText({ record, step }: { record: AttemptRecord; step: ShownStep }): VNode | null {
  const [whole, setWhole] = useState<ShownStep>()
  const { kind, text = '', line_comments = [], text_length } = whole ?? step
  const said = remarksText({ comments: text, line_comments }).trimEnd()
  if (said === '') return null

  const readAll = async (): Promise<void> => {
    const which = { id: record.creative_id, attempt: record.id, step: step.id, offset: 0 }
    setWhole((await call('attempt_show', { ...which, max_chars: RANGES.maxChars.most })).steps[0])
  }
  const body = (
    <>
      <pre class={kind.includes('check') ? 'tall' : 'tall prose'} tabIndex={0}>
        {revealInvisible(said)}
      </pre>
      {text_length !== undefined && (
        <small>
          {formatNumber(text.length)} of {formatNumber(text_length)} characters.{' '}
          {!whole && (
            <Button look="quiet" onClick={readAll}>
              Show all
            </Button>
          )}
        </small>
      )}
    </>
  )
  return kind.endsWith('check_passed') ? (
    <details class="said">
      <summary>Its output</summary>
      {body}
    </details>
  ) : (
    <div class="said">{body}</div>
  )
}
