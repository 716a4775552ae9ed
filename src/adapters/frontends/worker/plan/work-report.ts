import { LIMITS, shorten } from '../../../../domain/core/index.js'
import type { SavedWork } from '../../../../ports/index.js'
import type { AgentResult } from '../agents/agent.js'
import { withoutSecrets } from '../secrets.js'
import { errorsText, sentences } from '../turn-texts.js'
import type { Report } from './lease.js'

/** Of all patches together, so that the report fits a request. */
const DIFF_CHARS = 1_000_000

/** How a round went, once its work is saved. */
export function workReport(result: AgentResult, saved: SavedWork, env: NodeJS.ProcessEnv): Report {
  const { reply, failure, errors, usage, session } = result
  const run = { ...usage, session: session?.id }
  if (failure) {
    const why = sentences(failure.message, errorsText(errors))
    return { ...run, outcome: 'agent_failed', why: bounded(why) }
  }

  const report = bounded(withoutSecrets(reply, env))
  if (saved.fault !== undefined)
    return { ...run, report, outcome: 'agent_failed', why: bounded(saved.fault) }

  const { commit, base, changed } = saved
  return { ...run, report, outcome: 'worked', commit, base, changed, ...diffOf(saved) }
}

export function diffOf({ files }: SavedWork): Required<Pick<Report, 'diff' | 'more_files'>> {
  let room = DIFF_CHARS
  const diff = files.slice(0, LIMITS.diffFiles.max).map((file) => {
    const { path, from, status, added, removed, isBinary, isCut } = file
    const patch = file.patch.slice(0, Math.min(room, LIMITS.text.max)).toWellFormed()
    room -= patch.length
    const truncated = isCut || patch.length < file.patch.length
    return { path, old_path: from, status, added, removed, binary: isBinary, patch, truncated }
  })
  return { diff, more_files: files.length - diff.length }
}

function bounded(text: string): string {
  return shorten(text, LIMITS.attemptText.max).toWellFormed()
}
