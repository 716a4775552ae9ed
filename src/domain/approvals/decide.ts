import { PleachError } from '../../ports/index.js'
import { actors } from '../access/index.js'
import {
  type Command,
  defineCommand,
  earlierAnswer,
  field,
  hideSecrets,
  type Intent,
  isByMiddleware,
  LIMITS,
  type OutsideScope,
  parseJson,
  readArguments,
  requireCommand,
  runOnce,
  type Scope,
  throughMiddleware,
  type WriteScope,
} from '../core/index.js'
import { notify } from '../topics/index.js'
import { noteActivity } from '../tree/index.js'
import {
  type Approval,
  approvalResults,
  approvals,
  parkedCalls,
  requireUndecided,
  type Status,
} from './approvals.js'
import { lossesOf, observe } from './effect/observe.js'
import { agentScope, isStillTrue, STALE } from './park.js'
import { type ApprovalPayload, approvalPayload, approvalText } from './payload.js'

/** The parked call can no longer run. Thrown, so that its writes are rolled back. */
class CannotRun extends Error {
  constructor(
    readonly status: 'stale' | 'failed',
    reason: string,
  ) {
    super(reason)
  }
}

export const approve = defineCommand({
  name: 'approval_approve',
  description:
    "Approve an agent's parked call, which then runs once, with the access that the agent has now.",
  reach: 'person',
  destructive: true,
  input: () => ({ id: field.id('The approval') }),
  kind: 'outside',
  readOnly: false,
  abortable: true,
  run: ({ id }, outside) =>
    throughMiddleware(outside, {
      via: 'approval',
      intent: (scope) => parkedIntent(scope, id, outside.commands),
      run: () => approveOrClose(outside, id),
      answerOf: ({ result }) => result,
    }),
  render: (approval) => approvalText(approval),
})

export const reject = defineCommand({
  name: 'approval_reject',
  description: "Reject an agent's parked call. It never runs, and the agent is told why.",
  reach: 'person',
  destructive: true,
  input: () => ({
    id: field.id('The approval'),
    reason: field.line('For the agent to read', LIMITS.reason).optional(),
  }),
  kind: 'write',
  async run({ id, reason = '' }, scope) {
    return {
      success: true,
      ...(await close(scope, await requireUndecided(scope, id), 'rejected', reason)),
    }
  },
  render: (approval) => approvalText(approval),
})

async function parkedIntent(
  scope: Scope,
  id: number,
  commands: readonly Command[],
): Promise<Intent> {
  const approval = await requireUndecided(scope, id)
  return {
    scope: await agentScope(scope, approval),
    command: requireCommand(commands, approval.command),
    args: parseJson((await parkedCalls.getKnown(scope.tx, id)).arguments),
  }
}

async function approveOrClose(
  outside: OutsideScope,
  id: number,
): Promise<ApprovalPayload & { success: boolean; result: unknown }> {
  try {
    return await outside.write(async (scope) => {
      const approval = await requireUndecided(scope, id)
      const result = await runParked(
        scope,
        approval,
        requireCommand(outside.commands, approval.command),
      )
      await approvalResults.insert(scope.tx, [{ id, result: result ?? null }])
      return { success: true, ...(await close(scope, approval, 'approved', '')), result }
    })
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error

    const { status, message } = error
    await outside.write(async (scope) =>
      close(scope, await requireUndecided(scope, id), status, message),
    )
    const state = status === 'stale' ? 'is stale' : 'failed'
    throw new PleachError(
      'conflict',
      `Approval ${id} ${state}, and nothing was changed. ${message} The agent may ask again.`,
      {
        details: { approval_id: id, status },
      },
    )
  }
}

async function runParked(
  scope: WriteScope,
  approval: Approval,
  command: Command,
): Promise<unknown> {
  const asAgent = await agentScope(scope, approval)
  const parked = await parkedCalls.getKnown(scope.tx, approval.id)
  if (command.kind !== 'write')
    throw new CannotRun('failed', `${command.name} no longer waits for approval.`)

  try {
    const input = readArguments(command, parseJson(parked.arguments))
    if (!(await isStillTrue(asAgent, command, input, approval))) throw new CannotRun('stale', STALE)
    await noteActivity(asAgent)
    const earlier = await earlierAnswer(asAgent, command, input)
    if (earlier) return earlier.answer

    // A command's own facts may miss something, so what it does is held against what was shown.
    const { answer, changes } = await observe(asAgent, (watched) =>
      runOnce(watched, command, input),
    )
    if (approval.losses !== '' && approval.losses !== lossesOf(scope, changes))
      throw new CannotRun('stale', STALE)
    return hideSecrets(command, answer)
  } catch (error) {
    const isFinal = error instanceof PleachError && !isByMiddleware(error)
    throw isFinal ? new CannotRun('failed', error.message) : error
  }
}

async function close(
  scope: WriteScope,
  approval: Approval,
  status: Status,
  reason: string,
): Promise<ApprovalPayload> {
  const { tx, actor, now } = scope
  const decision = { id: approval.id, status, reason, decided_by: actor.id, decided_at: now }
  await approvals.update(tx, [decision])

  const agent = await actors.getKnown(tx, approval.agent_id)
  await notify(scope, [agent], `Approval ${approval.id}: ${status}. ${reason}`.trimEnd())
  return approvalPayload(scope, { ...approval, ...decision })
}
