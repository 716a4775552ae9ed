import { actorsById } from '../access/index.js'
import { isoTime, present, type Scope } from '../core/index.js'
import type { Approval, Status } from './approvals.js'

export interface ApprovalPayload {
  readonly id: number
  readonly status: Status
  readonly agent: string
  readonly tool: string
  readonly summary: string
  readonly created_at: string
  readonly decided_by?: string
  readonly decided_at?: string
  readonly reason?: string
}

export async function loadPayloads(
  { tx }: Scope,
  rows: readonly Approval[],
): Promise<(approval: Approval) => ApprovalPayload> {
  const actors = await actorsById(
    tx,
    rows.flatMap((row) => [row.agent_id, row.decided_by]),
  )
  return (approval) => ({
    id: approval.id,
    status: approval.status,
    agent: present(actors.get(approval.agent_id), 'agent of an approval').name,
    tool: approval.command,
    summary: approval.preview.summary,
    created_at: isoTime(approval.created_at),
    ...(approval.decided_by > 0 && { decided_by: actors.get(approval.decided_by)?.name }),
    ...(approval.decided_at > 0 && { decided_at: isoTime(approval.decided_at) }),
    ...(approval.reason !== '' && { reason: approval.reason }),
  })
}

export async function approvalPayload(scope: Scope, approval: Approval): Promise<ApprovalPayload> {
  return (await loadPayloads(scope, [approval]))(approval)
}

export function approvalText(approval: ApprovalPayload, preview: readonly string[] = []): string {
  const { id, status, agent, summary, decided_by, reason } = approval
  const decider = decided_by ? ` (${decided_by})` : ''
  const head = `Approval ${id}, from ${agent}: ${status}${decider}. ${summary}`
  const below = reason ? [...preview, reason] : preview
  return [head, ...below.map((line) => `  ${line}`)].join('\n')
}
