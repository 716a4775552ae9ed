import { counted, firstFew, LIMITS, unique } from '../../../domain/core/index.js'
import { type HandedTurn, turnText } from '../../../domain/dispatch/index.js'
import { usageText } from '../kit/usage-text.js'
import type { Agent } from '../kit/worker-terms.js'
import type { AgentResult } from './agents/agent.js'
import { titleOf } from './agents/run-agent.js'

const NAMED_CALLS = 5

export type Outcome = { readonly reply: string } | { readonly error: string }
export type Ending = 'done' | 'failed' | 'lost'

export function promptOf(turn: HandedTurn, agent: Agent, name: string): string {
  const how =
    'command' in agent
      ? 'What you print is posted as your reply.'
      : `You are ${name} in this pleach workspace, which you reach with the pleach tools or the pleach command. ` +
        'Nobody is at this terminal. Your last message is posted as your reply, so do not post it or finish the task yourself.'
  return `${turnText(turn)}\n\n## How to reply\n\n${how} To wake another agent, @mention it.\n`
}

/** What the topic gets. A reply says what was denied, since the model may not. */
export function outcomeOf(result: AgentResult, agent: Agent): Outcome {
  const { reply, failure, denied, errors } = result
  const note = denied.length > 0 ? `${titleOf(agent)} ${denialText(denied)}` : undefined
  if (failure || reply === '') {
    const why = failure?.message ?? `${titleOf(agent)} printed nothing.`
    return { error: sentences(why, note, errorsText(errors)) }
  }
  if (note === undefined) return { reply }

  // Before the reply, which may leave a code block open.
  const noted = `> ${note}\n\n${reply}`
  return { reply: noted.length > LIMITS.text.max ? reply : noted }
}

/** What the worker's log gets. */
export function endingText(ending: Ending, outcome: Outcome, result: AgentResult): string {
  const { usage, denied, errors } = result
  const used = usage && usageText(usage)
  if (ending === 'lost')
    return clauses('stopped, so nothing was posted. Unless it was cancelled, it runs again', used)
  if ('error' in outcome) return clauses('failed', used, outcome.error)

  const status = denied.length > 0 ? `${ending}, but it ${denialText(denied)}` : ending
  return clauses(status, used, errorsText(errors))
}

export function errorsText(errors: string): string | undefined {
  return errors === '' ? undefined : `Its standard error ended with:\n${errors}`
}

export function sentences(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' ')
}

function clauses(first: string, ...rest: (string | undefined)[]): string {
  const more = sentences(...rest)
  return more === '' ? first : `${first.replace(/\.$/, '')}. ${more}`
}

/** In code, where an @mention wakes nobody. */
function denialText(denied: readonly string[]): string {
  const calls = unique(denied).map((call) => `\`${call.replaceAll('`', "'")}\``)
  return `was denied ${counted(denied.length, 'call')}: ${firstFew(calls, NAMED_CALLS)}.`
}
