import {
  type Attempt,
  attempts,
  remarksText,
  shortCommit,
  type Step,
  steps,
} from '../../attempts/index.js'
import { byId, counted, groupBy, type LoggedEvent } from '../../core/index.js'
import { idsIn, ofTypes, quoteOf, takeAt, type Teller, type Told } from '../deed.js'

type Telling = Pick<Told, 'actor_id' | 'kind' | 'words' | 'quote'>

export const tellAttempts: Teller = async ({ tx }, stretch) => {
  const events = ofTypes(stretch, 'attempt.created', 'attempt.updated')
  const ids = idsIn(events)
  const [rows, all] = await Promise.all([
    attempts.get(tx, ids).then(byId),
    steps.find(tx, { index: 'attempt', equal: [ids], descending: true }),
  ])
  const untold = new Map(
    Array.from(
      groupBy(all, (step) => step.attempt_id),
      ([id, own]) => [id, new Set(own)],
    ),
  )

  return events.flatMap((event) =>
    event.ids.flatMap((id) => {
      const attempt = rows.get(id)
      if (!attempt) return []

      const tellings =
        event.type === 'attempt.created'
          ? [beginning(attempt)]
          : [
              ...endAt(attempt, event),
              ...takeAt(untold.get(id), event).flatMap((step) => stepTelling(attempt, step) ?? []),
            ]
      return tellings.map((one) => ({
        ...one,
        event,
        creative_id: attempt.creative_id,
        attempt: id,
      }))
    }),
  )
}

function beginning({ agent_id }: Attempt): Telling {
  return { actor_id: agent_id, kind: 'work', words: 'began work on it' }
}

/** The ends that are no step of their own. */
function endAt(attempt: Attempt, { at, fields }: LoggedEvent): Telling[] {
  const { stage, changed, agent_id, ended_at, why } = attempt
  if (ended_at !== at || !fields.includes('stage')) return []
  if (stage === 'landed' && !changed)
    return [{ actor_id: agent_id, kind: 'done', words: 'finished it with no change' }]
  if (stage !== 'failed') return []

  const words = 'The attempt failed, and the task was put on hold'
  return [{ actor_id: 0, kind: 'setback', words, ...quoteOf(why) }]
}

function stepTelling(attempt: Attempt, step: Step): Telling | undefined {
  const { actor_id, round, text, line_comments } = step
  const said = quoteOf(text)
  const setback = (words: string): Telling => ({ actor_id: 0, kind: 'setback', words, ...said })
  const commit = shortCommit(step.commit)

  switch (step.kind) {
    case 'worked': {
      const words = `submitted ${commit}${round > 1 ? ` in round ${round}` : ''}`
      return { actor_id, kind: 'work', words, ...said }
    }
    case 'paused':
      return { actor_id, kind: 'work', words: 'paused for the answer', ...said }
    case 'agent_failed':
      return { ...setback('failed'), actor_id }
    case 'check_passed':
      return { actor_id: 0, kind: 'work', words: 'The check passed' }
    case 'check_failed':
      return { actor_id: 0, kind: 'setback', words: 'The check failed' }
    case 'merged_check_failed':
      return { actor_id: 0, kind: 'setback', words: `Merged with ${attempt.into}, it failed` }
    case 'approved':
      return { actor_id, kind: 'decision', words: `approved ${commit}`, ...said }
    case 'sent_back': {
      const count = line_comments.length
      const words = `sent it back${count > 0 ? ` with ${counted(count, 'comment')} on the diff` : ''}`
      return {
        actor_id,
        kind: 'setback',
        words,
        ...quoteOf(remarksText({ comments: text, line_comments })),
      }
    }
    case 'no_verdict':
      return { ...setback('gave no verdict'), actor_id }
    case 'conflict':
      return setback(`It conflicts with ${attempt.into}`)
    case 'landed': {
      const words = `finished it, and it landed on ${attempt.into} as ${commit}`
      return { actor_id: attempt.agent_id, kind: 'done', words }
    }
    case 'abandoned': {
      const reason = text.replace(/^.*? stopped the attempt(\.$|: )/, '')
      return { actor_id, kind: 'setback', words: 'stopped the attempt', ...quoteOf(reason) }
    }
    case 'released':
      return setback('It had to wait')
    // The first two are told as messages, and the last as the landing.
    case 'asked':
    case 'answered':
    case 'merged_check_passed':
      return undefined
  }
}
