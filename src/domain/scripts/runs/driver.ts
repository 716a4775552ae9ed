import { PleachError, StoreError } from '../../../ports/index.js'
import { OWNER_ID } from '../../access/index.js'
import { approvals } from '../../approvals/index.js'
import { causedBy, NO_CAUSE, type OutsideScope, type Resume, type Scope } from '../../core/index.js'
import { abortRun } from './abort.js'
import { drive, finish } from './drive.js'
import { Lease, LEASE_MS, LeaseLost } from './lease.js'
import { runs } from './run-table.js'
import { isOver, type Run } from './runs.js'
import type { ActAs } from './tool-step.js'

/** Each takes a thread and its memory. */
const MOST_AT_ONCE = 8

/** How soon an abort from another process is noticed. */
const WATCH_MS = 500

/** A short-lived process has exited by then, and leaves its runs to others. */
const FIRST_LOOK_MS = 25

/** Executes runs in the background of one workspace object. */
export class Driver {
  private readonly driving = new Map<number, Promise<void>>()
  /**
   * The runs that this process started, which it takes up again whenever they are due. One loop
   * drives them all, so each keeps the asynchronous context of its own call, for middleware.
   */
  private readonly attended = new Map<number, Resume | undefined>()
  private readonly closing = new AbortController()
  /** Ends the present wait, for something that no table announces. */
  private nudge = new AbortController()
  private attending: Promise<void> | undefined

  constructor(
    private readonly actAs: ActAs,
    private readonly captureContext?: () => Resume,
  ) {}

  attend(runId: number, context = this.captureContext?.()): void {
    if (this.closing.signal.aborted) return
    this.attended.set(runId, context)
    this.nudge.abort()
    this.attending ??= this.keepAttending().finally(() => (this.attending = undefined))
  }

  /** Takes up runs that are due, whoever started them. Resolves to when the next one is. */
  async takeUpDue(): Promise<number | undefined> {
    const { due, next } = await this.system.read(dueRuns)
    for (const { id } of due) this.attend(id, this.attended.get(id))
    return next
  }

  /** Each run stops after the step that it is in, and is free for another process at once. */
  async close(): Promise<void> {
    this.closing.abort()
    this.nudge.abort()
    await this.attending
    await Promise.all(this.driving.values())
  }

  private get system(): OutsideScope {
    return this.actAs(OWNER_ID, [], NO_CAUSE)
  }

  private async keepAttending(): Promise<void> {
    const { system } = this
    const { signal } = this.closing
    await system.services.clock.sleep(FIRST_LOOK_MS, signal)

    const wait = {
      tables: [runs.schema.name, approvals.schema.name],
      seconds: 60,
      pollMs: WATCH_MS,
    }
    while (this.attended.size > 0 && !signal.aborted) {
      this.nudge = new AbortController()
      await system
        .waitFor({ ...wait, signal: this.nudge.signal }, () => this.look())
        .catch((error: unknown) => this.pauseAfter(error))
    }
  }

  private async pauseAfter(error: unknown): Promise<void> {
    const { services } = this.system
    // Closing the workspace ends its waits with an error, which is no fault.
    if (!this.closing.signal.aborted) services.onFault?.(error)
    await services.clock.sleep(WATCH_MS, this.closing.signal)
  }

  private async look(): Promise<true | undefined> {
    const idle = [...this.attended.keys()].filter((id) => !this.driving.has(id))
    if (idle.length > 0 && this.driving.size < MOST_AT_ONCE) {
      const { rows, due } = await this.system.read(async (scope) => {
        const found = await runs.get(scope.tx, idle)
        return { rows: found, due: await dueAmong(scope, found) }
      })
      for (const id of idle)
        if (!rows.some((run) => run.id === id && !isOver(run))) this.attended.delete(id)
      for (const { id } of due.slice(0, MOST_AT_ONCE - this.driving.size)) {
        const resume = this.attended.get(id) ?? ((work) => work())
        this.driving.set(
          id,
          resume(() => this.takeUp(id))
            .catch((error: unknown) => this.pauseAfter(error))
            .finally(() => {
              this.driving.delete(id)
              this.nudge.abort()
            }),
        )
      }
    }
    return this.attended.size === 0 || undefined
  }

  /** If the store fails, the lease runs out, and the run is taken up again. */
  private async takeUp(id: number): Promise<void> {
    const run = await this.system.write(async (scope) => {
      const [due] = await dueAmong(scope, await runs.get(scope.tx, [id]))
      const hold = {
        id,
        holder: scope.services.random.token(),
        due_at: scope.now + LEASE_MS,
        status: 'running',
        needs_approval: false,
      } as const
      if (due) await runs.update(scope.tx, [hold])
      return due && { ...due, ...hold }
    })
    if (!run) return

    const lease = new Lease(run, this.actAs(run.starter_id, run.limited_by, causedBy(run)))
    const stop = new AbortController()
    const onClose = () => stop.abort()
    const done = new AbortController()
    this.closing.signal.addEventListener('abort', onClose)
    if (this.closing.signal.aborted) onClose()
    const guarding = this.guard(run, stop, done.signal)
    try {
      await drive(lease, this.actAs, stop.signal)
    } catch (error) {
      if (error instanceof LeaseLost) return
      if (error instanceof PleachError && error.code === 'unauthenticated')
        return await this.abandon(run, error.message)

      this.system.services.onFault?.(error)
      const isPassing =
        error instanceof StoreError ||
        (error instanceof PleachError && error.code === 'unavailable')
      if (!isPassing)
        await finish(lease, {
          fault: {
            message: 'An internal error stopped this run. See the log of the process that ran it.',
            line: 0,
          },
        })
    } finally {
      this.closing.signal.removeEventListener('abort', onClose)
      done.abort()
      await guarding
    }
  }

  /** One of its actors is deactivated, so not even its end can be written as them. */
  private abandon({ id, holder }: Run, why: string): Promise<void> {
    return this.system.write(async (scope) => {
      const run = await runs.getKnown(scope.tx, id)
      if (run.holder === holder) await abortRun(scope, run, why)
    })
  }

  /** Renews the lease through a long step, and stops the script when the run is no longer ours. */
  private async guard(
    { id, holder }: Run,
    stop: AbortController,
    done: AbortSignal,
  ): Promise<void> {
    const { system } = this
    const check = async (): Promise<void> => {
      const { run, now } = await system.read(async (scope) => ({
        run: await runs.getKnown(scope.tx, id),
        now: scope.now,
      }))
      if (run.holder !== holder) return stop.abort()
      if (run.due_at - now > (LEASE_MS * 2) / 3) return

      await system.write(async (scope) => {
        if ((await runs.getKnown(scope.tx, id)).holder === holder)
          await runs.update(scope.tx, [{ id, due_at: scope.now + LEASE_MS }])
      })
    }
    for (;;) {
      await system.services.clock.sleep(WATCH_MS, done)
      if (done.aborted) return
      await check().catch((error: unknown) => system.services.onFault?.(error))
    }
  }
}

/** Some of the runs that are due, and when the next one is. */
export async function dueRuns(scope: Scope): Promise<{ due: Run[]; next: number | undefined }> {
  const { tx, now } = scope
  const [late, parked, next] = await Promise.all([
    runs.find(tx, { index: 'due', lte: [now], limit: MOST_AT_ONCE * 2 }),
    runs.find(tx, { index: 'approval', equal: [true] }),
    runs.first(tx, { index: 'due', gt: [now] }),
  ])
  return { due: await dueAmong(scope, [...late, ...parked]), next: next?.due_at }
}

async function dueAmong({ tx, now }: Scope, rows: readonly Run[]): Promise<Run[]> {
  const approvalOf = ({ wait, needs_approval }: Run) =>
    needs_approval && wait.for === 'approval' ? [wait.approval_id] : []
  const pending = (await approvals.get(tx, rows.flatMap(approvalOf)))
    .filter(({ status }) => status === 'pending')
    .map(({ id }) => id)
  return rows.filter(
    (run) => run.due_at <= now || approvalOf(run).some((id) => !pending.includes(id)),
  )
}
