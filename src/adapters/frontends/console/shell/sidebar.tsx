import {
  Gauge,
  History,
  Inbox,
  ListTree,
  LogOut,
  MessagesSquare,
  Search,
  Users,
  Workflow,
} from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks'
import { isGuest } from '../../../../domain/access/index.js'
import { HAS_HOST_LOGIN, signOut } from '../api/calls.js'
import { useModule, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { Count, Who } from '../parts/labels.js'
import { pageTitle } from '../parts/page-head.js'
import { go, linkTo, type Route } from '../route.js'
import { useShared } from '../shared-value.js'
import { useRecentTopics } from '../topics/recent-list.js'
import { useWaiting } from '../waiting/use-waiting.js'
import { ThemeSwitch } from './theme.js'

const TREE_VIEWS = ['board', 'blockers', 'trash', 'review']

export function Sidebar({ at }: { at: Route }): VNode {
  const { actor, scope } = useViewer()
  const waiting = useWaiting().answer?.count ?? 0
  const unread = useRecentTopics().answer?.topics.filter((topic) => topic.unread_count > 0).length
  const title = useShared(pageTitle)
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${title} · pleach`
  }, [waiting, title])

  const hasScripts = useModule('scripts')
  const current = TREE_VIEWS.includes(at.view) ? 'tree' : at.view
  const places = [
    { view: 'overview', name: 'Overview', Icon: Gauge },
    { view: 'tree', name: 'Tree', Icon: ListTree },
    {
      view: 'topics',
      name: 'Topics',
      Icon: MessagesSquare,
      count: <Count count={unread ?? 0} of="unread" />,
    },
    {
      view: 'waiting',
      name: (
        <>
          Waiting<span class="roomy"> for you</span>
        </>
      ),
      Icon: Inbox,
      count: <Count count={waiting} of="to decide" />,
    },
    { view: 'activity', name: 'Activity', Icon: History },
    ...(isGuest(actor) || !hasScripts ? [] : [{ view: 'runs', name: 'Runs', Icon: Workflow }]),
    { view: 'team', name: 'Team', Icon: Users },
  ]
  return (
    <header class="sidebar">
      <a class="brand" href={linkTo('overview')} aria-label="pleach">
        <img src="console/icon.svg" alt="" width={26} height={26} />
        <span class="roomy">pleach</span>
      </a>
      <SearchBox query={at.view === 'search' ? (at.query.q ?? '') : ''} />
      <nav aria-label="Views">
        {places.map(({ view, name, Icon, count }) => (
          <a key={view} href={linkTo(view)} aria-current={view === current ? 'page' : undefined}>
            <Icon size={18} />
            <span>{name}</span>
            {count}
          </a>
        ))}
      </nav>
      <div class="me">
        <span class="roomy">
          <Who name={actor.name} />
          {scope === 'read' && <small>Read-only</small>}
        </span>
        <ThemeSwitch />
        {!HAS_HOST_LOGIN && (
          <Button
            icon={LogOut}
            label="Sign out"
            look="quiet"
            onClick={() => signOut().then(() => location.reload())}
          />
        )}
      </div>
    </header>
  )
}

function SearchBox({ query }: { query: string }): VNode {
  const input = useRef<HTMLInputElement>(null)
  // At once, or it would replace what is typed in the meantime.
  useLayoutEffect(() => {
    if (input.current) input.current.value = query
  }, [query])
  useEffect(() => {
    const focus = (event: KeyboardEvent): void => {
      const isTyping =
        event.target instanceof Element && event.target.closest('input, textarea, select, dialog')
      if (event.key !== '/' || isTyping || event.ctrlKey || event.metaKey) return
      event.preventDefault()
      input.current?.select()
      input.current?.focus()
    }
    addEventListener('keydown', focus)
    return () => removeEventListener('keydown', focus)
  }, [])

  return (
    <form
      class="search"
      role="search"
      onSubmit={(event) => {
        event.preventDefault()
        go(linkTo('search', null, { q: input.current?.value.trim() || undefined }))
      }}
    >
      <Search size={16} />
      <input ref={input} type="search" aria-label="Search" placeholder="Search" />
      <kbd class="roomy" aria-hidden="true">
        /
      </kbd>
    </form>
  )
}
