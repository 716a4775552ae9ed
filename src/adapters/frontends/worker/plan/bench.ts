import { oneLine, shorten } from '../../../../domain/core/index.js'
import type { Worktree } from '../../../../ports/index.js'
import type { Lease } from './lease.js'
import type { Plan } from './options.js'
import { runShell, type ShellResult } from './shell.js'

const SUBJECT_LENGTH = 72
const PASSED: ShellResult = { passed: true, output: '' }

/** An attempt's worktree, and the user's setup and check in it. */
export class Bench {
  private constructor(
    private readonly plan: Plan,
    private readonly lease: Lease,
    readonly worktree: Worktree,
  ) {}

  static async open(plan: Plan, lease: Lease): Promise<Bench> {
    const { name, attempt } = lease
    const worktree = await lease.inGit(() => plan.repository.worktree(name, attempt.commit))
    return new Bench(plan, lease, worktree)
  }

  /** For a commit of the attempt. */
  get message(): string {
    const { creative_id, title, id } = this.lease.attempt
    const subject = shorten(oneLine(title), SUBJECT_LENGTH) || `Task ${creative_id}`
    return `${subject}\n\nPleach-Task: ${creative_id}\nPleach-Attempt: ${id}\n`
  }

  async setUp(): Promise<ShellResult> {
    const { setup } = this.plan
    let result = PASSED
    if (setup === undefined) return result

    this.lease.begin('setup')
    const run = async () => (result = await this.shell(setup)).passed
    await this.lease.inGit(() => this.worktree.setUp(run))
    return result
  }

  /** Of `commit`, or else of the merge that was made last. */
  async check(commit?: string): Promise<ShellResult> {
    const { check } = this.plan
    if (check === undefined) return PASSED

    this.lease.begin('checking')
    return this.lease.inGit(() => this.worktree.check(() => this.shell(check), commit))
  }

  /** If it throws, git does not tidy up after it, in a worktree that is another's by then. */
  private async shell(line: string): Promise<ShellResult> {
    const { env, signal, log } = this.lease
    const { timeoutMs } = this.plan
    const cwd = this.worktree.path
    const result = await runShell({ line, cwd, env, timeoutMs, signal, onLog: log })
    await this.lease.requireOurs()
    return result
  }
}
