import { PleachError } from '../../../ports/index.js'
import { actors, isDeactivated } from '../../access/index.js'
import {
  type Actor,
  boolean,
  type Cause,
  defineTable,
  integer,
  oneOf,
  type RowOf,
  type Scope,
  step,
  text,
  toJson,
  unique,
  type WriteScope,
} from '../../core/index.js'
import { type Entity, entityVersions, NEVER } from '../definitions/entities.js'
import { type Attention, runs, type Wait } from './run-table.js'

export const NO_WAIT: Wait = { for: 'nothing' }

/** What a purge leaves of a run's documents and steps. */
export const PURGED = toJson('[purged]')

/** How long whoever starts a run by hand is taken to look on. */
const WATCHED_MS = 60_000

/**
 * A step is replayed unless a retry has set it aside, as one of these:
 * - `redone`: it failed, or someone asked for it again, so the call may be made anew.
 * - `doubtful`: a failed write that may have happened. A person decides before it is sent again.
 * - `spare`: it went well after the step that failed. The same call gets its outcome.
 * - `owed`: the same, but from before. Until the script has made that call, it may do nothing new.
 * - `reused`: a later step has its outcome.
 */
export type Standing = '' | 'redone' | 'doubtful' | 'spare' | 'owed' | 'reused'

/**
 * By the id of their run, as JSON. A separate table, since a run's row is written at every step.
 */
export const runDocuments = defineTable('run_documents', { columns: { input: text, result: text } })

/** The journal. Arguments and outcome are JSON. */
export const runSteps = defineTable('run_steps', {
  columns: {
    run_id: integer,
    step: integer,
    method: text,
    /** Of the script, which a retry may change. 0 in a step from before it was kept. */
    version: integer,
    line: integer,
    args: text,
    ok: boolean,
    outcome: text,
    at: integer,
    /** Where its outcome came from, if not from the call itself. */
    note: text,
    /** Its outcome was lost, and someone gave one in its place. */
    assumed: boolean,
    standing: oneOf<Standing>(),
  },
  unique: { run: ['run_id', 'step'] },
})

export type Run = RowOf<typeof runs>
export type RunStep = RowOf<typeof runSteps>

export const UNHELD = { holder: '', due_at: NEVER, needs_approval: false, attention: '' } as const

export function isOver({ status }: Pick<Run, 'status'>): boolean {
  return status === 'succeeded' || status === 'failed' || status === 'aborted'
}

export function refuseEnded(run: Run): Run {
  if (!isOver(run)) return run
  throw new PleachError('conflict', `Run ${run.id} has ended: it is ${run.status}.`, {
    next: [step('See its calls', 'history', { run: String(run.id) })],
  })
}

/** Of a run that is parked with this wait. */
export function attentionFor(wait: Wait): Attention {
  if (wait.for === 'continue') return 'paused'
  return wait.for === 'lost' ? 'lost' : ''
}

export function isQuestion(wait: Wait): boolean {
  return wait.for === 'answer' || wait.for === 'lost'
}

/** The number by which an answer names what it answers. */
export function openQuestion(run: Run): number | undefined {
  return run.holder === '' && isQuestion(run.wait) ? run.questions : undefined
}

export interface Start {
  readonly script: Entity
  readonly input: string
  readonly cause: Cause
  /** Why it must not run, if it must not. */
  readonly error?: string
  readonly debug?: boolean
  readonly trigger?: string
  /** Its starter waits for the outcome. */
  readonly isWatched?: boolean
}

/** The scope's actor is the starter. A run that must not run is still recorded, as failed. */
export async function startRun(
  { tx, actor, now, services }: WriteScope,
  { script, input, cause, error: refusal, debug, trigger = '', isWatched }: Start,
): Promise<Run> {
  const { author_id } = await entityVersions.getKnown(tx, script.version_id)
  const author = author_id === actor.id ? actor : await actors.getKnown(tx, author_id)
  const orphaned = `Its author, ${author.name}, is deactivated. Apply the script again, to become its author.`
  const error = refusal ?? (isDeactivated(author) ? orphaned : '')

  const run = await runs.insertOne(tx, {
    script: script.name,
    version_id: script.version_id,
    version: script.version,
    starter_id: actor.id,
    limited_by: unique([author_id, ...(actor.limitedBy ?? []).map(({ id }) => id)]).filter(
      (id) => id !== actor.id,
    ),
    trigger,
    ...cause,
    seed: services.random.token(),
    steps: 0,
    allowed_steps: debug ? 0 : NEVER,
    wait: NO_WAIT,
    pending: null,
    ...UNHELD,
    ...(error === ''
      ? { status: 'running', due_at: now, ended_at: 0 }
      : { status: 'failed', ended_at: now, attention: trigger ? 'failed' : '' }),
    questions: 0,
    attempt: 1,
    last_answer: null,
    watched_until: isWatched ? now + WATCHED_MS : 0,
    error: error && `It was not started. ${error}`,
    error_line: 0,
    created_at: now,
  })
  await runDocuments.insert(tx, [{ id: run.id, input, result: '' }])
  return run
}

export function maySee(actor: Actor, run: Pick<Run, 'starter_id'>): boolean {
  return actor.operator || run.starter_id === actor.id
}

export async function requireRun({ tx, actor }: Scope, id: number): Promise<Run> {
  const run = await runs.getOne(tx, id)
  if (run && maySee(actor, run)) return run
  throw new PleachError('not_found', `Run ${id} does not exist, or belongs to someone else.`, {
    next: [step('See your runs', 'history')],
  })
}
