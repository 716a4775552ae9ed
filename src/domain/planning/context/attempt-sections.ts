import { branchOf } from '../../../ports/index.js'
import { type Attempt, attempts, type FeedbackKind, lastAttemptOn } from '../../attempts/index.js'
import { moreLine, type Scope } from '../../core/index.js'
import { type Creative, isFinished, isLeaf } from '../../tree/index.js'
import { firstUnder } from './first-under.js'
import type { Quote, Section } from './layout.js'
import { nameOf, treeLine } from './tree-sections.js'

const FEEDBACK_SHARE = 0.25
const ANSWERS_SHARE = 0.1

/** How many Creatives of a group that blocks are looked at for reports. */
const LOOKED_AT = 30

const FEEDBACK: Readonly<Record<FeedbackKind, readonly [heading: string, keep: Quote['keep']]>> = {
  agent_failed: ['## The last round broke off\nWhat it had written is kept. The cause:', 'start'],
  check: ['## The check failed\nIts output:', 'end'],
  merged_check: [
    "## The check failed once the target was merged in\nThe target now holds others' work, which yours has to fit. The output:",
    'end',
  ],
  conflict: [
    "## Conflict with the target\nOthers' work has landed meanwhile. Keep what both sides meant, and leave no conflict marker, in these files:",
    'start',
  ],
  review: ["## The review sent the work back\nThe reviewer's comments:", 'start'],
}

/** What the open attempt's agent has to hear now. */
export async function roundSections({ tx }: Scope, task: Creative): Promise<Section[]> {
  if (task.attempt_id === 0) return []

  const attempt = await attempts.getKnown(tx, task.attempt_id)
  const { stage, feedback_kind, feedback, answers } = attempt
  const sections: Section[] = []
  // Once the next work is submitted, the feedback is about work that is gone.
  if (feedback_kind !== '' && (stage === 'working' || stage === 'asking')) {
    const [heading, keep] = FEEDBACK[feedback_kind]
    const quote = { text: feedback, keep, more: showLine(attempt) }
    sections.push({ heading, quote, share: FEEDBACK_SHARE })
  }
  if (answers !== '') {
    const more = moreLine('topic_messages', { topic_ids: String(task.id) })
    const quote = { text: answers, keep: 'end', more } as const
    sections.push({ heading: "## The answer to the agent's question", quote, share: ANSWERS_SHARE })
  }
  return sections
}

/** The last attempt on the task that has ended. */
export async function earlierSections({ tx }: Scope, task: Creative): Promise<Section[]> {
  if (task.attempt_stage === '') return []

  const newest = { index: 'creative', equal: [task.id], descending: true, limit: 3 } as const
  const [last, older] = (await attempts.find(tx, newest)).filter(({ id }) => id !== task.attempt_id)
  if (!last) return []

  const heading = [
    `## An earlier attempt ${last.stage === 'abandoned' ? 'was abandoned' : last.stage}`,
    whereItsWorkIs(last),
    ...(older
      ? ['There were others before it.', moreLine('attempt_list', { under: task.id })]
      : []),
  ]
  const text = [last.why, last.report && `Its agent reported: ${last.report}`].filter(Boolean)
  const quote = { text: text.join('\n\n'), keep: 'start', more: showLine(last) } as const
  const setback = last.stage === 'failed' && last.feedback_kind && FEEDBACK[last.feedback_kind]
  return [
    { heading: heading.join('\n'), quote },
    ...(setback
      ? [
          {
            heading: '### What stopped it last',
            quote: { text: last.feedback, keep: setback[1], more: showLine(last) },
          },
        ]
      : []),
  ]
}

/** What was reported on a blocker or, for a group, on the tasks in it. */
export async function blockerSections(scope: Scope, blocker: Creative): Promise<Section[]> {
  if (isLeaf(blocker)) return [await reportSection(scope, '## Comes after', blocker)]

  const isWork = (one: Creative) => !one.note || !isLeaf(one)
  const { rows, isPartial } = await firstUnder(scope, blocker, LOOKED_AT, isWork)
  const tasks = rows.map(({ creative }) => creative).filter(isLeaf)
  const heading = [
    `## Comes after ${nameOf(blocker)}`,
    `It is a group of tasks, and ${isFinished(blocker) ? 'done' : 'not done yet'}.`,
    ...(isPartial
      ? [
          `Only the first ${LOOKED_AT} Creatives under it were looked at. creative_context gives the report on any other.`,
          treeLine(blocker.id, 3),
        ]
      : []),
  ]
  return [
    { heading: heading.join('\n') },
    ...(await Promise.all(tasks.map((task) => reportSection(scope, '###', task)))),
  ]
}

async function reportSection({ tx }: Scope, lead: string, task: Creative): Promise<Section> {
  const name = `${lead} ${nameOf(task)}`
  const attempt = task.attempt_stage === 'landed' ? await lastAttemptOn(tx, task.id) : undefined
  if (!isFinished(task)) return { heading: `${name}\nIt is not done yet.` }
  if (!attempt) {
    const state = task.progress === 1 ? 'It is done, with no report.' : 'It was dropped.'
    return { heading: `${name}\n${state}` }
  }

  const { changed, landed_commit, report } = attempt
  const outcome = changed ? `It landed as ${landed_commit}.` : 'It needed no change.'
  return {
    heading: `${name}\n${outcome}${report && ' Its agent reported:'}`,
    quote: { text: report, keep: 'start', more: showLine(attempt) },
  }
}

function whereItsWorkIs(attempt: Attempt): string {
  const { id, creative_id, created_at, stage, changed, landed_commit } = attempt
  if (stage === 'landed')
    return changed ? `Its work landed as ${landed_commit}.` : 'It changed nothing.'

  const branch = branchOf({ task: creative_id, attempt: id, began: created_at })
  return `Its work did not land. If it wrote anything, that is on the branch ${branch}.`
}

function showLine({ id, creative_id }: Attempt): string {
  return moreLine('attempt_show', { id: creative_id, attempt: id })
}
