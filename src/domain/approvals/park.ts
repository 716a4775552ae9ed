import { PleachError, type Reader } from '../../ports/index.js'
import { actors, limited } from '../access/index.js'
import {
  canonicalJson,
  causeOf,
  fingerprint,
  hideSecrets,
  type OutsideScope,
  type Preview,
  RANGES,
  rehearsing,
  type Scope,
  step,
  type WriteCommand,
  type WriteScope,
} from '../core/index.js'
import { currentTurns } from '../dispatch/index.js'
import { addMessages, notify, PROMPT } from '../topics/index.js'
import { creatives } from '../tree/index.js'
import { type Approval, approvals, parkedCalls, subjectOf } from './approvals.js'
import { decidersOf } from './deciders.js'
import { approvalChanges, type Change } from './effect/changes.js'
import { lossesOf, observe } from './effect/observe.js'

interface Rehearsal {
  readonly preview: Preview
  readonly changes: readonly Change[]
}

/** Thrown to end a rehearsal, which rolls back all of its writes. */
class Rehearsed extends Error {
  constructor(readonly rehearsal: Rehearsal) {
    super('Rehearsed')
  }
}

/**
 * Rehearses an agent's call, so that one that would fail is refused now, and then parks it.
 * `args` are as the agent sent them, and `input` is what they were read as.
 */
export async function park(
  outside: OutsideScope,
  command: WriteCommand,
  args: unknown,
  input: unknown,
): Promise<Approval> {
  if (hideSecrets(command, args) !== args) {
    throw new PleachError(
      'forbidden',
      `${command.name} needs a person's approval, and its secret would be stored while it waits. Ask a person to make the call.`,
    )
  }

  const call = { command: command.name, arguments: canonicalJson(args) }
  const waiting = await outside.read((scope) => samePending(scope, call))
  if (waiting && (await outside.read((scope) => isStillTrue(scope, command, input, waiting))))
    return waiting

  const rehearsal = await rehearse(outside, command, input)
  return outside.write(async (scope) => {
    const pending = await samePending(scope, call)
    if (pending && pending.id !== waiting?.id) return pending
    if (pending)
      await approvals.update(scope.tx, [
        { id: pending.id, status: 'stale', reason: STALE, decided_at: scope.now },
      ])
    return addApproval(scope, call, rehearsal)
  })
}

export const STALE = 'What it would change was itself changed after the preview was made.'

/** The scope of one who decides, as the agent that asked, with the access that it has now. */
export async function agentScope<Tx extends Reader>(
  scope: Scope<Tx>,
  approval: Approval,
): Promise<Scope<Tx>> {
  const agent = await actors.getKnown(scope.tx, approval.agent_id)
  const actor = limited(agent, await actors.get(scope.tx, approval.limited_by))
  const asAgent = { ...scope, ...causeOf(approval), actor }
  return scope.derive?.(asAgent) ?? asAgent
}

export async function isStillTrue(
  scope: Scope,
  command: WriteCommand,
  input: unknown,
  { preview }: Approval,
): Promise<boolean> {
  const now = await command.preview?.(input, rehearsing(scope))
  return JSON.stringify(now?.facts) === JSON.stringify(preview.facts)
}

export function approvalRequired({ id, preview }: Approval): PleachError {
  return new PleachError(
    'approval_required',
    `This call is checked and waits as approval ${id}, until a person runs "pleach approve ${id}".`,
    {
      approval_id: id,
      details: { approval_id: id, summary: preview.summary },
      next: [
        step('Wait for the outcome', 'approval_status', { id, wait: RANGES.waitSeconds.most }),
      ],
    },
  )
}

function rehearse(
  outside: OutsideScope,
  command: WriteCommand,
  input: unknown,
): Promise<Rehearsal> {
  return outside
    .write<never>(async (real) => {
      const scope = rehearsing(real)
      const preview = await command.preview?.(input, scope)
      const { changes } = await observe(scope, (watched) => command.run(input, watched))
      throw preview
        ? new Rehearsed({ preview, changes })
        : new Error(`${command.name} gave no preview`)
    })
    .catch((error: unknown) => {
      if (error instanceof Rehearsed) return error.rehearsal
      throw error
    })
}

interface Call {
  readonly command: string
  readonly arguments: string
}

async function samePending({ tx, actor }: Scope, call: Call): Promise<Approval | undefined> {
  const equal = [actor.id, 'pending', fingerprintOf(call)]
  for (const approval of await approvals.find(tx, { index: 'call', equal })) {
    const parked = await parkedCalls.getKnown(tx, approval.id)
    if (approval.command === call.command && parked.arguments === call.arguments) return approval
  }
  return undefined
}

async function addApproval(
  scope: WriteScope,
  call: Call,
  { preview, changes }: Rehearsal,
): Promise<Approval> {
  const { tx, actor, now } = scope
  const deciders = await decidersOf(tx, preview)
  const [first] = deciders
  if (!first) {
    throw new PleachError(
      'conflict',
      'No one person has admin access to all that this touches, so none could approve it. Split it up by owner.',
    )
  }

  const approval = await approvals.insertOne(tx, {
    agent_id: actor.id,
    limited_by: (actor.limitedBy ?? []).map(({ id }) => id),
    command: call.command,
    fingerprint: fingerprintOf(call),
    status: 'pending',
    preview,
    subject_id: subjectOf(preview),
    losses: lossesOf(scope, changes),
    reason: '',
    created_at: now,
    decided_by: 0,
    decided_at: 0,
    ...causeOf(scope),
  })
  await parkedCalls.insert(tx, [{ id: approval.id, arguments: call.arguments }])
  await approvalChanges.insert(
    tx,
    changes.map((change) => ({ approval_id: approval.id, change })),
  )

  const asks = `${actor.name} asks for approval ${approval.id}.`
  const subject = await creatives.getOne(tx, approval.subject_id)
  const [turn] = await currentTurns(scope)
  const topic_id = turn?.topic_id ?? (subject ? subject.origin_id || subject.id : first.inbox_id)
  // The prompt says no more than that, since not all who read its topic may read all that it touches.
  await addMessages(tx, [
    { topic_id, author_id: actor.id, content: asks, created_at: now, audiences: [PROMPT] },
  ])
  await notify(
    scope,
    deciders,
    `${asks} ${preview.summary} See it under Waiting in the console, or with: pleach approvals ${approval.id}`,
  )
  return approval
}

function fingerprintOf(call: Call): string {
  return fingerprint(call.command + call.arguments)
}
