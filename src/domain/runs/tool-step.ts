import type { ScriptCall } from '../../ports/index.js'
import { approvalResults, approvals } from '../approvals/approvals.js'
import { readArguments } from '../commands/arguments.js'
import { type Command, isReadOnly, needsApproval, type OutsideScope } from '../commands/command.js'
import { parametersOf } from '../commands/parameters.js'
import { PleachError } from '../commands/refusal.js'
import { isTool, notATool, requireCommand } from '../commands/registry.js'
import { isRecord } from '../text/json.js'
import { type Lease, pendingOf } from './lease.js'
import { beginRun, runFields } from './run-command.js'
import type { RunStep } from './runs.js'

/** What these allow comes from who the caller is, which two actors cannot have in common. */
const PERSONAL_GROUPS = ['tasks', 'scripts']
const PERSONAL = [
  'message_edit',
  'message_delete',
  'topic_mark_read',
  'approval_list',
  'approval_status',
  'SkillDraft',
]
const SHARED = ['run', 'whoami', 'filestore', 'authoring-pack']

/** A workspace as one of a run's actors, limited by the others. */
export type ActAs = (actorId: number, limitedBy: readonly number[], hops: number) => OutsideScope

/** `ctx.call`. It resolves to nothing when the run was parked. */
export async function toolStep(
  lease: Lease,
  actAs: ActAs,
  call: ScriptCall,
  name: string,
  args: Record<string, unknown>,
): Promise<RunStep | undefined> {
  const { outside, run } = lease
  if (name === 'meta_tool' && args.action === 'run' && typeof args.tool_name === 'string') {
    return toolStep(
      lease,
      actAs,
      call,
      args.tool_name,
      isRecord(args.arguments) ? args.arguments : {},
    )
  }
  const command = requireCommand(outside.commands, name)
  refuseUnfit(command, run.limited_by.length > 0)

  if (name === 'run')
    return lease.record(call, (scope) =>
      beginRun(scope, readArguments({ name, input: runFields }, args)),
    )
  if (needsApproval(command)) {
    const { actor } = await outside.read(async (scope) => scope)
    const untrusted = [actor, ...(actor.limitedBy ?? [])].find(
      ({ kind, trusted }) => kind === 'agent' && !trusted,
    )
    if (untrusted || run.wait.for === 'approval')
      return approvalStep(lease, actAs, call, name, args, untrusted?.id ?? actor.id)
  }
  if (command.kind !== 'outside') return lease.record(call, (scope) => scope.call(name, args))

  // It has transactions of its own, so like a request it can be cut off half way.
  if (!isReadOnly(command)) await lease.change({ wait: { for: 'sent' }, pending: pendingOf(call) })
  const answer = await outside.call(name, args)
  return lease.record(call, async () => answer)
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
      `${name} acts on what is one actor's own, so a script may call it only when its author starts it.`,
    )
  }
}

async function approvalStep(
  lease: Lease,
  actAs: ActAs,
  call: ScriptCall,
  name: string,
  args: Record<string, unknown>,
  agentId: number,
): Promise<RunStep | undefined> {
  const { outside, run } = lease
  const { wait } = run
  if (wait.for === 'approval') {
    const [approval, stored] = await outside.read(
      async ({ tx }) =>
        [
          await approvals.getOne(tx, wait.approval_id),
          await approvalResults.getOne(tx, wait.approval_id),
        ] as const,
    )
    if (approval?.status === 'pending') return lease.park(call, () => wait)
    if (stored) return lease.record(call, async () => stored.result)
    throw new PleachError(
      'forbidden',
      `Approval ${wait.approval_id} is ${approval?.status ?? 'gone'}. ${approval?.reason ?? ''}`.trimEnd(),
    )
  }

  // The key keeps a crash just after parking from having the call approved twice.
  const others = [run.starter_id, ...run.limited_by].filter((id) => id !== agentId)
  const keyed =
    'once' in parametersOf(requireCommand(outside.commands, name)).properties
      ? { once: `run ${run.seed} ${run.steps}`, ...args }
      : args
  try {
    const answer = await actAs(agentId, others, run.hops + 1).call(name, keyed)
    return await lease.record(call, async () => answer)
  } catch (error) {
    const approval_id = error instanceof PleachError ? error.approval_id : undefined
    if (approval_id === undefined) throw error
    return lease.park(call, () => ({ for: 'approval', approval_id }))
  }
}
