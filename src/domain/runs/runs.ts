import type { Reader, ScriptCall } from '../../ports/index.js'
import { step } from '../commands/command.js'
import { PleachError } from '../commands/refusal.js'
import type { Actor, Scope, WriteScope } from '../commands/scope.js'
import { MOST_HOPS } from '../dispatch/routing.js'
import { type Entity, entityVersions, NEVER } from '../entities/entities.js'
import { unique } from '../storage/collections.js'
import { boolean, integer, json, oneOf, text } from '../storage/columns.js'
import { defineTable, type RowOf } from '../storage/table.js'

/** Runs that a trigger may have waiting for a driver, so that it cannot flood the store. */
const MOST_BACKLOG = 200

export type RunStatus = 'running' | 'paused' | 'waiting' | 'succeeded' | 'failed' | 'aborted'

/** Why the next step has not been taken, or what it has to know when it is. */
export type Wait =
  | { readonly for: 'nothing' | 'continue' }
  | { readonly for: 'sleep'; readonly until: number }
  | { readonly for: 'approval'; readonly approval_id: number }
  | { readonly for: 'answer'; readonly topic_id: number; readonly question: string }
  /** `sent` is set before a write leaves, and becomes `lost` if its outcome never came. */
  | { readonly for: 'sent' | 'lost' }
  | { readonly for: 'answered'; readonly value: unknown }

export const NO_WAIT: Wait = { for: 'nothing' }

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
    script: ['script'],
    trigger: ['trigger', 'status'],
  },
})

/** By the id of their run, as JSON. Apart from it, since a run's row is written at every step. */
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
  readonly hops: number
  readonly debug?: boolean
  readonly trigger?: string
}

/** The scope's actor is the starter. A run that must not run is still recorded, as failed. */
export async function startRun(
  { tx, actor, now, services }: WriteScope,
  { script, input, hops, debug, trigger = '' }: Start,
): Promise<Run> {
  const { author_id } = await entityVersions.getKnown(tx, script.version_id)
  const error = await whyNotStart(tx, hops, trigger)

  const run = await runs.insertOne(tx, {
    script: script.name,
    version_id: script.version_id,
    version: script.version,
    starter_id: actor.id,
    limited_by: unique([author_id, ...(actor.limitedBy ?? []).map(({ id }) => id)]).filter(
      (id) => id !== actor.id,
    ),
    trigger,
    hops,
    seed: services.random.token(),
    steps: 0,
    allowed_steps: debug ? 0 : NEVER,
    wait: NO_WAIT,
    pending: null,
    ...UNHELD,
    ...(error === ''
      ? { status: 'running', due_at: now, ended_at: 0 }
      : { status: 'failed', ended_at: now }),
    error,
    error_line: 0,
    created_at: now,
  })
  await runDocuments.insert(tx, [{ id: run.id, input, result: '' }])
  return run
}

/** Empty for a run that may start. */
async function whyNotStart(tx: Reader, hops: number, trigger: string): Promise<string> {
  if (hops >= MOST_HOPS)
    return `It was not started: ${MOST_HOPS} runs and turns in a row led to it, so it looks like a loop that triggers itself.`
  if (trigger === '') return ''

  const going = { index: 'trigger', equal: [trigger, 'running'], limit: MOST_BACKLOG } as const
  if ((await runs.find(tx, going)).length < MOST_BACKLOG) return ''
  return `It was not started: its trigger has ${MOST_BACKLOG} runs going already.`
}

export function maySee(actor: Actor, run: Run): boolean {
  return actor.operator || run.starter_id === actor.id
}

export async function requireRun({ tx, actor }: Scope, id: number): Promise<Run> {
  const run = await runs.getOne(tx, id)
  if (run && maySee(actor, run)) return run
  throw new PleachError('not_found', `Run ${id} does not exist, or is another's.`, {
    next: [step('See your runs', 'history')],
  })
}
