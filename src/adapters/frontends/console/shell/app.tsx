import './shell.css'
import { Compass } from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect, useMemo, useRef } from 'preact/hooks'
import { ActivityPage } from '../activity/activity-page.js'
import { HAS_HOST_LOGIN, isSignedOut } from '../api/calls.js'
import { isOffline } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useModule, ViewerContext } from '../api/viewer.js'
import { OverviewPage } from '../overview/overview-page.js'
import { Dialogs } from '../parts/dialog.js'
import { PageHead } from '../parts/page-head.js'
import { Empty, Pending } from '../parts/states.js'
import { Toasts } from '../parts/toasts.js'
import { ReviewPage } from '../review/review-page.js'
import { idIn, linkTo, type Route, route } from '../route.js'
import { RunsPage } from '../runs/runs-page.js'
import { useShared } from '../shared-value.js'
import { TeamPage } from '../team/team-page.js'
import { TopicsPage } from '../topics/topics-page.js'
import { SearchPage } from '../tree/search-page.js'
import { TrashPage } from '../tree/trash-page.js'
import { TreePage } from '../tree/tree-page.js'
import { Notifier } from '../waiting/notifications.js'
import { WaitingPage } from '../waiting/waiting-page.js'
import { Sidebar } from './sidebar.js'
import { SignedOut, SignIn } from './sign-in.js'

export function App(): VNode {
  const at = useShared(route)
  const needsSignIn = useShared(isSignedOut)
  if (HAS_HOST_LOGIN) return needsSignIn ? <SignedOut /> : <Console at={at} />
  if (at.view === 'sign-in') return <SignIn secret={at.subject} />
  return needsSignIn ? <SignIn /> : <Console at={at} />
}

function Console({ at }: { at: Route }): VNode {
  const { answer: me, refusal } = useLive('whoami', {})
  const active = useLive('actor_list', me && {}).answer
  const former = useLive('actor_list', me && { deactivated: true }).answer?.actors
  const viewer = useMemo(
    () =>
      me &&
      active && {
        ...me,
        team: active.actors,
        isTeamCut: Boolean(active.next),
        former: former ?? [],
      },
    [me, active, former],
  )
  const offline = useShared(isOffline)
  const main = useRef<HTMLElement>(null)
  useEffect(() => {
    // The link that led here is gone, and a keyboard would have to start from the top again.
    if (document.activeElement === document.body) main.current?.focus()
  }, [at])
  if (!viewer)
    return (
      <main>
        <Pending refusal={refusal} />
      </main>
    )

  return (
    <ViewerContext.Provider value={viewer}>
      <div class="shell">
        <button class="button skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <Sidebar at={at} />
        <main ref={main} tabIndex={-1}>
          {offline && (
            <p class="notice warning offline" role="status">
              The server cannot be reached, so this may be out of date. Trying again…
            </p>
          )}
          <View at={at} />
        </main>
      </div>
      <Dialogs />
      <Toasts />
      <Notifier />
    </ViewerContext.Provider>
  )
}

function View({ at }: { at: Route }): VNode {
  const id = idIn(at.subject)
  const hasScripts = useModule('scripts')
  switch (at.view) {
    case 'overview':
      return <OverviewPage at={at} under={id} />
    case 'activity':
      return <ActivityPage at={at} under={id} />
    case 'review':
      return id ? <ReviewPage key={id} at={at} id={id} /> : <NotFound />
    case 'tree':
    case 'board':
    case 'blockers':
      return <TreePage at={at} under={id} />
    case 'search':
      return <SearchPage at={at} />
    case 'trash':
      return <TrashPage />
    case 'topics':
      return <TopicsPage id={id} messageId={idIn(at.query.at)} />
    case 'waiting':
      return <WaitingPage />
    case 'runs':
      return hasScripts ? <RunsPage id={id} /> : <NotFound />
    case 'team':
      return <TeamPage />
    default:
      return <NotFound />
  }
}

function NotFound(): VNode {
  return (
    <div class="view">
      <PageHead title="Not found" />
      <Empty icon={Compass} title="There is no such page">
        <a href={linkTo('tree')}>Go to the tree</a>
      </Empty>
    </div>
  )
}
