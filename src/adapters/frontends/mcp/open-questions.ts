import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server'
import { canonicalJson, fingerprint } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import type { Question } from './approval.js'
import type { Offer, ToolRequest } from './offer.js'
import { protocolError } from './protocol-errors.js'

const FORM_KEY = 'approval'
const USUAL_TIMEOUT_MS = 600_000

/** A client need never come back, so the oldest question makes room. */
const MOST_KEPT = 100

interface Asked {
  readonly question: Question
  readonly call: string
  readonly deadline: number
  /** Of the one reply that counts. */
  settled?: Promise<CallToolResult>
}

/**
 * The questions that were sent as `input_required`, for one agent and its person. A `requestState` is
 * a random key to one of them, so a client can neither make one up nor change what it stands for.
 * A retry only settles the call that is parked, and never makes that call again.
 */
export class OpenQuestions {
  private readonly asked = new Map<string, Asked>()

  constructor(private readonly timeoutMs = USUAL_TIMEOUT_MS) {}

  ask(request: ToolRequest, question: Question): InputRequiredResult {
    const state = crypto.randomUUID()
    const deadline = Date.now() + this.timeoutMs
    this.asked.set(state, { question, call: callOf(request), deadline })

    const [oldest = ''] = this.asked.keys()
    if (this.asked.size > MOST_KEPT) this.asked.delete(oldest)
    return inputRequired(question, state)
  }

  async resume(
    offer: Offer,
    request: ToolRequest,
    state: string,
    replies: Record<string, unknown> = {},
  ): Promise<CallToolResult | InputRequiredResult> {
    const asked = this.asked.get(state)
    if (asked?.call !== callOf(request)) {
      throw protocolError(
        new PleachError(
          'invalid',
          'This requestState is not one that this server gave for this call, so nothing was run or decided. A call that was parked is still in "pleach approvals".',
        ),
      )
    }

    const { question, deadline, settled } = asked
    if (settled || Date.now() >= deadline) {
      await settled
      return offer.settle(question, undefined)
    }
    if (replies[FORM_KEY] === undefined) return inputRequired(question, state)
    return (asked.settled = offer.settle(question, replies[FORM_KEY]))
  }
}

function inputRequired({ form }: Question, requestState: string): InputRequiredResult {
  return {
    resultType: 'input_required',
    inputRequests: { [FORM_KEY]: { method: 'elicitation/create', params: form } },
    requestState,
  }
}

function callOf(request: ToolRequest): string {
  return fingerprint(canonicalJson([request.name, request.arguments ?? {}]))
}
