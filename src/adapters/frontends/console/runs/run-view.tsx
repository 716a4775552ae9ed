import { ArrowLeft, FastForward, Square, StepForward } from 'lucide-preact'
import type { VNode } from 'preact'
import { toJson } from '../../../../domain/core/index.js'
import type { RunPayload } from '../../../../domain/scripts/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { Form, TextField } from '../parts/form.js'
import { When } from '../parts/labels.js'
import { PageHead } from '../parts/page-head.js'
import { Pending } from '../parts/states.js'
import { linkTo } from '../route.js'
import { carryOn } from './carry-on.js'
import { Status } from './status.js'
import { Steps } from './steps.js'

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
        {mayAct && isGoing && (
          <Button icon={Square} onClick={abort}>
            Abort
          </Button>
        )}
      </PageHead>
      <div class="scroller column" tabIndex={0} role="group" aria-label="The run">
        <p class="summary">
          <Status status={run.status} /> Version {run.version}, started{' '}
          {run.trigger && `by the trigger ${run.trigger} `}
          <When time={run.created_at} />
        </p>
        {run.error && (
          <p class="notice fault">
            {run.line ? `At line ${run.line}. ` : ''}
            {run.error}
          </p>
        )}
        {run.status === 'waiting' && <Wait run={run} mayAct={mayAct} />}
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
  const ways = run.next.filter(({ tool }) => tool === 'continue')
  const takesAnswer = ways.some((way) => way.arguments?.answer !== undefined)
  // Only a write whose outcome was lost offers both an answer and another try.
  const isLost = takesAnswer && ways.length > 1
  return (
    <div class="card decision">
      <p dir="auto">It waits for {run.waiting_for}</p>
      {run.waiting_for?.startsWith('approval') && (
        <a href={linkTo('waiting')}>Decide it under “Waiting for you”</a>
      )}
      {mayAct && takesAnswer && (
        <Form
          key={run.steps}
          submit={isLost ? 'It arrived: go on' : 'Answer'}
          others={
            isLost && <Button onClick={() => carryOn(run.run)}>It did not: send it again</Button>
          }
          onSubmit={(values) => carryOn(run.run, { answer: values.text('answer') })}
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
