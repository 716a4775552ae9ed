import type { Reader } from '../../ports/index.js'
import { boolean, defineTable, integer, json, oneOf, type RowOf, text } from '../core/index.js'
import type { AttemptStage, Spending } from '../tree/index.js'
import { type FeedbackKind, OPEN_STAGES, type Review } from './rules.js'

/** One agent's work on one task. `rules.ts` says how the columns of its state change. */
export const attempts = defineTable('attempts', {
  columns: {
    creative_id: integer,
    agent_id: integer,

    /** The repository and target, in the worker's words. */
    place: text,
    into: text,
    review: oneOf<Review>(),
    /** With the review `agent`; else 0. */
    reviewer_id: integer,
    /** Its worker runs that agent, so it gets no turn. */
    runs_reviewer: boolean,
    rounds: integer,
    has_check: boolean,

    stage: oneOf<AttemptStage>(),
    round: integer,
    base: text,
    commit: text,
    changed: boolean,
    checked: text,
    approved: text,
    merge: text,
    landed_commit: text,
    needs_person: boolean,
    feedback_kind: oneOf<FeedbackKind | ''>(),
    feedback: text,
    questions: integer,
    has_news: boolean,
    why: text,

    approved_by: integer,
    /** It has failed, and its task is still on hold for that. */
    unsettled: boolean,
    /** The turn in which an agent was asked for its review, or 0. */
    turn_id: integer,
    /** The agent's last words. */
    report: text,
    /** The answers to its agent's questions so far. */
    answers: text,
    session: text,

    /** By agent: its own, and its reviewer's. */
    spendings: json<readonly Spending[]>(),
    /** Their cost, and whether one of them lacks some, for the budget of the place. */
    micros: integer,
    unpriced: boolean,

    /** The secrets of its last leases, the newest first. */
    tokens: json<readonly string[]>(),
    /** The fingerprints of its last reports, so that none counts twice. */
    reports: json<readonly string[]>(),
    lease_ms: integer,
    /** 0 while nobody holds it. One that was abandoned keeps it until its worker reports. */
    lease_until: integer,

    created_at: integer,
    /** When it came to its stage, which orders the queues. */
    updated_at: integer,
    ended_at: integer,
  },
  indexes: {
    creative: ['creative_id'],
    stage: ['stage'],
    unsettled: ['unsettled'],
    queue: ['place', 'stage', 'updated_at'],
    agent: ['agent_id', 'place', 'stage', 'updated_at'],
    unpriced: ['place', 'unpriced'],
  },
})

export type Attempt = RowOf<typeof attempts>

export const BY_A_PERSON = { review: 'person', reviewer_id: 0, runs_reviewer: false } as const

export function isLeased({ lease_until }: Attempt, now: number): boolean {
  return lease_until > now
}

export function lastAttemptOn(tx: Reader, creativeId: number): Promise<Attempt | undefined> {
  return attempts.first(tx, { index: 'creative', equal: [creativeId], descending: true })
}

export function allOpenAttempts(tx: Reader): Promise<Attempt[]> {
  return attempts.find(tx, { index: 'stage', equal: [OPEN_STAGES] })
}

/** In the order in which they came to it. */
export function landingQueue(tx: Reader, place: string): Promise<Attempt[]> {
  return attempts.find(tx, { index: 'queue', equal: [place, 'landing'] })
}
