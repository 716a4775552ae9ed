import type { ScriptCall } from '../../../ports/index.js'
import {
  checkLimit,
  LIMITS,
  type OutsideScope,
  shorten,
  toJson,
  type WriteScope,
} from '../../core/index.js'
import { runs, type Wait } from './run-table.js'
import {
  attentionFor,
  isQuestion,
  NO_WAIT,
  type Run,
  type RunStep,
  runSteps,
  UNHELD,
} from './runs.js'

export const LEASE_MS = 15_000
const PENDING_ARGS = 2000

/** The run was aborted, or another driver has it now. */
export class LeaseLost extends Error {}

/** A driver's hold on one run. Each write checks it in its own transaction, so two never drive at once. */
export class Lease {
  constructor(
    public run: Run,
    readonly outside: OutsideScope,
  ) {}

  /** The body's writes and the change to the run commit together. */
  async write<T>(
    body: (scope: WriteScope) => Promise<[change: Partial<Run>, result: T]>,
  ): Promise<T> {
    const [run, result] = await this.outside.write(async (scope) => {
      const stored = await runs.getKnown(scope.tx, this.run.id)
      if (stored.holder !== this.run.holder) throw new LeaseLost()

      const [change, value] = await body(scope)
      const renewed = { id: stored.id, due_at: scope.now + LEASE_MS, ...change }
      await runs.update(scope.tx, [renewed])
      return [{ ...stored, ...renewed }, value] as const
    })
    this.run = { ...run, holder: this.run.holder }
    return result
  }

  change(change: Partial<Run>): Promise<void> {
    return this.write(async () => [change, undefined])
  }

  /** Comes just before a write that cannot commit with its step, so that no other driver repeats it. */
  async markSent(call: ScriptCall): Promise<void> {
    await this.change({
      wait: { for: 'sent', note: noteOf(this.run.wait) },
      pending: pendingOf(call),
    })
    // After a stall, the write may have been given up as lost, and sent again at a person's
    // request.
    if (this.run.due_at - this.outside.services.clock.now() < LEASE_MS / 2) await this.change({})
  }

  /** Takes a step and journals it, as one. */
  record(
    call: ScriptCall,
    take: (scope: WriteScope) => Promise<unknown>,
    {
      ok = true,
      note = noteOf(this.run.wait),
      assumed = false,
      at,
    }: Partial<Pick<RunStep, 'ok' | 'note' | 'assumed' | 'at'>> = {},
  ): Promise<RunStep> {
    const step = this.run.steps + 1
    return this.write(async (scope) => {
      const outcome = toJson((await take(scope)) ?? null)
      checkLimit(LIMITS.stepChars, 'Its answer', outcome.length)
      const args = shorten(call.args, LIMITS.stepChars.max)
      const row = await runSteps.insertOne(scope.tx, {
        run_id: this.run.id,
        step,
        method: call.method,
        version: this.run.version,
        line: call.line,
        args,
        ok,
        outcome,
        at: at ?? scope.now,
        note,
        assumed,
        standing: '',
      })
      return [{ steps: step, status: 'running', wait: NO_WAIT, pending: null }, row]
    })
  }

  /** Lets go of the run, until what it waits for has come. */
  park(call: ScriptCall, waitOf: (scope: WriteScope) => Promise<Wait> | Wait): Promise<undefined> {
    return this.write(async (scope) => {
      const wait = await waitOf(scope)
      const isNew = isQuestion(wait) && wait.for !== this.run.wait.for
      // Whoever answers may not be the starter, who has long stopped looking on.
      const asked = isNew && { questions: this.run.questions + 1, watched_until: 0 }
      return [{ ...parkedAt(call, wait), ...asked }, undefined]
    })
  }
}

export function parkedAt(call: ScriptCall, wait: Wait): Partial<Run> {
  return {
    ...UNHELD,
    ...(wait.for === 'sleep' && { due_at: wait.until }),
    needs_approval: wait.for === 'approval',
    attention: attentionFor(wait),
    status: wait.for === 'continue' ? 'paused' : 'waiting',
    wait,
    pending: pendingOf(call),
  }
}

export function pendingOf({ method, args, line }: ScriptCall): Run['pending'] {
  return { method, line, args: shorten(args, PENDING_ARGS) }
}

function noteOf(wait: Wait): string {
  return ('note' in wait && wait.note) || ''
}
