import { actorsById } from '../access/index.js'
import { byId, isoTime, present, type Scope, unique } from '../core/index.js'
import { type AttemptStage, creatives } from '../tree/index.js'
import type { Attempt } from './attempts.js'
import { type FeedbackKind, type Review, stageWords } from './rules.js'

/** An attempt, without its long texts. */
export interface AttemptPayload {
  readonly id: number
  readonly creative_id: number
  readonly title: string
  readonly agent: string
  readonly stage: AttemptStage
  readonly round: number
  readonly rounds: number
  readonly into: string
  readonly has_check: boolean
  /** Who reviews it as things stand. */
  readonly review: Review
  /** With the review `agent`: its name. */
  readonly reviewer?: string
  /** The work that was last submitted, the target's commit that it is on, and whether they differ. */
  readonly commit?: string
  readonly base?: string
  readonly changed?: boolean
  /** The merge that passed the check. If the target holds it, the attempt has landed. */
  readonly merge?: string
  readonly landed_commit?: string
  /** Why it ended unlanded, or why its worker let go of it. */
  readonly why?: string
  readonly created_at: string
  readonly ended_at?: string
}

/** With what its worker needs for the next step. */
export interface HandedAttempt extends AttemptPayload {
  /** What sent the work back for this round. */
  readonly feedback?: { readonly kind: FeedbackKind; readonly text: string }
  /** The answers to all of its agent's questions. */
  readonly answers?: string
  /** The agent's last words. */
  readonly report?: string
  readonly session?: string
}

export function reviewOf({ review, needs_person }: Attempt): Review {
  return needs_person ? 'person' : review
}

/** For attempts whose tasks the caller may read. */
export async function attemptPayloads(
  { tx }: Scope,
  rows: readonly Attempt[],
): Promise<AttemptPayload[]> {
  const [names, tasks] = await Promise.all([
    actorsById(
      tx,
      rows.flatMap((row) => [row.agent_id, row.reviewer_id]),
    ),
    creatives.get(tx, unique(rows.map((row) => row.creative_id))).then(byId),
  ])
  return rows.map((row) => {
    const { id, creative_id, stage, round, rounds, into, has_check } = row
    const { commit, base, changed, merge, landed_commit, why } = row
    const review = reviewOf(row)
    return {
      id,
      creative_id,
      title: tasks.get(creative_id)?.title ?? '',
      agent: names.get(row.agent_id)?.name ?? '',
      stage,
      round,
      rounds,
      into,
      has_check,
      review,
      ...(review === 'agent' && { reviewer: names.get(row.reviewer_id)?.name }),
      ...(commit !== '' && { commit, base, changed }),
      ...(merge !== '' && { merge }),
      ...(landed_commit !== '' && { landed_commit }),
      ...(why !== '' && { why }),
      created_at: isoTime(row.created_at),
      ...(row.ended_at !== 0 && { ended_at: isoTime(row.ended_at) }),
    }
  })
}

export async function attemptPayload(scope: Scope, row: Attempt): Promise<AttemptPayload> {
  return present((await attemptPayloads(scope, [row]))[0], 'payload of an attempt')
}

export async function handedAttempt(scope: Scope, row: Attempt): Promise<HandedAttempt> {
  const { feedback_kind, feedback, answers, report, session } = row
  return {
    ...(await attemptPayload(scope, row)),
    ...(feedback_kind !== '' && { feedback: { kind: feedback_kind, text: feedback } }),
    ...(answers !== '' && { answers }),
    ...(report !== '' && { report }),
    ...(session !== '' && { session }),
  }
}

export function attemptLine({ creative_id, title, stage, round, rounds }: AttemptPayload): string {
  return `[${creative_id}] ${title}: ${stageWords(stage)}, round ${round} of ${rounds}`
}
