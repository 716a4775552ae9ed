import type { ScriptCall, ScriptFault } from '../../../ports/index.js'
import {
  type Command,
  isReadOnly,
  isRecord,
  LIMITS,
  parseJson,
  shorten,
  type WriteScope,
} from '../../core/index.js'
import { isWrite } from '../definitions/requests.js'
import { type Call, problemOf, statusOf, stepsOf } from './journal.js'
import type { Lease } from './lease.js'
import { type RunStep, runSteps, type Standing } from './runs.js'
import { pastMetaTool } from './tool-step.js'

// A retry never rewrites the journal. It sets steps aside, so that a replay passes over them, and
// what the script then calls is held against them, so that nothing is done twice.

/** Whether making the call again would do something again. */
export function isEffect(call: Call, commands: readonly Command[]): boolean {
  const [first, second, third] = argumentsOf(call)
  if (call.method === 'http') return isWrite(methodIn(third))
  if (call.method !== 'call') return ['ask', 'files.put', 'files.remove'].includes(call.method)

  const [name] = pastMetaTool(String(first), isRecord(second) ? second : {})
  const command = commands.find((candidate) => candidate.name === name)
  return command === undefined || !isReadOnly(command)
}

/** A write that failed, but may have taken effect: a gateway's 504 says nothing of the service. */
export function isDoubtful(step: RunStep): boolean {
  if (step.ok) return (statusOf(step) ?? 0) >= 500 && isWrite(methodIn(argumentsOf(step)[2]))

  const refusal = parseJson(step.outcome)
  return isRecord(refusal) && refusal.maybe_sent === true
}

/** Takes the steps from `from` on out of the replay. Those that went well get the standing given. */
export async function setAside(
  { tx }: WriteScope,
  runId: number,
  from: number,
  standing: 'owed' | 'spare',
): Promise<void> {
  const standingOf = (step: RunStep): Standing => {
    if (isDoubtful(step)) return 'doubtful'
    return problemOf(step) === undefined ? standing : 'redone'
  }
  for await (const chunk of stepsOf(tx, runId, from - 1)) {
    const replayed = chunk.filter((step) => step.standing === '')
    await runSteps.update(
      tx,
      replayed.map((step) => ({ id: step.id, standing: standingOf(step) })),
    )
  }
}

/** The steps that retries of a run have set aside, for one drive of it. */
export class EarlierAttempts {
  private constructor(
    private readonly lease: Lease,
    private readonly steps: Set<RunStep>,
  ) {}

  static async of(lease: Lease): Promise<EarlierAttempts> {
    const steps = new Set<RunStep>()
    if (lease.run.attempt === 1) return new EarlierAttempts(lease, steps)

    const aside = await lease.outside.read(async ({ tx }) => {
      const found: RunStep[] = []
      for await (const chunk of stepsOf(tx, lease.run.id))
        found.push(...chunk.filter(({ standing }) => standing !== '' && standing !== 'reused'))
      return found
    })
    return new EarlierAttempts(lease, new Set(aside))
  }

  /** Settles a call by what an earlier attempt did. It gives nothing for one that is to be made. */
  async settle(call: ScriptCall): Promise<RunStep | ScriptFault | 'parked' | undefined> {
    // A call that the run was parked at has been through this.
    if (this.steps.size === 0 || this.lease.run.wait.for !== 'nothing') return undefined

    const args = shorten(call.args, LIMITS.stepChars.max)
    const isSame = (step: RunStep) => step.method === call.method && step.args === args
    const done = this.find((step) => isDone(step) && isSame(step))
    if (done) return this.reuse(call, done)

    const { commands } = this.lease.outside
    if (!isEffect(call, commands)) return undefined

    const isRedo = this.find(isSame) !== undefined
    // Lines tell calls apart only within one version.
    const isAlike = (step: RunStep) =>
      (step.line === call.line || step.version !== this.lease.run.version) &&
      targetOf(step) === targetOf(call)
    const mayRepeat = (step: RunStep) =>
      step.standing === 'owed' || (step.standing === 'spare' && !isRedo && isAlike(step))
    const clash = this.find((step) => mayRepeat(step) && isEffect(step, commands))
    if (clash) return { message: clashText(clash), line: call.line }

    const doubtful = this.find(
      (step) =>
        step.standing === 'doubtful' && (isRedo ? isSame(step) : step.method === call.method),
    )
    return doubtful && this.askFirst(call, doubtful)
  }

  private find(isWanted: (step: RunStep) => boolean): RunStep | undefined {
    for (const step of this.steps) if (isWanted(step)) return step
    return undefined
  }

  private reuse(call: ScriptCall, done: RunStep): Promise<RunStep> {
    this.steps.delete(done)
    const take = async ({ tx }: WriteScope) => {
      await runSteps.update(tx, [{ id: done.id, standing: 'reused' }])
      return parseJson(done.outcome)
    }
    const note = `Not done again: this is the outcome of step ${done.step}.`
    return this.lease.record(call, take, { note, assumed: done.assumed, at: done.at })
  }

  private async askFirst(call: ScriptCall, doubtful: RunStep): Promise<'parked'> {
    await this.lease.park(call, async ({ tx }) => {
      await runSteps.update(tx, [{ id: doubtful.id, standing: 'redone' }])
      return { for: 'lost', why: `In step ${doubtful.step}: ${problemOf(doubtful)}` }
    })
    return 'parked'
  }
}

function isDone({ standing }: RunStep): boolean {
  return standing === 'owed' || standing === 'spare'
}

function clashText({ step }: RunStep): string {
  return `The retry stopped, since this call comes in place of step ${step}, and might repeat what that did. Have the script first make that call exactly as before, or retry from step ${step} to do it again.`
}

/** The tool, connection or file store that a call goes to. */
function targetOf(call: Call): string {
  return call.method === 'ask' ? 'ask' : `${call.method} ${String(argumentsOf(call)[0])}`
}

function argumentsOf({ args }: Call): readonly unknown[] {
  const sent = parseJson(args)
  return Array.isArray(sent) ? sent : []
}

function methodIn(options: unknown): string | undefined {
  return isRecord(options) && typeof options.method === 'string' ? options.method : undefined
}
