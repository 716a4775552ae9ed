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

/** Agents that get a button. The Assignee list has them all. */
const MOST_OFFERED = 3

interface Stopped {
  readonly id: number
  readonly title: string
  /** The one that was on the screen, so that a late click stops no later one. */
  readonly attempt: number
}

export function StopButton({ id, title, attempt }: Stopped): VNode {
  const stop = async (): Promise<void> => {
    await change('attempt_stop', { id, attempt })
    tell(`Stopped ${quoted(title)}. It is on hold, and its work stays on its branch.`)
  }
  return (
    <Button icon={Square} label={`Stop ${title}`} onClick={stop}>
      Stop
    </Button>
  )
}

/** For a task that its attempt left on hold. It leaves alone one that has gone on since. */
export function RetryButton({ id }: { id: number }): VNode {
  const retry = async (): Promise<void> => {
    const { title, hold, version } = await call('creative_detail', { id })
    if (hold === undefined) return tell(`${quoted(title)} is no longer on hold.`)
    const changes = { hold: '', assignee: 'none', if_version: version }
    await update(id, changes, `${quoted(title)} is free for a new attempt.`)
  }
  return (
    <Button icon={RotateCcw} onClick={retry}>
      Retry
    </Button>
  )
}

/** What a person can do about a task's last attempt. */
export function Steering({ task, record }: { task: CreativeDetail; record: AttemptRecord }): VNode {
  const { creative_id: id, id: attempt, title, agent, ended_at } = record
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
      `${quoted(title)} is for ${other.name} now.`,
    )
  return (
    <>
      {isOpen && <StopButton id={id} title={title} attempt={attempt} />}
      {isOpen && (
        <Button icon={RotateCcw} onClick={startOver}>
          Retry
        </Button>
      )}
      {isHeld && <RetryButton id={id} />}
      {(isOpen || isHeld) &&
        others.slice(0, MOST_OFFERED).map((other) => (
          <Button key={other.id} onClick={() => giveTo(other)}>
            <span class="clipped">Give to {nameText(other)}</span>
          </Button>
        ))}
    </>
  )
}
