import { firstFew, present, quoted } from '../../../../domain/core/index.js'
import { PleachError, type SavedWork } from '../../../../ports/index.js'
import type { Usage } from '../../kit/worker-terms.js'
import type { AgentResult } from '../agents/agent.js'
import { keepSession, readSession } from '../sessions.js'
import { sentences } from '../turn-texts.js'
import { Bench } from './bench.js'
import { type Lease, setbackText, TakenOver } from './lease.js'
import { sessionPath } from './leftovers.js'
import type { Plan } from './options.js'
import { play } from './play.js'
import { agentPrompts, reviewerPrompt, verdictIn } from './prompts.js'
import { diffOf, workReport } from './work-report.js'

const NAMED_FILES = 50
const SHOWN_OUTPUT = 1000

/** Takes an attempt through its round, its check and our own review, for as long as the lease goes on. */
export async function runLane(plan: Plan, lease: Lease): Promise<void> {
  const lane = new Lane(plan, lease)
  try {
    while (lease.isHeld) await lane.step()
  } catch (error) {
    if (error instanceof TakenOver) return lease.release('It was taken over.', lane.unreported)
    if (!(error instanceof PleachError)) throw error

    // Such as a full disk: no fault of the agent, and the next task would meet it too.
    await lease.release(error.message, lane.unreported)
    if (!lease.attempt.ended_at)
      plan.pause.begin({ what: 'agent', why: error.message, needsPerson: true })
  }
}

class Lane {
  /** What a run has used, which counts whatever becomes of its work. */
  unreported: Usage | undefined
  private opened: Bench | undefined
  private saved: SavedWork | undefined

  constructor(
    private readonly plan: Plan,
    private readonly lease: Lease,
  ) {}

  async step(): Promise<void> {
    const { lease } = this
    const { stage } = lease.attempt
    const excuse = this.excuse(stage !== 'checking')
    if (excuse) return lease.release(excuse)

    if (stage === 'working') await this.work()
    else if (stage === 'checking') await this.check()
    else await this.review()
    this.unreported = undefined
  }

  /** Why no step may begin now. */
  private excuse(needsClient: boolean): string | undefined {
    const { lease, plan } = this
    if (plan.stop.aborted || lease.signal.aborted) return lease.interruption
    return needsClient ? plan.pause.cause?.why : undefined
  }

  private async bench(): Promise<Bench> {
    return (this.opened ??= await Bench.open(this.plan, this.lease))
  }

  private async work(): Promise<void> {
    const { plan, lease } = this
    const { attempt } = lease
    lease.begin('preparing')
    const bench = await this.bench()
    const conflicts = await this.prepare(bench)
    const prompts = await lease.patiently(() => agentPrompts(plan, attempt, plan))
    const hindrance = this.excuse(true)
    if (hindrance) return lease.release(hindrance)

    lease.begin('working', setbackText(attempt.feedback))
    const note = conflictNote(conflicts)
    const kept = readSession(sessionPath(lease.name))
    const { result, excuse } = await play(plan, lease, 'agent', plan, {
      cwd: bench.worktree.path,
      prompt: prompts.prompt + note,
      resume: kept && { session: kept.session, prompt: (prompts.resumed ?? prompts.prompt) + note },
    })
    this.unreported = result.usage

    const saved = await this.save(bench)
    this.keepSession(result, excuse !== undefined)
    if (excuse) return lease.release(excuse, { ...result.usage, session: result.session?.id })
    await lease.report(workReport(result, saved, { ...process.env, ...plan.env }))
  }

  /** Brings the worktree up to the target and sets it up. It gives the files in conflict. */
  private async prepare(bench: Bench): Promise<readonly string[]> {
    const { worktree } = bench
    const { round, commit } = this.lease.attempt
    const before = worktree.base
    const isFirst = round === 1 && commit === undefined
    const { base, conflicts } = isFirst
      ? { base: before, conflicts: [] }
      : await this.lease.inGit(() => worktree.catchUp())
    if (!worktree.needsSetup && base === before) return conflicts

    const { passed, output } = await bench.setUp()
    // Later on the agent's own work may be the cause, and it has to repair that.
    if (passed || !isFirst || this.lease.signal.aborted) return conflicts
    throw new PleachError(
      'invalid',
      `The setup fails in a new worktree of ${this.plan.repository.into}. ${output.slice(-SHOWN_OUTPUT)}`,
    )
  }

  private async save({ worktree, message }: Bench): Promise<SavedWork> {
    this.saved = await this.lease.inGit(() => worktree.save(message))
    return this.saved
  }

  /** A session that failed may be the cause, as one that has grown too long is, so it is given up. */
  private keepSession({ session, failure }: AgentResult, isExcused: boolean): void {
    const path = sessionPath(this.lease.name)
    if (failure && !isExcused) keepSession(path, undefined)
    else if (session) keepSession(path, { session, seen: 0 })
  }

  private async check(): Promise<void> {
    const { lease } = this
    const commit = present(lease.attempt.commit, 'submitted commit')
    const bench = await this.bench()
    if (bench.worktree.needsSetup && !this.saved) await bench.setUp()

    const { passed, output } = await bench.check(commit)
    if (lease.signal.aborted) return lease.release(lease.interruption)
    if (passed) this.plan.passed.set(lease.attempt.id, commit)
    await lease.report({ outcome: 'checked', commit, passed, output })
  }

  private async review(): Promise<void> {
    const { plan, lease } = this
    const { attempt } = lease
    const commit = present(attempt.commit, 'submitted commit')
    const reviewer = present(plan.reviewer, 'reviewer')
    lease.begin('reviewing')

    const saved = this.saved ?? (await this.save(await this.bench()))
    const diff = saved.commit === commit ? diffOf(saved).diff : []
    const prompt = await lease.patiently(() => reviewerPrompt(plan, attempt, diff, plan))
    const { result, excuse } = await plan.repository.throwaway(commit, (cwd) =>
      play(plan, lease, 'review', reviewer, { cwd, prompt }),
    )
    this.unreported = result.usage
    if (excuse) return lease.release(excuse, result.usage)

    const verdict = verdictIn(result.reply, commit)
    const why = sentences('The reviewer gave no verdict.', result.failure?.message)
    await lease.report({ ...result.usage, outcome: 'reviewed', commit, ...(verdict ?? { why }) })
  }
}

/** The target may have moved since the work was sent back, so only now is the list known. */
function conflictNote(files: readonly string[]): string {
  if (files.length === 0) return ''
  const names = firstFew(
    files.map((file) => quoted(file, 200)),
    NAMED_FILES,
  )
  return `- The target has been merged into this folder, and these files are in conflict: ${names}. Edit them so that both sides' changes hold and no marker is left.\n`
}
