import { PleachError, type ScriptCall } from '../../../ports/index.js'
import { approvalResults, approvals, park } from '../../approvals/index.js'
import {
  type Cause,
  causedBy,
  type Command,
  earlierAnswer,
  hideSecrets,
  isReadOnly,
  isRecord,
  isTool,
  mustWait,
  needsApproval,
  needsOwnCall,
  notATool,
  type OutsideScope,
  parametersOf,
  parseJson,
  readArguments,
  requireCommand,
  runOnce,
  throughMiddleware,
  toJson,
  type WriteCommand,
  type WriteScope,
} from '../../core/index.js'
import { Lease, parkedAt } from './lease.js'
import { beginRun, runFields } from './run-command.js'
import type { RunStep } from './runs.js'

/** These tools act on the caller's own data, which the two actors of a run do not share. */
const PERSONAL_GROUPS = ['tasks', 'scripts']
const PERSONAL = [
  'message_edit',
  'message_delete',
  'topic_mark_read',
  'topic_mark_unread',
  'topic_unread',
  'attention_list',
  'attention_dismiss',
  'approval_list',
  'approval_status',
  'SkillDraft',
]
const SHARED = ['run', 'whoami', 'filestore', 'authoring-pack']

/** A workspace as one of a run's actors, limited by the others. */
export type ActAs = (actorId: number, limitedBy: readonly number[], cause: Cause) => OutsideScope

/** `ctx.call`. It resolves to nothing when the run was parked. */
export async function toolStep(
  lease: Lease,
  actAs: ActAs,
  call: ScriptCall,
  tool: string,
  given: Record<string, unknown>,
): Promise<RunStep | undefined> {
  const { outside, run } = lease
  const [name, args] = pastMetaTool(tool, given)
  const command = requireCommand(outside.commands, name)
  refuseUnfit(command, run.limited_by.length > 0)

  if (name === 'run') {
    const start = (scope: WriteScope) =>
      beginRun(scope, readArguments({ name, input: runFields }, args))
    return commandStep(outside, command, args, () => lease.record(call, start))
  }
  if (command.kind === 'write' && needsApproval(command)) {
    if (run.wait.for === 'approval') return decidedStep(lease, call, run.wait.approval_id)

    const { actor } = await outside.read(async (scope) => scope)
    const untrusted = [actor, ...(actor.limitedBy ?? [])].find(
      ({ kind, trusted }) => kind === 'agent' && !trusted,
    )
    if (untrusted) {
      const others = [run.starter_id, ...run.limited_by].filter((id) => id !== untrusted.id)
      const agent = actAs(untrusted.id, others, causedBy(run))
      if (await waitsForApproval(agent, command, args))
        return commandStep(agent, command, args, () =>
          askApproval(lease, agent, call, command, args),
        )
    }
  }
  if (command.kind !== 'outside')
    return commandStep(outside, command, args, () =>
      lease.record(call, (scope) => runTool(scope, command, args)),
    )

  // It has transactions of its own, so like a request it can be cut off half way.
  if (!isReadOnly(command)) await lease.markSent(call)
  const answer = hideSecrets(command, await outside.call(name, args))
  return lease.record(call, async () => answer)
}

async function waitsForApproval(
  agent: OutsideScope,
  command: WriteCommand,
  args: unknown,
): Promise<boolean> {
  if (!command.isHarmless) return true
  const input = readArguments(command, args)
  return !command.asRead?.(input) && agent.read((scope) => mustWait(scope, command, input))
}

/** A step that runs a command in the step's own transaction, with middleware around both. */
export function commandStep<Step extends RunStep | undefined>(
  outside: OutsideScope,
  command: Command,
  args: unknown,
  run: () => Promise<Step>,
): Promise<Step> {
  return throughMiddleware(outside, {
    via: 'script',
    intent: (scope) => ({ scope, command, args }),
    run,
    answerOf: (step) => step && parseJson(step.outcome),
  })
}

/** Not by `scope.call`, which would show middleware the call a second time. */
async function runTool(
  scope: WriteScope,
  command: Exclude<Command, { kind: 'outside' }>,
  args: unknown,
): Promise<unknown> {
  const input = readArguments(command, args)
  if (command.kind === 'read') return hideSecrets(command, await command.run(input, scope))

  const reading = command.asRead?.(input)
  if (reading) return hideSecrets(command, await reading(scope))

  if (await mustWait(scope, command, input)) throw needsOwnCall(command)
  const answer = hideSecrets(command, await runOnce(scope, command, input))
  scope.happened.push({ kind: 'call', command: command.name, arguments: args, answer })
  return answer
}

/** A call as the journal keeps it. */
export function journalEntry(call: ScriptCall, commands: readonly Command[]): ScriptCall {
  const sent = call.method === 'call' ? parseJson(call.args) : undefined
  if (!Array.isArray(sent)) return call

  const [name] = pastMetaTool(
    typeof sent[0] === 'string' ? sent[0] : '',
    isRecord(sent[1]) ? sent[1] : {},
  )
  const command = commands.find((candidate) => candidate.name === name)
  const hidden = command ? hideSecrets(command, sent) : sent
  return hidden === sent ? call : { ...call, args: toJson(hidden) }
}

/** The tool that a call runs in the end, with its arguments. */
export function pastMetaTool(
  name: string,
  args: Record<string, unknown>,
): [name: string, args: Record<string, unknown>] {
  if (name !== 'meta_tool' || args.action !== 'run' || typeof args.tool_name !== 'string')
    return [name, args]
  return pastMetaTool(args.tool_name, isRecord(args.arguments) ? args.arguments : {})
}

function refuseUnfit(command: Command, isShared: boolean): void {
  const { name, group = '' } = command
  if (!isTool(command)) throw notATool(command)
  if (name === 'probe')
    throw new PleachError('invalid', 'In a script, send a request with ctx.http.')
  // An agent's run could otherwise write a script in the name of whoever it acts as.
  if (
    isShared &&
    !SHARED.includes(name) &&
    (PERSONAL.includes(name) || PERSONAL_GROUPS.includes(group))
  ) {
    throw new PleachError(
      'forbidden',
      `${name} acts on a single actor's own data, so a script may call it only when its author starts it.`,
    )
  }
}

/** The approval commits with the parking of its run, so neither a crash nor a stall asks twice. */
async function askApproval(
  lease: Lease,
  agent: OutsideScope,
  call: ScriptCall,
  command: WriteCommand,
  args: Record<string, unknown>,
): Promise<RunStep | undefined> {
  const { run } = lease
  // Without a key, two runs that make the same call would share one approval.
  const keyed =
    'once' in parametersOf(command).properties
      ? { once: `run ${run.seed} ${run.steps}`, ...args }
      : args
  const input = readArguments(command, keyed)
  const earlier = await agent.read((scope) => earlierAnswer(scope, command, input))
  if (earlier) return lease.record(call, async () => earlier.answer)

  const asAgent = new Lease(run, agent)
  // The one write of `park` that commits is the one that resolves to the approval.
  const write: OutsideScope['write'] = (body) =>
    asAgent.write(async (scope) => {
      const made = await body(scope)
      const id = isRecord(made) ? made.id : undefined
      scope.happened.push({ kind: 'call', command: command.name, arguments: args })
      return [
        typeof id === 'number' ? parkedAt(call, { for: 'approval', approval_id: id }) : {},
        made,
      ]
    })
  const { id } = await park({ ...agent, write }, command, keyed, input)
  // It writes nothing when the same call is waiting already.
  if (asAgent.run.wait.for === 'approval') return undefined
  return lease.park(call, () => ({ for: 'approval', approval_id: id }))
}

async function decidedStep(
  lease: Lease,
  call: ScriptCall,
  approval_id: number,
): Promise<RunStep | undefined> {
  const { approval, stored } = await lease.outside.read(async ({ tx }) => ({
    approval: await approvals.getOne(tx, approval_id),
    stored: await approvalResults.getOne(tx, approval_id),
  }))
  if (approval?.status === 'pending')
    return lease.park(call, () => ({ for: 'approval', approval_id }))
  if (stored) return lease.record(call, async () => stored.result)
  throw new PleachError(
    'forbidden',
    `Approval ${approval_id} is ${approval?.status ?? 'gone'}. ${approval?.reason ?? ''}`.trimEnd(),
  )
}
