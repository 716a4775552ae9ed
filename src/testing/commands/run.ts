import { isRecord } from '../../domain/core/index.js'
import type { Caller } from '../../domain/workspace/index.js'
import { PleachError } from '../../ports/index.js'
import { Renumbering, seriesNamedBy } from './renumber.js'
import type { SymbolicCall, SymbolicId } from './sequence.js'

export type Outcome =
  | { readonly name: string; readonly answer: unknown }
  | { readonly name: string; readonly code: string; readonly error: unknown }

type Made = Record<SymbolicId['symbol'], number[]>

/** What a symbol stands for while nothing of its kind exists. */
const UNKNOWN_ID = 987_654_321

/**
 * Makes the calls in order, and gives each answer or refusal with its ids renumbered, so that two
 * stores that skip different ids can be compared. It rejects when a call fails as `internal`.
 */
export async function runCommands(
  workspace: { as(actor: string): Caller },
  calls: readonly SymbolicCall[],
): Promise<Outcome[]> {
  const made: Made = { creative: [], trashed: [], topic: [], message: [], approval: [] }
  const ids = new Renumbering()
  const outcomes: Outcome[] = []

  for (const { actor, name, args } of calls) {
    try {
      const answer = await workspace.as(actor).call(name, resolve(args, made))
      remember(made, name, answer)
      outcomes.push({ name, answer: ids.apply(answer, seriesNamedBy(name) ?? 'place') })
    } catch (error) {
      if (!(error instanceof PleachError) || error.code === 'internal') throw error
      const parked = error.details?.approval_id
      if (typeof parked === 'number') made.approval.push(parked)
      outcomes.push({ name, code: error.code, error: ids.apply(error.message, 'place', 'error') })
    }
  }
  return outcomes
}

function resolve(value: unknown, made: Made): unknown {
  if (Array.isArray(value)) return value.map((one) => resolve(one, made))
  if (!isRecord(value)) return value

  const ids = Object.entries(made).find(([symbol]) => symbol === value.symbol)?.[1]
  if (ids) return ids[Number(value.nth) % ids.length] ?? UNKNOWN_ID
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, resolve(one, made)]))
}

function remember(made: Made, name: string, answer: unknown): void {
  if (!isRecord(answer)) return
  if (Array.isArray(answer.results)) for (const one of answer.results) remember(made, name, one)
  if (typeof answer.id !== 'number') return

  if (answer.action === 'delete') made.trashed.push(answer.id)
  if (name === 'creative_create_service') made.creative.push(answer.id)
  if (name === 'topic_create') made.topic.push(answer.id)
  if (name === 'topic_message_create' || name === 'message_post') made.message.push(answer.id)
}
