import type { Standing } from '../../../domain/attempts/index.js'
import type { Usage, WorkerRequest } from './worker-terms.js'

/** What `pleach work --ready` is asked to do. */
export interface PlanRequest extends Omit<WorkerRequest, 'log' | 'verbose'> {
  /** The user's own shell lines. */
  readonly setup?: string
  readonly check?: string
  /** `person`, `none`, a coding client or an agent's name. */
  readonly review: string
  readonly rounds: number
  readonly into?: string
  readonly remote?: string
  /** Tick each task's box as it lands, in the files that are tied under this repository's name. */
  readonly tick?: { readonly repository: string | undefined }
  readonly under?: number
  readonly tags?: readonly string[]
  readonly maxCost?: number
  readonly maxAttempts?: number
  readonly tell: (event: PlanEvent) => void
}

/** A lane's number from 1, or the one queue of landings. */
export type Lane = number | 'landing'

export type Step = 'preparing' | 'setup' | 'working' | 'checking' | 'reviewing' | 'landing'

export interface PlanTask {
  /** The Creative's. */
  readonly id: number
  /** Users' text, of any length. */
  readonly title: string
  readonly round: number
}

/**
 * Why a lane let go of a task. `sent_back` waits for its next round, `released` keeps its stage for
 * whoever takes it next, and `lost` was abandoned or taken over.
 */
export type Ending =
  'landed' | 'queued' | 'in_review' | 'asking' | 'sent_back' | 'failed' | 'released' | 'lost'

/** What the worker tells its display. No text holds a secret, but any may hold control characters. */
export type PlanEvent =
  /** Once, when the repository, the program and the check have been found sound. */
  | {
      readonly type: 'started'
      readonly agent: string
      readonly into: string
      readonly lanes: number
    }
  /** A lane has a task, and begins a step of it. `why` is the cause of a later round. */
  | {
      readonly type: 'step'
      readonly lane: Lane
      readonly task: PlanTask
      readonly step: Step
      readonly why?: string
    }
  /** Whole lines of the agent, the setup or the check. Before `started`, they have no task. */
  | { readonly type: 'log'; readonly lane?: Lane; readonly task?: PlanTask; readonly text: string }
  /** What one run of an agent or the reviewer used. */
  | { readonly type: 'used'; readonly task: PlanTask; readonly usage: Usage }
  /** The lane is free again. */
  | {
      readonly type: 'ended'
      readonly lane: Lane
      readonly task: PlanTask
      readonly ending: Ending
      readonly why?: string
    }
  /** No agent starts, or nothing lands, until `resumed`. */
  | { readonly type: 'paused'; readonly what: 'agent' | 'review' | 'landing'; readonly why: string }
  | { readonly type: 'resumed'; readonly what: 'agent' | 'review' | 'landing' }
  /** Whole sentences for the person at the terminal. */
  | { readonly type: 'notice'; readonly text: string }

/** The answer of `pleach work --ready`, which `--json` prints. */
export interface PlanReport {
  readonly agent: string
  readonly into: string
  /** `stopped` is by a signal. */
  readonly end: 'drained' | 'stopped'
  /** What this worker landed: how many, and the last hundred. */
  readonly landed_count: number
  readonly landed: readonly { readonly id: number; readonly title: string }[]
  /** The runs of this worker's agent. */
  readonly rounds: number
  /** Of this worker's agent and reviewer. Without `cost_usd`, they report no cost. */
  readonly usage?: Usage
  /** Why the worker was paused when it ended. */
  readonly paused: readonly string[]
  /** Where the open tasks stand. There is none if the store was away. */
  readonly standing?: Standing
}
