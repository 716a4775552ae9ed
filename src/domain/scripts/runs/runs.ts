import { PleachError } from '../../../ports/index.js'
import { actors, isDeactivated } from '../../access/index.js'
import {
  type Actor,
  boolean,
  type Cause,
  defineTable,
  integer,
  type RowOf,
  type Scope,
  step,
  text,
  unique,
  type WriteScope,
} from '../../core/index.js'
import { type Entity, entityVersions, NEVER } from '../definitions/entities.js'
import { runs, type Wait } from './run-table.js'

export const NO_WAIT: Wait = { for: 'nothing' }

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
    line: integer,
    args: text,
    ok: boolean,
    outcome: text,
    at: integer,
  },
  unique: { run: ['run_id', 'step'] },
})

export type Run = RowOf<typeof runs>
export type RunStep = RowOf<typeof runSteps>

export const UNHELD = { holder: '', due_at: NEVER, needs_approval: false }

export function isOver({ status }: Pick<Run, 'status'>): boolean {
  return status === 'succeeded' || status === 'failed' || status === 'aborted'
}

export interface Start {
  readonly script: Entity
  readonly input: string
  readonly cause: Cause
  /** Why it must not run, if it must not. */
  readonly error?: string
  readonly debug?: boolean
  readonly trigger?: string
}

/** The scope's actor is the starter. A run that must not run is still recorded, as failed. */
export async function startRun(
  { tx, actor, now, services }: WriteScope,
  { script, input, cause, error: refusal, debug, trigger = '' }: Start,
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
      : { status: 'failed', ended_at: now }),
    error: error && `It was not started. ${error}`,
    error_line: 0,
    created_at: now,
  })
  await runDocuments.insert(tx, [{ id: run.id, input, result: '' }])
  return run
}

export function maySee(actor: Actor, run: Run): boolean {
  return actor.operator || run.starter_id === actor.id
}

export async function requireRun({ tx, actor }: Scope, id: number): Promise<Run> {
  const run = await runs.getOne(tx, id)
  if (run && maySee(actor, run)) return run
  throw new PleachError('not_found', `Run ${id} does not exist, or belongs to someone else.`, {
    next: [step('See your runs', 'history')],
  })
}
