import { LIMITS, present } from '../../../../domain/core/index.js'
import { type Merge, PleachError } from '../../../../ports/index.js'
import { Bench } from './bench.js'
import { type Lease, TakenOver } from './lease.js'
import type { Plan } from './options.js'
import type { ShellResult } from './shell.js'
import { tickedFile } from './tick.js'

/** What keeps all work from landing for now. */
export interface Obstacle {
  readonly why: string
  /** Waiting alone will not end it. */
  readonly needsPerson: boolean
}

/** Lands one attempt at a time: merge, check, record, move the target, report. */
export class Lander {
  /** The merge that passed last. While landing waits, it is tried again with no new check. */
  private passed: Merge | undefined

  constructor(private readonly plan: Plan) {}

  async land(lease: Lease): Promise<Obstacle | undefined> {
    lease.begin('landing')
    try {
      let obstacle: Obstacle | undefined
      while (lease.isHeld && !obstacle) obstacle = await this.tryOnce(lease)
      if (obstacle) await lease.release(obstacle.why)
      return obstacle
    } catch (error) {
      if (error instanceof TakenOver) return undefined
      if (!(error instanceof PleachError)) throw error
      await lease.release(error.message)
      return lease.attempt.ended_at ? undefined : { why: error.message, needsPerson: true }
    }
  }

  private async tryOnce(lease: Lease): Promise<Obstacle | undefined> {
    const { repository } = this.plan
    const { merge: recorded } = lease.attempt
    if (recorded !== undefined && recorded === this.passed?.commit)
      return this.move(lease, this.passed)

    // A worker was killed between moving the target and saying so.
    if (recorded !== undefined && (await lease.inGit(() => repository.holds(recorded))))
      await lease.report({ outcome: 'landed', commit: recorded })
    else await this.merge(lease)
    return undefined
  }

  private async merge(lease: Lease): Promise<void> {
    const work = present(lease.attempt.commit, 'submitted commit')
    const bench = await Bench.open(this.plan, lease)
    const plain = await lease.inGit(() => bench.worktree.merge(work, bench.message))
    if (plain.outcome === 'conflict')
      return lease.report({
        outcome: 'conflict',
        files: plain.files.slice(0, LIMITS.diffFiles.max),
      })

    // Only after the merge, since git takes ticks on neighbouring lines for a conflict.
    const file = await tickedFile(this.plan, lease, plain.commit)
    const merge = file
      ? await lease.inGit(() => bench.worktree.amend(plain, file, bench.message))
      : plain

    const isOnlyWork = !file && merge.onto === lease.attempt.base
    const { passed, output } = await this.check(lease, bench, isOnlyWork)
    if (lease.signal.aborted) return lease.release(lease.interruption)
    await lease.report({ outcome: 'merged_check', commit: merge.commit, passed, output })
    if (passed) this.passed = merge
  }

  private async check(lease: Lease, bench: Bench, isOnlyWork: boolean): Promise<ShellResult> {
    const { setup, check } = this.plan
    const { id, commit } = lease.attempt
    if (check === undefined) return { passed: true, output: '' }
    if (this.plan.passed.get(id) === commit && isOnlyWork)
      return {
        passed: true,
        output: 'The target has not moved, so these files have passed already.',
      }

    const { needsSetup } = bench.worktree
    if (needsSetup) await bench.setUp()
    const first = await bench.check()
    if (first.passed || needsSetup || setup === undefined || lease.signal.aborted) return first

    // What landed meanwhile may need more than was installed here.
    const again = await bench.setUp()
    return again.passed ? bench.check() : { ...again, output: `The setup failed.\n${again.output}` }
  }

  private async move(lease: Lease, merge: Merge): Promise<Obstacle | undefined> {
    await lease.requireOurs()
    if (lease.signal.aborted) {
      await lease.release(lease.interruption)
      return undefined
    }

    const landing = await this.plan.repository.land(merge)
    if (landing.outcome === 'landed')
      await lease.report({ outcome: 'landed', commit: merge.commit })
    else if (landing.outcome === 'moved') this.passed = undefined
    else return { why: landing.why, needsPerson: landing.outcome !== 'unreachable' }
    return undefined
  }
}
