import { RotateCcw, Square } from 'lucide-preact'
import type { VNode } from 'preact'
import type { AttemptRecord } from '../../../../domain/attempts/index.js'
import { quoted } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { call } from '../api/calls.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { nameText } from '../parts/labels.js'
import { tell } from '../parts/toasts.js'
import { update } from '../tree/actions.js'
import { endAttempt } from './finished-work.js'

/** Agents that get a button. The Assignee list has them all. */
const MOST_OFFERED = 3

interface Stopped {
  readonly id: number
  readonly title: string
  /** The one that was on the screen, so that a late click stops no later one. */
  readonly attempt: number
  readonly stage: string
}

export function StopButton({ id, title, attempt, stage }: Stopped): VNode {
  const stop = async (): Promise<void> => {
    await change('attempt_stop', { id, attempt })
    tell(`Stopped ${quoted(title)}. It is on hold, and its work stays on its branch.`)
  }
  return (
    <Button
      icon={Square}
      label={`Stop ${title}`}
      onClick={() => endAttempt({ title, stage }, 'Stop', stop)}
    >
      Stop
    </Button>
  )
}

/** For a failed attempt's card, which does not show the task. So it ends no hold but that attempt's. */
export function RetryButton({ id, attempt }: Pick<Stopped, 'id' | 'attempt'>): VNode {
  const retryFailed = async (): Promise<void> => {
    const [task, last] = await Promise.all([
      call('creative_detail', { id }),
      call('attempt_show', { id }),
    ])
    if (last.id === attempt && last.why && task.hold?.endsWith(last.why)) return endHold(task)
    throw new Error(`${quoted(task.title)} has changed since this attempt failed. Open it first.`)
  }
  return (
    <Button icon={RotateCcw} onClick={retryFailed}>
      Retry
    </Button>
  )
}

function endHold({ id, title, version }: CreativeDetail): Promise<void> {
  const changes = { hold: '', assignee: 'none', if_version: version }
  return update(id, changes, `${quoted(title)} is free for a new attempt.`)
}

/** What a person can do about a task's last attempt. */
export function Steering({ task, record }: { task: CreativeDetail; record: AttemptRecord }): VNode {
  const { creative_id: id, id: attempt, title, agent, stage, ended_at } = record
  const { team } = useViewer()
  const isOpen = ended_at === undefined
  const isHeld = !isOpen && task.hold !== undefined && task.state !== 'done'
  const others = team.filter(
    (one) => one.kind === 'agent' && one.name !== agent && task.assignable?.includes(one.id),
  )

  const startOver = async (): Promise<void> => {
    await change('attempt_stop', { id, attempt, retry: true })
    tell(`Stopped ${quoted(title)}. It is free for a new attempt.`)
  }
  const giveTo = (other: (typeof team)[number]): Promise<void> =>
    update(
      id,
      { assignee: String(other.id), hold: '', if_version: task.version },
      `${quoted(title)} is for ${other.name} now. It begins once a worker of that agent runs.`,
    )
  return (
    <>
      {isOpen && <StopButton id={id} title={title} attempt={attempt} stage={stage} />}
      {isOpen && (
        <Button icon={RotateCcw} onClick={() => endAttempt(record, 'Retry', startOver)}>
          Retry
        </Button>
      )}
      {isHeld && (
        <Button icon={RotateCcw} onClick={() => endHold(task)}>
          Retry
        </Button>
      )}
      {(isOpen || isHeld) &&
        others.slice(0, MOST_OFFERED).map((other) => (
          <Button key={other.id} onClick={() => endAttempt(record, 'Give it', () => giveTo(other))}>
            <span class="clipped">Give to {nameText(other)}</span>
          </Button>
        ))}
    </>
  )
}
