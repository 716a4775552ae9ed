import { type ChangePayload, changeText } from '../../../domain/approvals/index.js'
import { formatNumber, isRecord, shorten } from '../../../domain/core/index.js'
import { revealInvisible } from '../../../domain/skills/index.js'
import type { Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'

const PREVIEW_LINES = 30
const LINE_LENGTH = 400
/** A form has little room, so a longer effect is left to the terminal and the console. */
const EFFECT_LENGTH = 3000

/**
 * Text with no default, because a client cannot fill that in for its person. A checkbox starts as
 * `false`, and a list may start on its first choice.
 */
const DECISION_SCHEMA: {
  type: 'object'
  properties: { decision: { type: 'string'; title: string } }
  required: string[]
} = {
  type: 'object',
  properties: { decision: { type: 'string', title: 'Let it run? Type yes or no' } },
  required: ['decision'],
}

/** The person at the client, who is asked there to approve the agent's calls. */
export interface Approver extends Pick<Workspace, 'call'> {
  /**
   * How long they have. Unless given, the longest `wait`, which clients do not time out on; or ten
   * minutes in MCP 2026-07-28, where no request stays open meanwhile.
   */
  readonly timeoutMs?: number
}

/** What the person is asked about a parked call. */
export interface Question {
  readonly form: { mode: 'form'; message: string; requestedSchema: typeof DECISION_SCHEMA }
  /**
   * Takes the client's reply to the form, if any came, and gives the call's own answer if it then
   * ran. Without a decision the call stays parked, and it throws `approval_required` again.
   */
  settle(reply: unknown): Promise<unknown>
}

type Report = (error: unknown) => unknown

/** There is none if the refusal is of another kind, or this person may not decide the call. */
export async function questionAbout(
  refusal: PleachError,
  approver: Approver,
  report: Report,
): Promise<Question | undefined> {
  const id = refusal.approval_id
  if (id === undefined) return undefined

  const shown = await approver
    .call('approval_show', { id })
    .catch((error: unknown) => void report(error))
  if (!shown) return undefined

  const effect = await approver
    .call('approval_effect', { id })
    .catch((error: unknown) => void report(error))
  return {
    form: { mode: 'form', message: wording(shown, effect), requestedSchema: DECISION_SCHEMA },
    settle: (reply) => settle(id, verdictOf(reply), refusal, approver, report),
  }
}

type Verdict = 'approve' | 'reject' | undefined

/** A client that runs unattended accepts or declines by itself, so the action alone decides nothing. */
function verdictOf(reply: unknown): Verdict {
  const content = isRecord(reply) && reply.action === 'accept' ? reply.content : undefined
  const typed = isRecord(content) ? content.decision : undefined
  if (typeof typed !== 'string') return undefined
  if (/^(yes|y)$/i.test(typed.trim())) return 'approve'
  return /^(no|n)$/i.test(typed.trim()) ? 'reject' : undefined
}

async function settle(
  id: number,
  verdict: Verdict,
  refusal: PleachError,
  approver: Approver,
  report: Report,
): Promise<unknown> {
  try {
    if (verdict === 'approve') await approver.call('approval_approve', { id })
    if (verdict === 'reject') await approver.call('approval_reject', { id })
  } catch (error) {
    // It went stale, or was decided elsewhere meanwhile: its status says which.
    if (!(error instanceof PleachError)) throw error
    report(error)
  }

  const outcome = await approver
    .call('approval_status', { id })
    .catch((error: unknown) => void report(error))
  if (!outcome || outcome.status === 'pending') throw stillWaiting(refusal)
  if (outcome.status === 'approved') return outcome.result

  const { status, reason, decided_by } = outcome
  const details = { approval_id: id, status }
  const [code, what, advice] =
    status === 'rejected'
      ? (['forbidden', `was rejected by ${decided_by}`, 'Ask what they want instead.'] as const)
      : (['conflict', status === 'stale' ? 'is stale' : 'failed', 'You may ask again.'] as const)
  const sentences = [`Approval ${id} ${what}, and nothing was changed.`, reason, advice]
  throw new PleachError(code, sentences.filter(Boolean).join(' '), { details })
}

function stillWaiting({ code, message, approval_id, details, next }: PleachError): PleachError {
  return new PleachError(code, `Nobody decided in the client, so it still waits. ${message}`, {
    approval_id,
    details,
    next,
  })
}

function wording(
  approval: { id: number; agent: string; summary: string; preview: readonly string[] },
  effect: Effect | undefined,
): string {
  const { id, agent, summary, preview } = approval
  const more = preview.length - PREVIEW_LINES
  const where = `pleach approvals ${id}, or under Waiting in the console`
  return [
    `${agent} asks for approval ${id}. ${summary}`,
    ...preview.slice(0, PREVIEW_LINES).map((line) => shorten(line, LINE_LENGTH)),
    ...(more > 0 ? [`and ${formatNumber(more)} more`] : []),
    ...(wholeEffect(effect) ?? [`This is not the whole effect. Read that first: ${where}.`]),
    `Type yes to run it, or no to reject it. With any other answer it waits: pleach approvals ${id}`,
  ]
    .map((line) => revealInvisible(line.replace(/\p{Cc}/gu, ' ')))
    .join('\n')
}

interface Effect {
  readonly changes: readonly ChangePayload[]
  readonly warnings?: readonly string[]
  readonly next?: unknown
}

/** Its lines, if all of it fits. */
function wholeEffect(effect: Effect | undefined): string[] | undefined {
  if (!effect || effect.next || effect.warnings) return undefined
  if (effect.changes.length === 0) return []

  const text = effect.changes.map((change) => changeText(change)).join('\n')
  return text.length <= EFFECT_LENGTH ? ['The whole effect:', ...text.split('\n')] : undefined
}
