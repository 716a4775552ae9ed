// Putting whatever is in a worktree on a branch.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { AttemptFolder } from './attempt-folder.js'
import { stampOf, untouched } from './by-products.js'
import { forgetUnfinished, isMerging, rebasedCommit } from './checkout.js'
import { commitAll, commitIndex, flatten, PATHS_ON_INPUT } from './commits.js'
import type { Diff } from './diff.js'
import type { Stamped } from './record.js'
import { furnish } from './restoring.js'
import { commitAt, isIn, sideBranch } from './site.js'
import { type Status, statusOf } from './status.js'
import { keepSubmoduleWork, submodulesOf } from './submodules.js'

const UNSUBMITTED = 'Keep what was left in the worktree'

/** Puts all work on the attempt's branch. It gives HEAD, if there was nothing to do. */
export async function commitWork(
  folder: AttemptFolder,
  message: string,
): Promise<string | undefined> {
  const { gitDir, byProducts } = folder.record
  const spared = untouched(folder.path, byProducts)
  const { head, branch, changes } = await flatStatus(folder, spared)
  const work = changes.filter(({ path }) => !spared.has(path))

  // One that the agent has changed is its work from now on.
  const left = byProducts.filter(
    ({ path }) => spared.has(path) || !existsSync(join(folder.path, path)),
  )
  if (left.length < byProducts.length) folder.note({ byProducts: left })

  const rebased = rebasedCommit(gitDir)
  if (rebased) {
    await keepAside(folder, rebased, 'HEAD')
    folder.note({ rebased })
  }
  const isAstray = branch !== folder.branch || head === undefined
  if (isAstray) await takeBranchHere(folder, head)
  forgetUnfinished(gitDir, 'MERGE_HEAD')

  const hasWork = isAstray || work.length > 0 || isMerging(gitDir)
  if (hasWork) await commitAll(folder.git, changes, spared, message)
  await keepSubmoduleWork(folder.site, folder.git, folder.branch)
  return hasWork ? undefined : head
}

/** Comes before anything that overwrites files. It gives HEAD, if that is known. */
export async function toScratch(folder: AttemptFolder): Promise<string | undefined> {
  if (folder.record.phase !== 'working') return undefined
  const head = await commitWork(folder, UNSUBMITTED)
  folder.note({ phase: 'scratch' })
  return head
}

/** A merge may wait long to land. What differs from now on is a person's doing. */
export async function rest(folder: AttemptFolder): Promise<void> {
  if (folder.record.phase !== 'scratch') return
  const { head, changes } = await statusOf(folder.git)
  const files = changes.map(({ path }) => ({ path, stamp: stampOf(folder.path, path) }))
  if (head) folder.note({ resting: { commit: head, files } })
}

/** Nobody has checked or reviewed them, so they get a branch of their own and leave the merge. */
export async function keepHandEdits(
  folder: AttemptFolder,
  merge: string,
  files: readonly Stamped[],
): Promise<void> {
  const spared = untouched(folder.path, files)
  const { head, changes } = await flatStatus(folder, spared)
  const hasEdits = head !== merge || changes.some(({ path }) => !spared.has(path))
  if (hasEdits) {
    // Whichever branch has been checked out here must not get the commit.
    await folder.git.run(['update-ref', '--no-deref', 'HEAD', head ?? merge])
    await commitAll(folder.git, changes, spared, UNSUBMITTED)
    await keepSubmoduleWork(folder.site, folder.git, folder.branch)
    await keepAside(folder, await commitAt(folder.git, 'HEAD'), merge)
  }
  folder.note({ resting: undefined })
  if (!hasEdits) return
  await folder.git.run(['checkout', '--quiet', '--force', '--detach', merge])
  await furnish(folder)
}

/** Undoes what an agent's own `git add` took in: by-products, and pointers to nested repositories. */
export async function dropStrays(
  folder: AttemptFolder,
  { files, pointers }: Diff,
  message: string,
): Promise<boolean> {
  const added = new Set(files.filter(({ status }) => status === 'added').map(({ path }) => path))
  const taken = folder.record.byProducts.filter((one) => !one.isTracked && added.has(one.path))
  const declared = pointers.length > 0 ? await submodulesOf(folder.git) : []
  const nested = pointers
    .map(({ path }) => path)
    .filter((path) => added.has(path) && !declared.some((one) => one.path === path))

  const strays = [...untouched(folder.path, taken), ...nested]
  if (strays.length === 0) return false
  const input = strays.map((path) => `:(literal)${path}`).join('\0')
  await folder.git.run(['rm', '--quiet', '--cached', '--force', ...PATHS_ON_INPUT], { input })
  await commitIndex(folder.git, message)
  await commitWork(folder, message)
  return true
}

export async function moveBranch(folder: AttemptFolder, commit: string): Promise<void> {
  await keepAside(folder, await commitAt(folder.git, folder.ref), commit)
  await folder.git.run(['update-ref', folder.ref, commit])
}

async function keepAside(
  folder: AttemptFolder,
  commit: string | undefined,
  successor: string,
): Promise<void> {
  if (commit === undefined || (await isIn(folder.git, commit, successor))) return
  await folder.git.run(['update-ref', `refs/heads/${sideBranch(folder.branch, commit)}`, commit])
}

/** The files are the work, wherever HEAD went. A history of its own could never be merged. */
async function takeBranchHere(folder: AttemptFolder, head: string | undefined): Promise<void> {
  const { base } = folder.record
  if (head && (await folder.git.try(['merge-base', head, base])).ok) await moveBranch(folder, head)
  else {
    await keepAside(folder, head, base)
    if (!(await commitAt(folder.git, folder.ref))) await moveBranch(folder, base)
  }
  await folder.git.run(['symbolic-ref', 'HEAD', folder.ref])
}

/** The status, once each repository that was made in the worktree is a plain folder. */
async function flatStatus(folder: AttemptFolder, spared: ReadonlySet<string>): Promise<Status> {
  const status = await statusOf(folder.git)
  const nested = status.changes.filter(({ path }) => path.endsWith('/') && !spared.has(path))
  for (const { path } of nested) flatten(join(folder.path, path), folder.shelf())
  return nested.length > 0 ? flatStatus(folder, spared) : status
}
