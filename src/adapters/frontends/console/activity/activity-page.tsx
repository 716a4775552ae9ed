import { History } from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { type Args, call } from '../api/calls.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { isHidden } from '../parts/hidden.js'
import { When } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { Empty, Pending } from '../parts/states.js'
import { go, linkTo, linkWith, type Route } from '../route.js'
import { useShared } from '../shared-value.js'
import { SubtreePage } from '../tree/subtree-page.js'
import { TaskDeeds } from './task-deeds.js'

const SPANS = [
  { since: undefined, name: 'New' },
  { since: '1h', name: 'Last hour' },
  { since: '1d', name: 'Last day' },
  { since: 'all', name: 'All' },
]

export function ActivityPage({ at, under }: { at: Route; under: number | undefined }): VNode {
  const { since, after, seen = '' } = at.query
  const span = since ? { since: since === 'all' ? undefined : since } : { after: Number(after) }
  return (
    <SubtreePage at={at} under={under} name="Activity">
      <div class="toolbar">
        <nav class="tabs" aria-label="How far back">
          {SPANS.map((one) => (
            <a
              key={one.name}
              href={linkWith({ since: one.since, after: undefined, seen: undefined })}
              aria-current={one.since === since ? 'page' : undefined}
            >
              {one.name}
            </a>
          ))}
        </nav>
      </div>
      <div class="scroller column feed" tabIndex={0} role="group" aria-label="What happened">
        {Date.parse(seen) > 0 && (
          <p class="muted">
            Since you last looked, <When time={seen} />.
          </p>
        )}
        {since === undefined && after === undefined ? (
          <Arrival key={under} under={under} />
        ) : (
          <Feed key={`${under} ${since} ${after}`} args={{ under, ...span }} />
        )}
      </div>
    </SubtreePage>
  )
}

/** Puts the mark into the address, so that what was new on arrival is still there after a reload or Back. */
function Arrival({ under }: { under: number | undefined }): VNode {
  const args = { under, limit: 1 }
  const { answer, refusal } = useLive('activity_list', args, { fresh: true, paused: true })
  useEffect(() => {
    if (answer) location.replace(linkWith({ after: answer.seen?.seq ?? 0, seen: answer.seen?.at }))
  }, [answer])
  return <Pending refusal={refusal} />
}

function Feed({ args }: { args: Args<'activity_list'> }): VNode {
  const { under, after, since } = args
  const mayMark = useViewer().scope === 'full' && after !== undefined
  return (
    <div class="stack">
      <Paged command="activity_list" args={args}>
        {({ tasks, until, note, next_cursor }, isFirst) => (
          <>
            {mayMark && until && isFirst && next_cursor && <MarkAll until={until} under={under} />}
            {tasks.map((task) => (
              <TaskDeeds key={task.id} task={task} />
            ))}
            {isFirst && tasks.length === 0 && !next_cursor && (
              <Empty icon={History} title={after ? 'Nothing new' : 'Nothing has happened'}>
                {Boolean(after ?? since) && (
                  <a href={linkTo('activity', under, { since: 'all' })}>See what came before</a>
                )}
              </Empty>
            )}
            {note && <p class="muted">{note}</p>}
            {mayMark && until && !next_cursor && <Marker until={until} under={under} />}
          </>
        )}
      </Paged>
    </div>
  )
}

interface Mark {
  readonly until: number
  readonly under: number | undefined
}

/** On the last page of what is new, while the tab is in sight. */
function Marker({ until, under }: Mark): null {
  const isInSight = !useShared(isHidden)
  useEffect(() => {
    // A mark that is lost only shows the same as new once more.
    if (isInSight) call('activity_seen', { until, under }).catch(() => undefined)
  }, [until, isInSight])
  return null
}

function MarkAll({ until, under }: Mark): VNode {
  const mark = async (): Promise<void> => {
    await change('activity_seen', { until, under })
    go(linkTo('activity', under))
  }
  return (
    <p class="actions muted">
      It stays new until you have scrolled to its end.
      <Button onClick={mark}>Mark all as seen</Button>
    </p>
  )
}
