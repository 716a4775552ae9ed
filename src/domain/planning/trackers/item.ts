import type { Findings } from '../import/findings.js'

export const TRACKER_NAMES = {
  beads: 'Beads',
  taskmaster: 'Task Master',
  backlog: 'Backlog.md',
} as const

export type Format = keyof typeof TRACKER_NAMES

export interface TrackerFile {
  readonly path: string
  readonly content: string
}

export type State = 'open' | 'held' | 'done' | 'cancelled'

export interface Comment {
  readonly author: string
  readonly text: string
  readonly createdAt?: number
}

/** How one item names another. */
export interface Reference {
  readonly key: string
  /** As the tracker wrote it. */
  readonly id: string
}

export interface Withheld {
  /** A blocker keeps the first from being offered, an assignee the second, and only a hold the third. */
  readonly kind: 'blocked' | 'taken' | 'held'
  readonly reason: string
}

/** The reason of an item that waits for plain blockers, which need no report. */
export const BLOCKED = 'blocked'

/** An issue or a task, in words that belong to no one tracker. */
export interface Item {
  /** Unique in its tracker, and the same in the next export. */
  readonly key: string
  /** What people call it. */
  readonly id: string
  readonly title: string
  /** The Markdown under the title, with every field that has text. */
  readonly body: string
  readonly state: State
  /** The tracker's own word for the state, where pleach has none. */
  readonly stateTag?: string
  /** Why the tracker does not offer it as work, where its state does not say so. */
  readonly withheld?: Withheld
  readonly priority?: number
  readonly labels: readonly string[]
  readonly assignees: readonly string[]
  readonly createdAt?: number
  /** The first that exists is the parent. */
  readonly parents: readonly Reference[]
  readonly blockers: readonly Reference[]
  readonly mentions: readonly Reference[]
  readonly comments: readonly Comment[]
  /** It only holds other items, and is no work itself. */
  readonly isGroup?: boolean
}

export interface Tracker {
  readonly format: Format
  readonly items: readonly Item[]
  readonly findings: Findings
}
