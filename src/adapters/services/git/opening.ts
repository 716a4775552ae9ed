// Making an attempt's worktree, or bringing it to work that was submitted elsewhere.

import { PleachError } from '../../../ports/index.js'
import type { AttemptFolder } from './attempt-folder.js'
import { addWorktree } from './checkout.js'
import { moveBranch, toScratch } from './keeping.js'
import { ABSENT } from './record.js'
import { checkOutBranch, furnish } from './restoring.js'
import { commitAt, isIn, looseTipOf, tipOf } from './site.js'
import { updateSubmodules } from './submodules.js'

export async function create(folder: AttemptFolder, commit: string | undefined): Promise<void> {
  const { git } = folder.site
  const published = await folder.target.retrieve(folder.branch)
  if (commit !== undefined) await requireCommit(folder, commit)
  const own = await commitAt(git, folder.ref)
  const earlier = own ?? commit ?? published
  const start = earlier ?? (await tipOf(folder.site, folder.target.ref))

  folder.note(ABSENT)
  const gitDir = await addWorktree(folder.site, folder.path, start)
  await folder.git.run(['checkout', '--quiet', '--force', '-B', folder.branch, start, '--'])
  await updateSubmodules(folder.site, folder.git)
  folder.note({ phase: 'working', gitDir, base: earlier ? await folder.baseOf(start) : start })
  if (own && commit && !(await isIn(git, commit, own))) await adopt(folder, commit)
}

/** Goes on from work that was submitted elsewhere. What is here and not in it gets a branch. */
export async function adopt(folder: AttemptFolder, commit: string): Promise<void> {
  if (!(await commitAt(folder.git, commit))) await folder.target.retrieve(folder.branch)
  await requireCommit(folder, commit)
  await toScratch(folder)
  await moveBranch(folder, commit)
  await checkOutBranch(folder)
  await furnish(folder)
  folder.note({ phase: 'working', base: await folder.baseOf(commit), isChecked: false })
}

export async function holds(folder: AttemptFolder, commit: string): Promise<boolean> {
  return looseTipOf(folder.site, folder.ref) === commit || isIn(folder.git, commit, folder.ref)
}

async function requireCommit(folder: AttemptFolder, commit: string): Promise<void> {
  if (await commitAt(folder.site.git, commit)) return
  throw new PleachError(
    'not_found',
    `This repository lacks the commit ${commit} of ${folder.branch}. Fetch that branch, or stop the attempt.`,
  )
}
