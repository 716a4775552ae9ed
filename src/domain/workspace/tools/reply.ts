import { type FaultListener, toJson } from '../../core/index.js'
import { reportedRefusal } from '../refusals.js'

/** The outcome of a tool's call, as a model reads it. */
export interface ToolReply {
  /** Markdown, or compact JSON. A refusal is its JSON. */
  readonly text: string
  readonly isError: boolean
}

export function replyText(answer: unknown): string {
  return typeof answer === 'string' ? answer : toJson(answer ?? null)
}

/** It never rejects. The cause of an internal error goes to `onFault`, and not to the model. */
export async function toolReply(
  call: () => Promise<unknown>,
  onFault: FaultListener | undefined,
): Promise<ToolReply> {
  try {
    return { text: replyText(await call()), isError: false }
  } catch (error) {
    return { text: toJson(reportedRefusal(error, onFault)), isError: true }
  }
}
