import { Bell, BellRing } from 'lucide-preact'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { ListedItem } from '../../../../domain/attention/index.js'
import { useLive } from '../api/use-live.js'
import { Button } from '../parts/button.js'
import { tell } from '../parts/toasts.js'
import { go, linkTo } from '../route.js'
import { Shared, useShared } from '../shared-value.js'

const KEY = `pleach notify ${location.pathname}`
const MOST_WATCHED = 100
/** More than these at once are one notification. */
const MOST_SINGLE = 3

const isOffered = 'Notification' in window && isSecureContext
const isOn = new Shared(
  isOffered && Notification.permission === 'granted' && localStorage.getItem(KEY) !== null,
)

export function NotifySwitch(): VNode | null {
  const on = useShared(isOn)
  if (!isOffered) return null
  return (
    <Button icon={on ? BellRing : Bell} pressed={on} onClick={on ? turnOff : turnOn}>
      Notify me
    </Button>
  )
}

async function turnOn(): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error("The browser blocks this page's notifications. Allow them in its settings.")
  try {
    notify('Notifications are on', 'You get one when something new waits for you.', KEY)
  } catch {
    throw new Error('This browser shows no notifications for a page. A webhook can reach a phone.')
  }
  localStorage.setItem(KEY, 'on')
  isOn.set(true)
  tell('You are notified of what begins to wait while this tab is open and you are elsewhere.')
}

function turnOff(): void {
  localStorage.removeItem(KEY)
  isOn.set(false)
}

/** Tells of each item that begins to wait while the person is in another tab or window. */
export function Notifier(): null {
  const asked = useShared(isOn) ? { limit: MOST_WATCHED } : undefined
  const { answer } = useLive('attention_list', asked, { fresh: true })
  const known = useRef<{ names: ReadonlySet<string>; count: number }>(undefined)

  useEffect(() => {
    const before = known.current
    known.current = answer && { names: new Set(answer.items.map(nameOf)), count: answer.count }
    if (!answer || !before || document.hasFocus()) return

    const fresh = answer.items.filter((item) => !before.names.has(nameOf(item)))
    // In a list that is cut, an item may only have moved up into sight.
    const count = answer.next ? answer.count - before.count : fresh.length
    if (count > MOST_SINGLE || (answer.next && count > 0))
      notify(`${count} more ${count === 1 ? 'waits' : 'wait'} for you`, undefined, KEY)
    else if (!answer.next) for (const item of fresh) notify(item.title, item.detail, nameOf(item))
  }, [answer])
  return null
}

/** A review that comes back in a later round has its old key and a new time. */
function nameOf({ key, since }: ListedItem): string {
  return `${key} ${since}`
}

/** With the same tag, several tabs show one. */
function notify(title: string, body: string | undefined, tag: string): void {
  const notification = new Notification(title, { body, tag, icon: 'console/icon.svg' })
  notification.addEventListener('click', () => {
    focus()
    go(linkTo('overview'))
    notification.close()
  })
}
