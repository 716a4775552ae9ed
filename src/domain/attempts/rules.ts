import type { AttemptStage } from '../tree/index.js'

export const OPEN_STAGES = ['working', 'checking', 'in_review', 'landing', 'asking'] as const

export type Review = 'person' | 'agent' | 'none'

/** What sent the work back. `check` is of the work itself, `merged_check` of its merge with the target. */
export type FeedbackKind = 'agent_failed' | 'check' | 'review' | 'conflict' | 'merged_check'

/** What an attempt began with, and keeps. */
export interface Policy {
  readonly review: Review
  readonly rounds: number
  readonly has_check: boolean
}

export interface State {
  readonly stage: AttemptStage
  readonly round: number
  /** The work that was last submitted, and the target's commit that it is on. */
  readonly commit: string
  readonly base: string
  readonly changed: boolean
  /** The commits that passed the check and the review. */
  readonly checked: string
  readonly approved: string
  /** The merge of `commit` with the target that passed the check. Only that may land. */
  readonly merge: string
  readonly landed_commit: string
  /** The review is a person's, whatever the policy says. */
  readonly needs_person: boolean
  /** What this round is told of the last. */
  readonly feedback_kind: FeedbackKind | ''
  readonly feedback: string
  /** How many questions of its agent are open. */
  readonly questions: number
  /** What they were answered. */
  readonly answers: string
  /** An answer has come that the running round was not told. */
  readonly has_news: boolean
  /** Why it ended unlanded, or why its worker let go of it. */
  readonly why: string
}

export type AttemptEvent =
  | { kind: 'taken' }
  | { kind: 'worked'; commit: string; base: string; changed: boolean }
  | { kind: 'agent_failed'; why: string }
  | { kind: 'asked' }
  | { kind: 'answered' }
  | { kind: 'checked'; commit: string; passed: boolean; output: string }
  | { kind: 'approved'; commit: string }
  | { kind: 'sent_back'; commit: string; comments: string }
  | { kind: 'no_verdict'; why: string }
  | { kind: 'conflict'; files: readonly string[] }
  | { kind: 'merged_check'; commit: string; passed: boolean; output: string }
  | { kind: 'landed'; commit: string }
  | { kind: 'released'; why: string }
  | { kind: 'abandoned'; why: string }

/** The event does not fit. The text follows "The attempt". */
export interface Refused {
  readonly refused: string
}

export const FIRST_STATE: State = {
  stage: 'working',
  round: 1,
  commit: '',
  base: '',
  changed: false,
  checked: '',
  approved: '',
  merge: '',
  landed_commit: '',
  needs_person: false,
  feedback_kind: '',
  feedback: '',
  questions: 0,
  answers: '',
  has_news: false,
  why: '',
}

const FITS: Record<AttemptEvent['kind'], readonly AttemptStage[]> = {
  taken: OPEN_STAGES,
  worked: ['working'],
  agent_failed: ['working'],
  asked: ['working', 'asking'],
  answered: ['working', 'asking'],
  checked: ['checking'],
  approved: ['in_review'],
  sent_back: ['in_review'],
  no_verdict: ['in_review'],
  conflict: ['landing'],
  merged_check: ['landing'],
  // The branch may have moved just before the attempt was abandoned. That cannot be taken back.
  landed: ['landing', 'abandoned'],
  released: OPEN_STAGES,
  abandoned: OPEN_STAGES,
}

export const SETBACKS: Record<FeedbackKind, string> = {
  agent_failed: 'the agent failed',
  check: 'the check failed',
  review: 'the review sent it back',
  conflict: 'it conflicts with the target',
  merged_check: 'the check failed once the target was merged in',
}

export function isOpen({ stage }: Pick<State, 'stage'>): boolean {
  return OPEN_STAGES.some((open) => open === stage)
}

export function stageWords(stage: AttemptStage): string {
  return stage.replace('_', ' ')
}

/** What an event changes. */
export function advance(now: State & Policy, event: AttemptEvent): Partial<State> | Refused {
  if (!FITS[event.kind].includes(now.stage)) return { refused: `is ${stageWords(now.stage)}` }

  switch (event.kind) {
    case 'taken':
      return { why: '', has_news: false }
    case 'worked': {
      const { commit, base, changed } = event
      const work = { commit, base, changed, checked: '', approved: '', merge: '' }
      const isSame = now.feedback_kind === 'review' && commit === now.commit && now.answers === ''
      const note = isSame && { why: 'It is the work that was sent back, unchanged.' }
      return { ...work, ...(interlude(now) ?? { ...afterWork(now, changed), ...note }) }
    }
    case 'agent_failed':
      return interlude(now) ?? back(now, 'agent_failed', event.why)
    case 'asked':
      return { questions: now.questions + 1 }
    case 'answered': {
      const questions = Math.max(0, now.questions - 1)
      return { questions, has_news: true, ...(questions === 0 && { stage: 'working' }) }
    }
    case 'checked':
      if (event.commit !== now.commit) return otherWork(now, event.commit)
      if (!event.passed) return back(now, 'check', event.output)
      return { checked: now.commit, stage: afterCheck(now) }
    case 'approved':
      if (event.commit !== now.commit) return otherWork(now, event.commit)
      return { approved: now.commit, stage: now.changed ? 'landing' : 'landed', why: '' }
    case 'sent_back':
      if (event.commit !== now.commit) return otherWork(now, event.commit)
      return back(now, 'review', event.comments)
    case 'no_verdict':
      return { needs_person: true, why: event.why }
    case 'conflict':
      return back(now, 'conflict', event.files.join('\n'))
    case 'merged_check':
      return event.passed ? { merge: event.commit } : back(now, 'merged_check', event.output)
    case 'landed':
      if (event.commit !== now.merge)
        return { refused: `has no passed check of the merge ${event.commit}` }
      return { stage: 'landed', landed_commit: event.commit, why: '' }
    case 'released':
      return { why: event.why, ...(now.questions > 0 && { stage: 'asking' }) }
    case 'abandoned':
      return { stage: 'abandoned', why: event.why }
  }
}

/** A round in which the agent asked something is not its last word, and so is not counted. */
export function interlude({ questions, has_news }: State): Partial<State> | undefined {
  if (questions > 0) return { stage: 'asking' }
  return has_news ? { stage: 'working' } : undefined
}

function afterWork(policy: Policy, changed: boolean): Partial<State> {
  if (!changed) return { stage: 'in_review', needs_person: policy.review === 'none' }
  return { stage: policy.has_check ? 'checking' : afterCheck(policy), needs_person: false }
}

function afterCheck({ review }: Policy): AttemptStage {
  return review === 'none' ? 'landing' : 'in_review'
}

function back(now: State & Policy, kind: FeedbackKind, feedback: string): Partial<State> {
  const told = { feedback_kind: kind, feedback, checked: '', approved: '', merge: '' }
  if (now.round < now.rounds) return { ...told, stage: 'working', round: now.round + 1, why: '' }
  return { ...told, stage: 'failed', why: `In round ${now.round}, the last, ${SETBACKS[kind]}.` }
}

function otherWork({ commit }: State, given: string): Refused {
  return { refused: `is at commit ${commit}, not ${given}` }
}
