import { setMaxListeners } from 'node:events'
import type { AttemptPayload } from '../../../../domain/attempts/index.js'
import type { Workspace } from '../../../../domain/workspace/index.js'
import { type AttemptName, PleachError, type Repository } from '../../../../ports/index.js'
import type { PlanRequest } from '../../kit/plan-terms.js'
import { ownPath } from '../agents/own-files.js'
import { nap } from '../patience.js'
import { keepSession } from '../sessions.js'

/** Right after a landing, the tasks that waited for it need the machine. */
const DELAY_MS = 1000

interface Options extends Pick<PlanRequest, 'tell' | 'leaseMs'>, Pick<Workspace, 'call'> {
  readonly repository: Repository
}

export function nameOf({ creative_id, id, created_at }: AttemptPayload): AttemptName {
  return { task: creative_id, attempt: id, began: Date.parse(created_at) }
}

/** Where the client's session of an attempt is noted. Like the session, it is on this machine only. */
export function sessionPath({ task, attempt, began }: AttemptName): string {
  return ownPath('sessions', JSON.stringify([task, attempt, began]))
}

/** Removes the worktrees of attempts that have ended: one at a time, and behind the work that waits. */
export class Leftovers {
  private queue: Promise<void> = Promise.resolve()
  private readonly closing = new AbortController()

  constructor(private readonly options: Options) {
    setMaxListeners(0, this.closing.signal)
  }

  remove(attempt: AttemptPayload): void {
    const due = nap(DELAY_MS, this.closing.signal)
    this.later(() => due.then(() => this.removeNow(nameOf(attempt))))
  }

  /** For the attempts that ended with no worker at them, or whose worker died. */
  sweep(): void {
    this.later(async () => {
      for (const name of await this.options.repository.leftovers())
        if (await this.hasEnded(name)) await this.removeNow(name).catch(this.warn)
    })
  }

  close(): Promise<void> {
    this.closing.abort()
    return this.queue
  }

  private later(work: () => Promise<void>): void {
    this.queue = this.queue.then(work).catch(this.warn)
  }

  private readonly warn = (error: unknown): void => {
    const cause = error instanceof Error ? error.message : String(error)
    this.options.tell({ type: 'notice', text: `A worktree is left for later. ${cause}` })
  }

  private async removeNow(name: AttemptName): Promise<void> {
    const branches = await this.options.repository.remove(name)
    keepSession(sessionPath(name), undefined)
    if (branches.length === 0) return
    const text = `Work on task ${name.task} that did not land is kept on ${branches.join(' and ')}.`
    this.options.tell({ type: 'notice', text })
  }

  /** One that this workspace does not know may be another's. */
  private async hasEnded({ task, attempt, began }: AttemptName): Promise<boolean> {
    const { call, leaseMs } = this.options
    try {
      const { created_at, ended_at, stage } = await call('attempt_show', { id: task, attempt })
      if (Date.parse(created_at) !== began || ended_at === undefined) return false
      // Its worker may still be stopping the agent.
      return stage !== 'abandoned' || Date.now() - Date.parse(ended_at) > leaseMs
    } catch (error) {
      if (error instanceof PleachError) return false
      throw error
    }
  }
}
