import type { Actor } from '../commands/scope.js'
import { counted, firstFew } from '../text/words.js'

const MOST_NAMED = 20

/** An actor is being deactivated. Its row says so already. */
export interface Departure {
  readonly leaver: Actor
  /** Active, and a person if the leaver is one. */
  readonly successor: Actor
}

/** What a departure did to the things of one kind. */
export interface Consequence {
  /** The kind, such as `cron_jobs`. */
  readonly what: string
  readonly fate: 'ended' | 'handed_over' | 'kept'
  readonly count: number
  /** A phrase with no verb, so that it also fits a dry run: `2 cron jobs (4, 9)`. */
  readonly text: string
}

export interface Things {
  readonly what: string
  /** In the singular. */
  readonly noun: string
  /** How a person would find each one. */
  readonly labels: readonly (string | number)[]
  readonly remark?: string
}

export function consequence(
  fate: Consequence['fate'],
  { what, noun, labels, remark }: Things,
): Consequence {
  const list = firstFew(labels, MOST_NAMED)
  const text = `${counted(labels.length, noun)} (${list})${remark ? `, ${remark}` : ''}`
  return { what, fate, count: labels.length, text }
}
