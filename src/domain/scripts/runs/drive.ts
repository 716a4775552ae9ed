import type { Machine, ScriptCall, ScriptFault, ScriptProgress } from '../../../ports/index.js'
import { cleanText, formatNumber, LIMITS, parseJson, shorten, toJson } from '../../core/index.js'
import { entityVersions } from '../definitions/entities.js'
import { overtakeFailures } from './attention.js'
import { EarlierAttempts, setAside } from './earlier-attempts.js'
import { recordCutOff } from './journal.js'
import type { Lease } from './lease.js'
import { NO_WAIT, runDocuments, type RunStep, runSteps, UNHELD } from './runs.js'
import { takeStep } from './take-step.js'
import { type ActAs, journalEntry } from './tool-step.js'

const REPLAY_CHUNK = 200

type End = NonNullable<ScriptProgress['end']>

/**
 * Replays the journal and goes on from its end, until the run ends or has to wait. Calls are taken
 * one at a time in the order in which they were made, which is why `Promise.all` replays rightly.
 * `stop` lets the step that is under way finish.
 */
export async function drive(lease: Lease, actAs: ActAs, stop: AbortSignal): Promise<void> {
  const { outside, run } = lease
  const { source, input } = await outside.read(async ({ tx }) => ({
    source: (await entityVersions.getKnown(tx, run.version_id)).content,
    input: (await runDocuments.getKnown(tx, run.id)).input,
  }))
  const machine = await outside.services.sandbox.load({
    source,
    input,
    now: run.created_at,
    seed: run.seed,
  })
  const dispose = () => machine.dispose()
  stop.addEventListener('abort', dispose)
  try {
    const end = await steps(lease, actAs, machine, stop)
    if (end === 'stopped')
      await lease.write(async ({ now }) => [{ ...UNHELD, due_at: now }, undefined])
    else if (end !== 'parked') await finish(lease, end)
  } finally {
    stop.removeEventListener('abort', dispose)
    dispose()
  }
}

async function steps(
  lease: Lease,
  actAs: ActAs,
  machine: Machine,
  stop: AbortSignal,
): Promise<End | 'parked' | 'stopped'> {
  const journal = journalOf(lease)
  const open: ScriptCall[] = []
  let earlier = await EarlierAttempts.of(lease)
  let progress = await machine.start()

  for (let taken = 0; !stop.aborted; taken++) {
    const { calls, end } = progress
    for (const call of calls) open.push(call)
    const call = open[taken]
    // Calls that were made and not awaited, such as a log just before a throw, still count.
    if (end && (!call || ('fault' in end && call.method !== 'log'))) return end
    if (!call) return faultAt('It waits for a promise that nothing will ever settle.', 0)
    if (taken >= LIMITS.runSteps.max)
      return faultAt(
        `It made over ${formatNumber(LIMITS.runSteps.max)} ctx calls, which is the limit.`,
        call.line,
      )

    let replayed = (await journal.next()).value
    if (replayed && !isStepOf(replayed, call, lease)) {
      const from = replayed.step
      if (lease.run.attempt === 1)
        return faultAt(`On replay, its step ${from} made a different call than before.`, call.line)

      // A retry with another version of the script has left the path of the journal.
      await lease.write(async (scope) => [{}, await setAside(scope, lease.run.id, from, 'owed')])
      earlier = await EarlierAttempts.of(lease)
      replayed = (await journal.return(undefined)).value
    }
    const step =
      replayed ??
      (await earlier.settle(journalEntry(call, lease.outside.commands))) ??
      (await takeStep(lease, actAs, call, stop))
    if (!step || step === 'parked') return 'parked'
    if ('message' in step) return { fault: step }

    open[taken] = { ...call, args: '' }
    progress =
      end && 'fault' in end
        ? { calls: [], end }
        : await machine.answer({ ok: step.ok, json: step.outcome, now: step.at })
  }
  return 'stopped'
}

/** A step from before its command declared a secret has the arguments as they were sent. */
function isStepOf(step: RunStep, call: ScriptCall, { outside }: Lease): boolean {
  const matches = ({ method, args }: ScriptCall): boolean =>
    step.method === method && step.args === shorten(args, LIMITS.stepChars.max)
  return matches(call) || matches(journalEntry(call, outside.commands))
}

async function* journalOf({ outside, run }: Lease): AsyncGenerator<RunStep, undefined> {
  for (let after = 0; after < run.steps; after += REPLAY_CHUNK) {
    const query = { index: 'run', equal: [run.id], gt: [after], limit: REPLAY_CHUNK } as const
    const rows = await outside.read(({ tx }) => runSteps.find(tx, query))
    yield* rows.filter(({ standing }) => standing === '')
  }
}

function faultAt(message: string, line: number): { fault: ScriptFault } {
  return { fault: { message, line } }
}

export function finish(lease: Lease, end: End): Promise<void> {
  if ('result' in end && end.result.length > LIMITS.stepChars.max) {
    const most = formatNumber(LIMITS.stepChars.max)
    return finish(
      lease,
      faultAt(`Its result is over ${most} characters. Put it in a file store.`, 0),
    )
  }
  return lease.write(async (scope) => {
    const { tx, now } = scope
    const taken = await recordCutOff(scope, lease.run)
    const ended = { ...UNHELD, steps: taken, wait: NO_WAIT, pending: null, ended_at: now }
    await overtakeFailures(scope, lease.run)
    if ('fault' in end) {
      const failure = {
        status: 'failed',
        error: cleanText(shorten(end.fault.message, 2000)),
        error_line: end.fault.line,
        attention: now < lease.run.watched_until ? '' : 'failed',
      } as const
      return [{ ...ended, ...failure }, undefined]
    }

    await runDocuments.update(tx, [
      { id: lease.run.id, result: toJson(parseJson(end.result) ?? null) },
    ])
    return [{ ...ended, status: 'succeeded' }, undefined]
  })
}
