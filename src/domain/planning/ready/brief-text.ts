import type { NextStep } from '../../../ports/index.js'
import { type Actor, quoted, toJson } from '../../core/index.js'
import type { UnreadTopic } from '../../topics/index.js'
import { type TaskFacts, taskMarks } from '../../tree/index.js'
import type { Change } from './brief-changes.js'

interface Task extends TaskFacts {
  readonly id: number
  readonly title: string
}

export type Section = 'tasks' | 'claims' | 'changes' | 'ready' | 'unread' | 'approvals' | 'waiting'

/** A server of release 0.1 gives neither of these two. */
type AnyBrief = Omit<Brief, 'changes' | 'waiting'> & Partial<Brief>

export interface Brief {
  readonly actor: Pick<Actor, 'id' | 'name' | 'kind' | 'inbox_id'>
  /** Messages that wait for this agent's answer. */
  readonly tasks: readonly {
    readonly id: number
    readonly topic_id: number
    readonly status: string
  }[]
  readonly claims: readonly Task[]
  /** For an agent, newest first. */
  readonly changes: readonly Change[]
  readonly ready: readonly Task[]
  readonly unread: readonly UnreadTopic[]
  readonly approvals: readonly {
    readonly id: number
    readonly agent: string
    readonly summary: string
  }[]
  /** How much of each kind `attention_list` has. */
  readonly waiting: readonly {
    readonly kind: string
    readonly heading: string
    readonly count: number
    readonly more?: true
  }[]
  /** The sections that have more than is shown. */
  readonly more: readonly Section[]
  readonly next: readonly NextStep[]
}

export function briefText({
  actor,
  tasks,
  claims,
  changes = [],
  ready,
  unread,
  approvals,
  waiting = [],
  more,
  next,
}: AnyBrief): string {
  const task = (one: Task) => [`[${one.id}] ${one.title}`, ...taskMarks(one)].join(' ')
  const section = (key: Section, title: string, lines: readonly string[]) => {
    if (lines.length === 0) return []
    const items = more.includes(key) ? [...lines, 'and more'] : lines
    return ['', `## ${title}`, ...items.map((line) => `- ${line}`)]
  }

  return [
    `You are ${actor.name}, ${actor.kind === 'agent' ? 'an agent' : 'a person'} in this pleach workspace.`,
    ...(tasks.length + claims.length + ready.length === 0
      ? ['You have claimed nothing, and no task is ready.']
      : []),
    ...section(
      'tasks',
      'Waiting for your answer',
      tasks.map(({ id, topic_id, status }) => `task ${id} in topic ${topic_id}: ${status}`),
    ),
    ...section('claims', 'Yours', claims.map(task)),
    ...section(
      'changes',
      'Changed since your last write',
      changes.map(({ id, text }) => (id === undefined ? text : `[${id}] ${text}`)),
    ),
    ...section('ready', 'Ready', ready.map(task)),
    ...section(
      'unread',
      'Unread',
      unread.map(
        (topic) =>
          `${topic.unread_count} in topic ${topic.topic_id}, ${quoted(topic.name)} of ${quoted(topic.creative)}`,
      ),
    ),
    ...section(
      'approvals',
      'Waiting for approval',
      approvals.map(({ id, agent, summary }) => `${id}, from ${agent}: ${summary}`),
    ),
    ...section(
      'waiting',
      'Waiting for you',
      waiting.map((kind) => `${kind.heading}: ${kind.count}${kind.more ? '+' : ''}`),
    ),
    '',
    '## Next',
    ...next.map((step) => `- ${step.why}: ${step.tool} ${toJson(step.arguments)}`),
  ].join('\n')
}
