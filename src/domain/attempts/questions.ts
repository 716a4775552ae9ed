import { LIMITS, type WriteScope } from '../core/index.js'
import { agentAmong, type Creative } from '../tree/index.js'
import { applyEvent } from './apply.js'
import { type Attempt, attempts } from './attempts.js'

/**
 * Tells the task's attempt that its agent has asked something, so that it waits once its round
 * ends. Resolves to whether there was such an attempt. If so, call `resumeWithAnswer` exactly once
 * for this question, also when it is withdrawn, and do not hold the task, which would abandon it.
 */
export async function noteQuestion(scope: WriteScope, creative: Creative): Promise<boolean> {
  const attempt = await attemptThatCanAsk(scope, creative)
  if (!attempt || !agentAmong(scope.actor, attempt.agent_id)) return false

  const asked = await applyEvent(scope, attempt, { kind: 'asked' })
  if (asked.lease_until === 0) await applyEvent(scope, asked, { kind: 'released', why: '' })
  return true
}

/** The next round is told the text. Resolves to whether an attempt was waiting for it. */
export async function resumeWithAnswer(
  scope: WriteScope,
  creative: Creative,
  text: string,
): Promise<boolean> {
  const attempt = await attemptThatCanAsk(scope, creative)
  if (!attempt || attempt.questions === 0) return false

  const all = [attempt.answers, text].filter(Boolean)
  const fits = attempt.answers.length + text.length < LIMITS.attemptText.max
  await applyEvent(
    scope,
    attempt,
    { kind: 'answered' },
    { answers: fits ? all.join('\n\n') : text },
  )
  return true
}

async function attemptThatCanAsk(
  { tx }: WriteScope,
  { attempt_id }: Creative,
): Promise<Attempt | undefined> {
  const attempt = attempt_id === 0 ? undefined : await attempts.getKnown(tx, attempt_id)
  return attempt?.stage === 'working' || attempt?.stage === 'asking' ? attempt : undefined
}
