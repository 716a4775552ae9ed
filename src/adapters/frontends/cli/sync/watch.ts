import { join, resolve } from 'node:path'
import { followEvents } from '../../../../domain/workspace/follow-events.js'
import { toRefusal } from '../../../../domain/workspace/index.js'
import { PleachError } from '../../../../ports/index.js'
import { readTextFile, realPathOf } from '../disk/text-file.js'
import type { History } from '../host.js'
import type { Terminal } from '../terminal.js'
import { printAsJson, printOutcome } from '../views/sync/outcomes.js'
import { Alarm } from './alarm.js'
import { statesOf, withoutSaid } from './news.js'
import { exitCodeOf, type Outcome } from './outcome.js'
import type { Plan } from './plans.js'
import type { SyncRequest } from './request.js'
import { eachPlan } from './round.js'
import { TIED_LIST } from './list-place.js'
import { syncPlan } from './sync-plan.js'

/** How long a file that looks cut off, or git at work, is given to finish. */
const PATIENCE_MS = 1500
const RETRY_MS = 5000

/** Syncs whenever a file or the tree changes, until Ctrl-C. A sync that has begun is finished. */
export async function watch(request: SyncRequest, terminal: Terminal): Promise<void> {
  const stop = new AbortController()
  const end = (): void => stop.abort()
  process.once('SIGINT', end).once('SIGTERM', end)

  const watcher = new Watcher(request, terminal, stop.signal)
  try {
    await watcher.run()
  } finally {
    end()
    watcher.close()
    process.off('SIGINT', end).off('SIGTERM', end)
  }
}

class Watcher {
  private readonly alarm: Alarm
  /** By path: the text at the last sync, what was last said, and a sync that waits for approval. */
  private readonly texts = new Map<string, string | undefined>()
  private readonly said = new Map<string, ReadonlySet<string>>()
  private readonly parked = new Map<string, { id: number; outcome: Outcome }>()
  private retry: NodeJS.Timeout | undefined
  private fault: unknown

  constructor(
    private readonly request: SyncRequest,
    private readonly terminal: Terminal,
    private readonly signal: AbortSignal,
  ) {
    this.alarm = new Alarm(signal)
  }

  async run(): Promise<void> {
    const { workspace, err } = this.terminal
    const first = await this.round()
    const isHopeless = (one: Outcome) =>
      one.kind === 'refused' &&
      one.refusal.code !== 'approval_required' &&
      !this.texts.has(one.path)
    if (first.every(isHopeless)) {
      this.terminal.exitCode = exitCodeOf(first, false)
      return
    }

    // Not sooner, since this would make a store. One more round sees what changed in between.
    const { next_after } = await workspace.call('event_list', {})
    this.alarm.ring()
    err.raw(err.paint.dim('Watching the files and the tree. Ctrl-C ends it.'))

    this.followTree(next_after).catch((error: unknown) => {
      this.fault = error
      this.alarm.ring()
    })
    for (await this.alarm.wait(); !this.signal.aborted; await this.alarm.wait()) {
      if (this.fault) throw toRefusal(this.fault)
      await this.round().catch((error: unknown) => {
        this.tell({ kind: 'refused', file: '', path: '', refusal: toRefusal(error) })
      })
    }
  }

  close(): void {
    clearTimeout(this.retry)
    this.alarm.forget()
  }

  private async round(): Promise<Outcome[]> {
    const { host, target } = this.terminal
    this.close()
    this.alarm.follow(join(host.topOf(target), TIED_LIST))
    for (const path of this.request.paths) this.alarm.follow(resolve(path))

    const outcomes: Outcome[] = []
    for await (const outcome of eachPlan(this.request, this.terminal, (plan) => this.sync(plan))) {
      outcomes.push(outcome)
      this.tell(outcome)
      const id = outcome.kind === 'refused' ? outcome.refusal.approval_id : undefined
      if (id === undefined) this.parked.delete(outcome.path)
      else this.parked.set(outcome.path, { id, outcome })
    }
    this.said.delete('')
    return outcomes
  }

  private async sync(plan: Plan): Promise<Outcome> {
    const { file, path, project, tie } = plan
    const skip = (why: string): Outcome => ({ kind: 'skipped', file, path, why })
    for (const one of [join(project.top, file), realPathOf(resolve(path))])
      this.alarm.follow(one, project.top)

    const unfinished = project.history && (await this.awaitGit(project.history))
    if (unfinished) return skip(`git is in the middle of ${unfinished}`)

    const earlier = this.texts.get(path)
    if (tie || plan.listed) this.texts.set(path, earlier)
    const text = await this.settledText(path, earlier)
    if (tie && text?.trim() === '') return skip('it is empty')

    const parked = this.parked.get(path)
    if (parked && text === earlier && !(await this.mayGoOn(parked.id))) return parked.outcome

    if (text !== undefined) this.texts.set(path, text)
    const request = tie ? { ...this.request, id: undefined, parent_id: undefined } : this.request
    const outcome = await syncPlan(plan, request, this.terminal)
    if (outcome.kind === 'synced') this.texts.set(path, outcome.answer.markdown ?? text)
    return outcome
  }

  /** What git is still in the middle of after a moment. Its end rings the alarm. */
  private async awaitGit(history: History): Promise<string | undefined> {
    for (const sign of history.signs) this.alarm.follow(sign)
    for (let waited = 0; history.unfinished() && waited < PATIENCE_MS; waited += 100)
      await this.alarm.pause(100)
    return history.unfinished()
  }

  /** A file that is gone, or only the start of what it was, may be half way through a save. */
  private async settledText(
    path: string,
    earlier: string | undefined,
  ): Promise<string | undefined> {
    for (let last = earlier, isFirst = true; ; isFirst = false) {
      const text = (await readTextFile(path))?.text
      const isCut = earlier !== undefined && text !== earlier && earlier.startsWith(text ?? '')
      if (text === undefined && !isFirst) this.texts.set(path, undefined)
      if (!isCut || (!isFirst && text === last) || this.signal.aborted) return text
      last = text
      await this.alarm.pause(PATIENCE_MS)
    }
  }

  /** The same text is not sent for approval again while it waits, or after a no. */
  private async mayGoOn(id: number): Promise<boolean> {
    const { status } = await this.terminal.workspace.call('approval_status', { id })
    return status !== 'pending' && status !== 'rejected'
  }

  /** Changes are always news. Anything else is said once. */
  private tell(outcome: Outcome): void {
    if (outcome.kind === 'refused' && outcome.refusal.code === 'unavailable') {
      clearTimeout(this.retry)
      this.retry = setTimeout(() => this.alarm.ring(), RETRY_MS)
    }

    const states = statesOf(outcome)
    const said = this.said.get(outcome.path)
    const isSame = said?.size === states.length && states.every((state) => said.has(state))
    const counts = outcome.kind === 'synced' ? outcome.answer.counts : undefined
    const hasChanges = counts !== undefined && counts.tree_changes + counts.file_changes > 0
    if (isSame && !hasChanges) return

    this.said.set(outcome.path, new Set(states))
    if (this.terminal.isJson) printAsJson([outcome], exitCodeOf([outcome], false), this.terminal)
    else printOutcome(withoutSaid(outcome, said), this.request, this.terminal)
  }

  private async followTree(after: number | undefined): Promise<void> {
    const { workspace } = this.terminal
    const events = followEvents(
      {
        list: (args, signal) => workspace.call('event_list', args, { signal }),
        isPassing: (error) => error instanceof PleachError && error.code === 'unavailable',
        pause: (ms) => this.alarm.pause(ms),
      },
      { after, signal: this.signal },
    )
    try {
      for await (const { type } of events)
        if (/^(creative\.|share\.|log\.|approval\.updated)/.test(type)) this.alarm.ring()
    } catch (error) {
      // The store was restored, or its log pruned. A sync needs none of the events that were missed.
      if (!(error instanceof PleachError && error.code === 'conflict')) throw error
      this.alarm.ring()
      return this.followTree(undefined)
    }
  }
}
