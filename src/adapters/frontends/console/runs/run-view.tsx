import { ArrowLeft, FastForward, Square, StepForward } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { toJson } from '../../../../domain/core/index.js'
import type { RunOrigin, RunPayload } from '../../../../domain/scripts/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { Form, TextField } from '../parts/form.js'
import { ActorName, When } from '../parts/labels.js'
import { PageHead } from '../parts/page-head.js'
import { Pending } from '../parts/states.js'
import { linkTo } from '../route.js'
import { carryOn } from './carry-on.js'
import { RetryButton } from './retry.js'
import { Status } from './status.js'
import { isLostWrite, Steps } from './steps.js'

export function RunView({ id }: { id: number }): VNode {
  const { answer: run, refusal } = useLive('position', { run: id })
  const mayAct = useViewer().scope === 'full'
  if (!run) return <Pending refusal={refusal} />

  const isGoing = ['running', 'paused', 'waiting'].includes(run.status)
  const abort = (): void =>
    confirmFirst(
      `Abort run ${id}?`,
      'It stops for good. What it has done stays done.',
      'Abort',
      () => change('abort', { run: id }),
    )
  return (
    <>
      <PageHead
        title={`Run ${id} of ${run.script}`}
        above={
          <a class="back" href={linkTo('runs')}>
            <ArrowLeft size={14} /> Runs
          </a>
        }
      >
        {mayAct && run.status === 'paused' && (
          <>
            <Button icon={StepForward} look="primary" onClick={() => carryOn(id)}>
              Continue one step
            </Button>
            <Button icon={FastForward} onClick={() => carryOn(id, { 'to-end': true })}>
              To the end
            </Button>
          </>
        )}
        <RetryButton run={run} />
        {mayAct && isGoing && (
          <Button icon={Square} onClick={abort}>
            Abort
          </Button>
        )}
      </PageHead>
      <div class="scroller column" tabIndex={0} role="group" aria-label="The run">
        <p class="summary">
          <Status status={run.status} /> Version {run.version}, started by{' '}
          {run.trigger && `the trigger ${run.trigger}, as `}
          <ActorName name={run.starter} />, <When time={run.created_at} />
          {run.attempt && ` · attempt ${run.attempt}`}
        </p>
        {run.error && (
          <p class="notice fault">
            {run.line ? `At line ${run.line}. ` : ''}
            {run.error}
          </p>
        )}
        {run.status === 'waiting' && <Wait run={run} mayAct={mayAct} />}
        <Input run={run} />
        <section class="stack">
          <h2>Steps</h2>
          <Steps run={run} />
        </section>
        {run.result !== undefined && (
          <section class="stack">
            <h2>Result</h2>
            <pre class="tall" tabIndex={0}>
              {toJson(run.result, 2)}
            </pre>
          </section>
        )}
        <Source run={run} />
      </div>
    </>
  )
}

function Wait({ run, mayAct }: { run: RunPayload; mayAct: boolean }): VNode {
  const question = run.question_number
  const isLost = isLostWrite(run)
  return (
    <div class="card decision">
      <p dir="auto">It waits for {run.waiting_for}</p>
      {run.waiting_for?.startsWith('approval') && (
        <a href={linkTo('waiting')}>Decide it under “Waiting for you”</a>
      )}
      {isLost && (
        <pre class="tall" tabIndex={0}>
          {run.pending?.call} {toJson(run.pending?.arguments, 2)}
        </pre>
      )}
      {mayAct && question && (
        <Form
          key={question}
          submit={isLost ? 'It arrived: go on' : 'Answer'}
          others={
            isLost && (
              <Button onClick={() => carryOn(run.run, { question })}>
                It did not: send it again
              </Button>
            )
          }
          onSubmit={(values) => carryOn(run.run, { question, answer: values.text('answer') })}
        >
          <TextField
            name="answer"
            label={isLost ? 'What the service answered' : 'Your answer'}
            rows={2}
            required
          />
        </Form>
      )}
    </div>
  )
}

function Input({ run: { run, input, input_start } }: { run: RunPayload & RunOrigin }): VNode {
  const [wantsAll, setWantsAll] = useState(false)
  const whole = useLive('run_input', wantsAll ? { run } : undefined, { paused: true }).answer
  return (
    <section class="stack">
      <h2>Input</h2>
      <pre class="tall" tabIndex={0}>
        {whole ? toJson(whole.input, 2) : (input_start ?? toJson(input, 2))}
      </pre>
      {input_start && !whole && (
        <div class="actions">
          <Button look="quiet" onClick={() => setWantsAll(true)}>
            Show all of it
          </Button>
        </div>
      )}
    </section>
  )
}

function Source({ run }: { run: RunPayload }): VNode | null {
  const args = { kind: 'script', name: run.script, version: run.version }
  const content = useLive('entity', args, { paused: true }).answer?.content
  if (content === undefined) return null
  return (
    <section class="stack">
      <h2>Script</h2>
      <ol class="source">
        {content
          .trimEnd()
          .split('\n')
          .map((line, at) => (
            <li aria-current={at + 1 === run.line ? 'step' : undefined}>{line}</li>
          ))}
      </ol>
    </section>
  )
}
