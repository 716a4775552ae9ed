import * as z from 'zod'
import type { NextStep } from '../../ports/index.js'
import {
  defineCommand,
  field,
  formatNumber,
  parseJson,
  RANGES,
  type Scope,
  step,
  WITH_OTHERS_APPROVALS,
} from '../core/index.js'
import {
  approvalResults,
  approvals,
  ownApprovals,
  PAGE,
  parkedCalls,
  requireApproval,
  STATUSES,
} from './approvals.js'
import { type ApprovalPayload, approvalPayload, approvalText, loadPayloads } from './payload.js'

const LINES_IN_A_LIST = 10

export interface Outcome extends ApprovalPayload {
  /** What the call answered, once it is approved. */
  readonly result?: unknown
  readonly next?: readonly NextStep[]
}

export const approvalStatus = defineCommand({
  name: 'approval_status',
  description:
    'Get the outcome of a call that was answered with approval_required: pending, approved (with ' +
    "the call's result), rejected, stale or failed. An approved call has run; do not send it again.",
  group: 'tree',
  input: () => ({
    id: field.id('The approval_id'),
    wait: field.wait('Seconds to wait for a decision').optional(),
  }),
  kind: 'outside',
  readOnly: true,
  async run({ id, wait = 0 }, outside) {
    const look = () => outside.read((scope) => outcomeOf(scope, id))
    const decided = await outside.waitFor(
      { tables: [approvals.schema.name], seconds: wait },
      async () => {
        const outcome = await look()
        return outcome.status === 'pending' ? undefined : outcome
      },
    )
    return decided ?? look()
  },
  render: (outcome) => approvalText(outcome),
})

export const listApprovals = defineCommand({
  name: 'approval_list',
  description:
    'List the approvals that you asked for or may decide, oldest first, each with the start of its preview.',
  group: 'tree',
  reach: 'unlisted',
  grows: [WITH_OTHERS_APPROVALS],
  input: () => ({
    status: z.enum(STATUSES).default('pending').describe('Which ones'),
    after_id: field.id(`Go on after this approval; a list holds ${PAGE}`).optional(),
  }),
  kind: 'read',
  async run({ status, after_id = 0 }, scope) {
    const found = await ownApprovals(scope, status, after_id)
    const page = found.slice(0, PAGE)
    const payloadOf = await loadPayloads(scope, page)
    const listed = page.map((approval) => ({
      ...payloadOf(approval),
      preview: approval.preview.lines.slice(0, LINES_IN_A_LIST),
      preview_length: approval.preview.lines.length,
    }))

    const first = status === 'pending' && scope.actor.kind === 'person' ? page[0] : undefined
    const next = [
      ...(first ? decisionSteps(first.id) : []),
      ...(found.length > PAGE
        ? [step('There are more', 'approval_list', { status, after_id: page.at(-1)?.id })]
        : []),
    ]
    return { approvals: listed, ...(next.length > 0 && { next }) }
  },
  render: (answer) =>
    answer.approvals
      .map((approval) => {
        const more = approval.preview_length - approval.preview.length
        const rest = more > 0 ? `and ${formatNumber(more)} more` : 'The whole effect'
        return approvalText(approval, [
          ...approval.preview,
          `${rest}: pleach approvals ${approval.id}`,
        ])
      })
      .join('\n\n') || 'No approvals.',
})

export const showApproval = defineCommand({
  name: 'approval_show',
  description:
    'Show one approval with its preview and the exact arguments that would run. approval_effect shows all that they do.',
  reach: 'person',
  input: () => ({ id: field.id('The approval') }),
  kind: 'read',
  async run({ id }, scope) {
    const approval = await requireApproval(scope, id)
    const effect = approval.losses ? [step('See its whole effect', 'approval_effect', { id })] : []
    return {
      ...(await approvalPayload(scope, approval)),
      preview: approval.preview.lines,
      arguments: parseJson((await parkedCalls.getKnown(scope.tx, id)).arguments),
      ...(approval.status === 'pending' && {
        next: [...decisionSteps(id), ...effect],
      }),
    }
  },
  render: (approval) => approvalText(approval, approval.preview),
})

async function outcomeOf(scope: Scope, id: number): Promise<Outcome> {
  const approval = await requireApproval(scope, id)
  const stored = await approvalResults.getOne(scope.tx, id)
  const again = step('Wait for a person to decide', 'approval_status', {
    id,
    wait: RANGES.waitSeconds.most,
  })
  return {
    ...(await approvalPayload(scope, approval)),
    ...(stored && { result: stored.result }),
    ...(approval.status === 'pending' && { next: [again] }),
  }
}

function decisionSteps(id: number): NextStep[] {
  return [
    step('Let it run', 'approval_approve', { id }),
    step('Turn it down', 'approval_reject', { id }),
  ]
}
