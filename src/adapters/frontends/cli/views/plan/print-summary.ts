import type { Standing } from '../../../../../domain/attempts/index.js'
import { PleachError } from '../../../../../ports/index.js'
import type { PlanReport, PlanRequest } from '../../../kit/plan-terms.js'
import type { Terminal } from '../../terminal.js'
import { type Detail, summaryLines } from './summary.js'

/** Enough for an attempt's own fields. Its steps are not wanted. */
const RECORD_CHARS = 4000

/** How a run of a plan ends. The commands in it are for the person, whoever the worker acted as. */
export async function printSummary(
  terminal: Terminal,
  report: PlanReport,
  { remote, under }: Pick<PlanRequest, 'remote' | 'under'>,
): Promise<void> {
  if (terminal.isJson) return terminal.print(report)

  const { out } = terminal
  const lines = summaryLines(report, {
    remote,
    under,
    details: report.standing ? await loadDetails(terminal, report.standing) : new Map(),
    paint: out.paint,
    lineOf: (step) => terminal.stepLine(out, step, true),
  })
  out.raw(lines.join('\n'))
}

async function loadDetails(
  terminal: Terminal,
  { in_review, asking, failed }: Standing,
): Promise<Map<number, Detail>> {
  const details = new Map<number, Detail>()
  for (const id of [...in_review.ids, ...asking.ids, ...failed.ids]) {
    const { workspace } = terminal
    const record = await workspace.call('attempt_show', { id, max_chars: RECORD_CHARS }).catch(none)
    if (!record) break

    const { title, agent, commit, changed, why } = record
    const text = asking.ids.includes(id) ? await lastMessage(terminal, id, agent) : why
    const unchanged = in_review.ids.includes(id) && !changed ? 'It changed nothing.' : undefined
    details.set(id, { title, commit, changed, text: text ?? unchanged })
  }
  return details
}

/** An agent ends its turn once it has asked. The list of questions itself is only for people. */
async function lastMessage(
  { workspace }: Terminal,
  id: number,
  agent: string,
): Promise<string | undefined> {
  const asked = { topic_ids: id, limit: 10, format: 'json' } as const
  const [topic] = (await workspace.call('topic_messages', asked).catch(none))?.topics ?? []
  const messages = topic && 'messages' in topic ? topic.messages : []
  const content = messages.findLast(({ author }) => author === agent)?.content
  return content && `${agent}: ${content}`
}

/** The summary can do without a detail, so a store that has gone away does not fail the run. */
function none(error: unknown): undefined {
  if (error instanceof PleachError) return undefined
  throw error
}
