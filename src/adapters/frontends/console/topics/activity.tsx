import './activity.css'
import { X } from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { isGuest } from '../../../../domain/access/index.js'
import type { Answer } from '../api/calls.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { confirmFirst } from '../parts/dialog.js'
import { ActorName } from '../parts/labels.js'

const SHOWN = 5

const DOING: Readonly<Record<string, string>> = {
  running: 'is working',
  ready: 'is next, once it asks for its turn',
  queued: 'is queued',
}

type PrivateTurn = NonNullable<Answer<'task_list'>['private_turns']>[number]

/** Who is working in a topic, and what is queued. */
export function Activity({ topicId, mayCancel }: { topicId: number; mayCancel: boolean }): VNode {
  const {
    tasks = [],
    private_turns = [],
    next,
  } = useLive('task_list', { topic_id: topicId }).answer ?? {}
  const inOrder = tasks.toSorted(
    (a, b) => Number(a.status === 'queued') - Number(b.status === 'queued'),
  )
  const { actor } = useViewer()
  const idle = tasks.find(({ status }) => status === 'ready')?.agent
  return (
    <div class="activity" role="status">
      {private_turns.map((turn) => (
        <HiddenHold key={turn.id} turn={turn} mayCancel={mayCancel} />
      ))}
      {inOrder.slice(0, SHOWN).map(({ id, agent, status, started_at }) => (
        <span key={id} class={`turn ${status}`}>
          <span class="clipped">
            <strong>
              <ActorName name={agent ?? ''} />
            </strong>{' '}
            {DOING[status]}
          </span>
          {started_at && <Elapsed since={started_at} />}
          {mayCancel && (
            <Button
              icon={X}
              look="quiet"
              label={`Cancel the turn of ${agent}`}
              onClick={() => change('task_cancel', { task_id: id })}
            />
          )}
        </span>
      ))}
      {tasks.length > SHOWN && (
        <span class="muted">
          and {next ? 'over ' : ''}
          {tasks.length - SHOWN} more
        </span>
      )}
      {idle && mayCancel && !isGuest(actor) && (
        <span class="muted">
          If it is not running, start it: <code>pleach work --as {shellWord(idle)} -- COMMAND</code>
        </span>
      )}
    </div>
  )
}

/** A turn that is private to others. Only an admin is told of it. */
function HiddenHold({ turn, mayCancel }: { turn: PrivateTurn; mayCancel: boolean }): VNode {
  const cancel = (): void =>
    confirmFirst(
      'Cancel the private turn?',
      'A private message that you cannot read will get no answer. Its parties are told that you cancelled the turn.',
      'Cancel the turn',
      () => change('task_cancel', { task_id: turn.id }),
    )
  return (
    <span class={`turn ${turn.status}`}>
      <span class="clipped">
        A private turn {turn.status === 'running' ? 'is running' : 'waits for its agent'}
      </span>
      {turn.started_at && <Elapsed since={turn.started_at} />}
      {mayCancel && (
        <Button icon={X} look="quiet" label="Cancel the private turn" onClick={cancel} />
      )}
    </span>
  )
}

function Elapsed({ since }: { since: string }): VNode {
  const [now, setNow] = useState(Date.now())
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])

  // A timer is not read aloud each time that it changes.
  return (
    <span class="elapsed" role="timer" aria-live="off">
      {lengthOf(Math.max(0, Math.floor((now - Date.parse(since)) / 1000)))}
    </span>
  )
}

function lengthOf(seconds: number): string {
  const minutes = Math.floor(seconds / 60)
  if (minutes === 0) return `${seconds} s`
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

function shellWord(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", `'\\''`)}'`
}
