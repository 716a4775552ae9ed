import { Bot } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import { checksum } from '../../../../domain/core/index.js'
import { type Actor, useViewer } from '../api/viewer.js'
import { Shared, useShared } from '../shared-value.js'

const HUES = 6
const MINUTE = 60_000

function useActor(name: string): Actor | undefined {
  const { team, former } = useViewer()
  return [...team, ...former].find((actor) => actor.name === name)
}

/** Anyone may have any display name, so the unique name always stands beside it. */
export function ActorName({ name, actor }: { name: string; actor?: Actor }): VNode {
  const listed = useActor(name)
  const shown = (actor ?? listed)?.display_name
  if (shown === undefined) return <bdi>{name}</bdi>
  return (
    <>
      <bdi>{shown}</bdi> <bdi class="handle">@{name}</bdi>
    </>
  )
}

/** The same, where only text can go. */
export function nameText({ name, display_name }: Pick<Actor, 'name' | 'display_name'>): string {
  return display_name === undefined ? name : `${display_name} (@${name})`
}

export function Avatar({ name, isSmall }: { name: string; isSmall?: boolean }): VNode {
  const isAgent = useActor(name)?.kind === 'agent'
  const hue = parseInt(checksum(name), 36) % HUES
  return (
    <span
      class={`avatar hue-${hue} ${isAgent ? 'agent' : ''} ${isSmall ? 'small' : ''}`}
      aria-hidden="true"
    >
      {isAgent ? <Bot size={isSmall ? 13 : 18} /> : Array.from(name)[0]?.toUpperCase()}
    </span>
  )
}

export function Who({ name }: { name: string }): VNode {
  return (
    <span class="who">
      <Avatar name={name} isSmall />
      <ActorName name={name} />
    </span>
  )
}

export type Tone = 'green' | 'blue' | 'amber' | 'red' | 'plain'

export function Pill({
  tone = 'plain',
  title,
  children,
}: {
  tone?: Tone
  title?: string
  children: ComponentChildren
}): VNode {
  return (
    <span class={`pill ${tone}`} title={title}>
      {children}
    </span>
  )
}

export function Count({ count, of }: { count: number; of: string }): VNode | null {
  if (count === 0) return null
  return (
    <span class="count">
      {count > 99 ? '99+' : count}
      <span class="unseen"> {of}</span>
    </span>
  )
}

const now = new Shared(Date.now())
setInterval(() => now.set(Date.now()), MINUTE)

const exactly = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
const byDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

export function When({ time }: { time: string }): VNode {
  useShared(now)
  const date = new Date(time)
  const minutes = Math.floor((Date.now() - date.getTime()) / MINUTE)
  const text =
    minutes < -1 || minutes >= 7 * 24 * 60
      ? byDay.format(date)
      : minutes < 1
        ? 'just now'
        : minutes < 60
          ? `${minutes} min ago`
          : minutes < 24 * 60
            ? `${Math.floor(minutes / 60)} h ago`
            : `${Math.floor(minutes / (24 * 60))} d ago`
  return (
    <time dateTime={time} title={exactly.format(date)}>
      {text}
    </time>
  )
}
