import { existsSync, statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { quoted } from '../../../../domain/core/index.js'
import { reportedRefusal } from '../../../../domain/workspace/index.js'
import { PleachError } from '../../../../ports/index.js'
import type { PlanEvent, PlanReport } from '../../kit/plan-terms.js'
import type { Usage } from '../../kit/worker-terms.js'
import { addUsage } from '../agents/usage.js'
import { nap } from '../patience.js'
import { Leftovers } from './leftovers.js'
import type { Plan, PlanOptions } from './options.js'
import { Pause } from './pause.js'
import { PlanWorker } from './plan-worker.js'
import { runShell } from './shell.js'
import { requireTiedFile } from './tick.js'

const LISTED_LANDINGS = 100
const SHOWN_OUTPUT = 2000

/** Attempts also end with no worker at them, as when a task in review is put on hold. */
const SWEEP_MS = 60_000

const TIMED_WORK_MS = 1000

/** Works on a plan, once it has found that the work can succeed. */
export async function workOnPlan(options: PlanOptions): Promise<PlanReport> {
  const { call, repository, parallel, stop } = options
  const { into } = repository
  const tally = new Tally()
  const tell = (event: PlanEvent): void => {
    tally.count(event)
    options.tell(event)
  }
  const asked = askedOf(options)
  const leftovers = new Leftovers(options)
  const plan: Plan = {
    ...options,
    tell,
    asked,
    leftovers,
    passed: new Map(),
    pause: new Pause(options.pauseMs, tell),
  }

  // This refuses an unknown reviewer or subtree, before the check takes its time.
  await call('attempt_next', { ...asked, take: 'none' })
  const { actor } = await call('whoami')
  for (const text of [...repository.notes, ...notesOnArguments(plan)])
    tell({ type: 'notice', text })
  await requireKnownTags(plan)
  await requireTiedFile(plan)
  await requireSoundTarget(plan)
  if (!stop.aborted) tell({ type: 'started', agent: actor.name, into, lanes: parallel })

  leftovers.sweep()
  const sweeps = setInterval(() => leftovers.sweep(), SWEEP_MS)
  const ended = new AbortController()
  const timedWork = doTimedWork(plan, ended.signal)
  try {
    const ending = await new PlanWorker(plan).run()
    leftovers.sweep()
    return { agent: actor.name, into, ...tally.totals, ...ending }
  } finally {
    clearInterval(sweeps)
    ended.abort()
    await Promise.all([leftovers.close(), timedWork])
  }
}

/** Cron jobs and sleeping runs may have no other process. The lanes say so when the store is away. */
async function doTimedWork({ call, onFault }: Plan, ended: AbortSignal): Promise<void> {
  for (;;) {
    await nap(TIMED_WORK_MS, ended)
    if (ended.aborted) return
    await call('tick').catch((error: unknown) => reportedRefusal(error, onFault))
  }
}

function askedOf(options: PlanOptions): Plan['asked'] {
  const { repository, review, reviewer, rounds, check, under, tags } = options
  return {
    place: repository.place,
    into: repository.into,
    review,
    runs_reviewer: reviewer !== undefined,
    rounds,
    has_check: check !== undefined,
    under,
    tags,
    max_cost: options.maxCost,
    max_attempts: options.maxAttempts,
    lease: options.leaseMs / 1000,
  }
}

/** A mistyped tag would otherwise pass for a finished plan. */
async function requireKnownTags({ call, tags, under, drain, tell }: Plan): Promise<void> {
  if (!tags) return
  const { creatives } = await call('creative_list', { tags, under, state: 'all', limit: 1 })
  if (creatives.length > 0) return

  const text = `No task has the tag ${tags.map((tag) => quoted(tag)).join(' or ')}. Check --tags.`
  if (drain) throw new PleachError('not_found', text)
  tell({ type: 'notice', text })
}

function notesOnArguments({ agent }: Plan): string[] {
  const [, ...args] = 'command' in agent ? agent.command : []
  return args
    .filter((arg) => !isAbsolute(arg) && existsSync(arg) && statSync(arg).isFile())
    .map(
      (arg) =>
        `${quoted(arg)} will be looked for in each worktree. Unless it is committed, give its full path.`,
    )
}

/** A setup or check that fails on the target would fail every task, each after all its rounds. */
async function requireSoundTarget(plan: Plan): Promise<void> {
  const { repository, setup, check, timeoutMs, stop, tell } = plan
  if (setup === undefined && check === undefined) return

  const onLog = (text: string) => tell({ type: 'log', text })
  const env = { PLEACH_CREATIVE: '', PLEACH_TASK: '' }
  await repository.throwaway(await repository.head(), async (cwd) => {
    for (const [flag, line] of Object.entries({ setup, check })) {
      if (line === undefined || stop.aborted) continue
      const { passed, output } = await runShell({ line, cwd, env, timeoutMs, signal: stop, onLog })
      if (passed || stop.aborted) continue

      const hint =
        flag === 'check' && setup === undefined
          ? 'It runs in a new worktree, which has only committed files: give --setup to install the rest, or repair that branch.'
          : `Repair that branch, or --${flag}.`
      throw new PleachError(
        'invalid',
        `The ${flag} ${quoted(line, 200)} already fails on ${repository.into}, so no agent was started. ${hint}\n${output.slice(-SHOWN_OUTPUT)}`,
      )
    }
  })
}

/** What this worker has done, by its own events. */
class Tally {
  private landedCount = 0
  private landed: PlanReport['landed'] = []
  private rounds = 0
  private usage: Usage | undefined

  count(event: PlanEvent): void {
    if (event.type === 'used') this.usage = addUsage(this.usage, event.usage)
    if (event.type === 'step' && event.step === 'working') this.rounds++
    if (event.type !== 'ended' || event.ending !== 'landed') return

    const { id, title } = event.task
    this.landedCount++
    this.landed = [...this.landed, { id, title }].slice(-LISTED_LANDINGS)
  }

  get totals(): Pick<PlanReport, 'landed_count' | 'landed' | 'rounds' | 'usage'> {
    const { landedCount, landed, rounds, usage } = this
    return { landed_count: landedCount, landed, rounds, ...(usage && { usage }) }
  }
}
