import { CircleAlert, type LucideIcon } from 'lucide-preact'
import type { ComponentChildren, VNode } from 'preact'
import type { PleachError } from '../../../../ports/index.js'

interface EmptyProps {
  readonly icon: LucideIcon
  readonly title: string
  /** What to do about it. */
  readonly children?: ComponentChildren
}

export function Empty({ icon: Icon, title, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon size={24} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  )
}

/** What stands in for an answer that has not come, or was refused. */
export function Pending({ refusal }: { refusal?: PleachError }): VNode {
  if (!refusal) return <p class="loading">Loading…</p>
  return (
    <Empty
      icon={CircleAlert}
      title={refusal.code === 'not_found' ? 'Not found' : 'This cannot be shown'}
    >
      <p>{refusal.message}</p>
    </Empty>
  )
}

/** The same in the place of a whole view. */
export function PendingView({ refusal }: { refusal?: PleachError }): VNode {
  return (
    <div class="view">
      <Pending refusal={refusal} />
    </div>
  )
}
