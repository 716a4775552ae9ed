import { join } from 'node:path'
import { RANGES } from '../../../../domain/core/index.js'
import type { SyncAnswer } from '../../../../domain/sync/index.js'
import { PleachError } from '../../../../ports/index.js'
import { statOf } from '../disk/listing.js'
import { readTextFile, removeDrafts, saveTextFile } from '../disk/text-file.js'
import { withProgressLine } from '../progress-line.js'
import type { Terminal } from '../terminal.js'
import { TIED_LIST } from './list-place.js'
import type { Outcome } from './outcome.js'
import { type Plan, requirePlan } from './plans.js'
import type { SyncRequest } from './request.js'
import { ancestorOf, standingOf } from './standing.js'
import { changeTiedList } from './tied-list.js'

/** A sync that saves takes two. More are for a side that changes meanwhile. */
const MOST_PASSES = 8

const NOT_LISTED = `someone else tied it, and ${TIED_LIST} here does not list it. Name it to sync it`

export async function syncPlan(
  plan: Plan,
  request: SyncRequest,
  terminal: Terminal,
): Promise<Outcome> {
  const { file, path, tie, listed } = plan
  // On a server, whoever may write anywhere can tie any path.
  if (!plan.isNamed && !listed && !tie?.yours)
    return { kind: 'skipped', file, path, why: NOT_LISTED }
  requirePlan(plan)

  const isToBeWritten =
    plan.isNamed && (request.id !== undefined || (tie && request.take === 'tree'))
  if (!statOf(path) && !isToBeWritten) {
    const why = `it is not in this checkout${tie && plan.isNamed ? '. --take tree writes it anew' : ''}`
    if (tie || listed) return { kind: 'skipped', file, path, why }
    throw new PleachError(
      'not_found',
      `There is no file ${path}. Check the path, or write a subtree out to it with --id.`,
    )
  }
  if (request.check && !tie)
    throw new PleachError(
      'not_found',
      `This workspace has no tree for ${path} to be compared with. Sync it first, or check against the team's server with --profile or PLEACH_URL. With no tree, --dry-run checks that the file can be read.`,
    )

  const call = await callerFor(plan, request, terminal)
  const renamedFrom = [tie, listed].find((known) => known && known.file !== file)?.file
  if (request.dry_run || request.check) {
    const before = (await readTextFile(path))?.text
    const answer = await call(before, { ...firstArguments(plan, request), dry_run: true })
    return { kind: 'synced', file, path, answer, before, renamedFrom }
  }

  for (const saved of [path, join(plan.project.top, TIED_LIST)]) removeDrafts(saved)
  const answer = await syncAndSave(plan, request, call)
  return {
    kind: 'synced',
    file,
    path,
    answer,
    renamedFrom,
    isListChanged: await list(plan, request, answer),
    unmerged:
      answer.markdown === undefined ? undefined : await plan.project.history?.landingOf(file),
  }
}

type Call = (markdown: string | undefined, more: object) => Promise<SyncAnswer>

async function callerFor(plan: Plan, request: SyncRequest, terminal: Terminal): Promise<Call> {
  const isWhole = request.dry_run && !terminal.host.isAgentShell()
  const always = {
    file: plan.file,
    repository: plan.project.repository,
    max_chars: request.max_chars ?? (isWhole ? RANGES.maxChars.most : undefined),
    ...(await standingOf(plan)),
  }
  return async (markdown, more) => {
    const args = { ...always, markdown, ancestor: await ancestorOf(plan, markdown), ...more }
    return withProgressLine(process.stderr, (options) =>
      terminal.workspace.call('creative_sync', args, options),
    )
  }
}

function firstArguments({ file, tie, listed }: Plan, request: SyncRequest): object {
  const { id, parent_id, take, prune, same } = request
  const {
    in_order = tie ? undefined : listed?.in_order,
    all_tasks = tie ? undefined : listed?.all_tasks,
  } = request
  const renamed_from = tie && tie.file !== file ? tie.file : undefined
  return { id, parent_id, take, prune, same, in_order, all_tasks, renamed_from }
}

/** Each save is followed by another pass, from which the workspace learns that its text arrived. */
async function syncAndSave(plan: Plan, request: SyncRequest, call: Call): Promise<SyncAnswer> {
  let report: SyncAnswer | undefined
  let more = firstArguments(plan, request)

  for (let pass = 1; pass <= MOST_PASSES; pass++) {
    const read = await readTextFile(plan.path)
    if (report && !read) break
    const answer = await call(read?.text, more)
    const isSaved = answer.markdown !== undefined && saveTextFile(plan.path, answer.markdown, read)

    report = joined(report, isSaved ? answer : withoutFileChanges(answer))
    if (answer.markdown === undefined) return report
    // The lines that `--same` names may have moved, and what it settled stays settled.
    more = isSaved ? {} : { take: request.take, prune: request.prune }
  }
  throw new PleachError(
    'conflict',
    `${plan.path} or its tree kept changing during the sync. Nothing is lost: sync again.`,
  )
}

function withoutFileChanges(answer: SyncAnswer): SyncAnswer {
  return {
    ...answer,
    markdown: undefined,
    file_changes: [],
    counts: { ...answer.counts, file_changes: 0 },
  }
}

/** Changes add up. Differences are the last pass's, unless it only confirmed a save. */
function joined(earlier: SyncAnswer | undefined, later: SyncAnswer): SyncAnswer {
  if (!earlier) return later
  const { tree_changes, file_changes } = later.counts
  if (
    earlier.markdown !== undefined &&
    tree_changes + file_changes === 0 &&
    later.counts.conflicts <= earlier.counts.conflicts
  )
    return earlier

  return {
    ...later,
    state: earlier.state,
    in_order: earlier.in_order,
    all_tasks: earlier.all_tasks,
    warnings: earlier.warnings ? [...earlier.warnings, ...(later.warnings ?? [])] : later.warnings,
    in_step: false,
    markdown: later.markdown ?? earlier.markdown,
    tree_changes: [...earlier.tree_changes, ...later.tree_changes],
    file_changes: [...earlier.file_changes, ...later.file_changes],
    counts: {
      ...later.counts,
      tree_changes: earlier.counts.tree_changes + tree_changes,
      file_changes: earlier.counts.file_changes + file_changes,
    },
  }
}

/** A tie that this branch's list lacks joins it only if the file is named, so an old branch stays clean. */
function list(plan: Plan, request: SyncRequest, answer: SyncAnswer): Promise<boolean> | boolean {
  const { project, file, tie, listed } = plan
  if (!listed && !plan.isNamed) return false

  const known = listed ?? tie
  const {
    in_order = answer.in_order ?? known?.in_order ?? false,
    all_tasks = answer.all_tasks ?? known?.all_tasks ?? false,
  } = request
  return changeTiedList(project.top, {
    repository: project.repository,
    put: { file, in_order, all_tasks },
    drop: listed?.file === file ? undefined : listed?.file,
  })
}
