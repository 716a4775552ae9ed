import { History } from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Activity } from '../../../../domain/activity/index.js'
import { type Args, call } from '../api/calls.js'
import { useLive } from '../api/use-live.js'
import { useViewer } from '../api/viewer.js'
import { isHidden } from '../parts/hidden.js'
import { When } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'
import { Empty, Pending } from '../parts/states.js'
import { linkTo, linkWith, type Route } from '../route.js'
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
  const { since } = at.query
  return (
    <SubtreePage at={at} under={under} name="Activity">
      <div class="toolbar">
        <nav class="tabs" aria-label="How far back">
          {SPANS.map((span) => (
            <a
              key={span.name}
              href={linkWith({ since: span.since })}
              aria-current={span.since === since ? 'page' : undefined}
            >
              {span.name}
            </a>
          ))}
        </nav>
      </div>
      <div class="scroller column feed" tabIndex={0} role="group" aria-label="What happened">
        {since === undefined ? (
          <News key={under} under={under} />
        ) : (
          <Feed
            key={`${under} ${since}`}
            args={{ under, since: since === 'all' ? undefined : since }}
          />
        )}
      </div>
    </SubtreePage>
  )
}

/** What was new on arrival stays on the page, although looking at it moves the mark. */
function News({ under }: { under: number | undefined }): VNode {
  const arrival = useRef<Pick<Activity, 'seen'>>(undefined)
  const asked = arrival.current ? undefined : { under, limit: 1 }
  const { answer, refusal } = useLive('activity_list', asked, { fresh: true, paused: true })
  arrival.current ??= answer
  if (!arrival.current) return <Pending refusal={refusal} />

  const { seen } = arrival.current
  const args = { under, after: seen?.seq ?? 0 }
  return (
    <>
      {seen && (
        <p class="muted">
          Since you last looked, <When time={seen.at} />.
        </p>
      )}
      <Feed args={args} />
      <Marker args={args} />
    </>
  )
}

function Feed({ args }: { args: Args<'activity_list'> }): VNode {
  return (
    <div class="stack">
      <Paged command="activity_list" args={args}>
        {({ tasks, note, next_cursor }, isFirst) => (
          <>
            {tasks.map((task) => (
              <TaskDeeds key={task.id} task={task} />
            ))}
            {isFirst && tasks.length === 0 && !next_cursor && (
              <Empty icon={History} title={args.after ? 'Nothing new' : 'Nothing has happened'}>
                {Boolean(args.after ?? args.since) && (
                  <a href={linkTo('activity', args.under, { since: 'all' })}>
                    See what came before
                  </a>
                )}
              </Empty>
            )}
            {note && <p class="muted">{note}</p>}
          </>
        )}
      </Paged>
    </div>
  )
}

/** It shares the feed's first page, and notes its newest deed as read while the tab is in sight. */
function Marker({ args }: { args: Args<'activity_list'> }): null {
  const until = useLive('activity_list', args).answer?.until
  const { scope } = useViewer()
  const mayMark = !useShared(isHidden) && scope === 'full'
  useEffect(() => {
    // A mark that is lost only shows the same as new once more.
    if (until && mayMark) call('activity_seen', { until, under: args.under }).catch(() => undefined)
  }, [until, mayMark])
  return null
}
