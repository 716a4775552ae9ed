import { X } from 'lucide-preact'
import type { VNode } from 'preact'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'

const SHOWN = 5

const DOING: Readonly<Record<string, string>> = {
  running: 'is working',
  ready: 'is next, once it asks for its turn',
  queued: 'is queued',
}

/** Who is working in a topic, and what is queued. */
export function Activity({ topicId, mayCancel }: { topicId: number; mayCancel: boolean }): VNode {
  const { tasks = [], next } = useLive('task_list', { topic_id: topicId }).answer ?? {}
  const inOrder = tasks.toSorted(
    (a, b) => Number(a.status === 'queued') - Number(b.status === 'queued'),
  )
  const idle = tasks.find(({ status }) => status === 'ready')?.agent
  return (
    <div class="activity" role="status">
      {inOrder.slice(0, SHOWN).map(({ id, agent, status }) => (
        <span key={id} class={`turn ${status}`}>
          <span>
            <strong>
              <bdi>{agent}</bdi>
            </strong>{' '}
            {DOING[status]}
          </span>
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
      {idle && (
        <span class="muted">
          If it is not running, start it: <code>pleach work --as {shellWord(idle)} -- COMMAND</code>
        </span>
      )}
      {tasks.length > SHOWN && (
        <span class="muted">
          and {next ? 'over ' : ''}
          {tasks.length - SHOWN} more
        </span>
      )}
    </div>
  )
}

function shellWord(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", `'\\''`)}'`
}
