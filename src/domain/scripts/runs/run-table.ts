import type { ScriptCall } from '../../../ports/index.js'
import { boolean, defineTable, integer, json, oneOf, text } from '../../core/index.js'

export type RunStatus = 'running' | 'paused' | 'waiting' | 'succeeded' | 'failed' | 'aborted'

/** Why the next step has not been taken, or the input that it needs when it is. */
export type Wait =
  | { readonly for: 'nothing' | 'continue' }
  | { readonly for: 'sleep'; readonly until: number }
  | { readonly for: 'approval'; readonly approval_id: number }
  | { readonly for: 'answer'; readonly topic_id: number; readonly question: string }
  /** A read is on its way. After a crash it is simply sent again. */
  | { readonly for: 'response' }
  /** It is set before a write leaves, and becomes `lost` if the outcome never came. */
  | { readonly for: 'sent'; readonly note?: string }
  | { readonly for: 'lost'; readonly why?: string }
  /** Someone has decided, and the `note` goes into the journal. */
  | { readonly for: 'again'; readonly note: string }
  | { readonly for: 'answered'; readonly value: unknown; readonly note?: string }

/** Who settled the last question, and whether they gave its number. */
export interface LastAnswer {
  readonly actor_id: number
  readonly to: Wait['for']
  readonly is_named: boolean
}

/** Why it is on the list of what waits for a person. A question is there by itself. */
export type Attention = '' | 'lost' | 'paused' | 'failed'

export const runs = defineTable('runs', {
  columns: {
    script: text,
    /** The version that it began with, and keeps. */
    version_id: integer,
    version: integer,
    starter_id: integer,
    /** It may do only what each of these may too: the script's author, and those of a parent run. */
    limited_by: json<readonly number[]>(),
    /** The name of the trigger that started it, if one did. */
    trigger: text,
    hops: integer,
    chain: text,
    seed: text,
    status: oneOf<RunStatus>(),
    steps: integer,
    /** It pauses before the step after this many. */
    allowed_steps: integer,
    wait: json<Wait>(),
    /** The call that it stands at, with the start of its arguments. */
    pending: json<Omit<ScriptCall, 'at'> | null>(),
    /** The driver that has it, until `due_at`. */
    holder: text,
    /** When a driver should take it up. */
    due_at: integer,
    needs_approval: boolean,
    /** How often it has asked a question, or what became of a write. The last may be open. */
    questions: integer,
    last_answer: json<LastAnswer | null>(),
    /** 1, and one more with each retry. */
    attempt: integer,
    attention: oneOf<Attention>(),
    /** Until then its starter is taken to be looking on, so a failure needs no notice. */
    watched_until: integer,
    error: text,
    error_line: integer,
    created_at: integer,
    ended_at: integer,
  },
  indexes: {
    due: ['due_at'],
    status: ['status'],
    approval: ['needs_approval'],
    starter: ['starter_id'],
    attention: ['attention'],
    starter_attention: ['starter_id', 'attention'],
    script: ['script'],
    trigger: ['trigger', 'status'],
  },
})
