// Putting a worktree's files right after a check or a merge.

import { join } from 'node:path'
import type { AttemptFolder } from './attempt-folder.js'
import { redoEdits, restamped } from './by-products.js'
import { forgetUnfinished, isMerging } from './checkout.js'
import { removeAll } from './files.js'
import type { ByProduct } from './record.js'
import { type Status, statusOf } from './status.js'
import { updateSubmodules } from './submodules.js'

export async function backToWork(folder: AttemptFolder): Promise<void> {
  if (folder.record.phase !== 'scratch') return
  const status = await statusOf(folder.git)
  const byProducts = await clean(folder, status)

  const isAsSaved =
    status.branch === folder.branch &&
    !isMerging(folder.record.gitDir) &&
    status.changes.every(({ kind }) => kind === 'untracked')
  if (!isAsSaved) {
    await checkOutBranch(folder)
    await furnish(folder)
    // The work's own .gitignore may hide less than the merge's did.
    await clean(folder, await statusOf(folder.git))
  }
  folder.note({ phase: 'working', byProducts, isChecked: false })
}

/** HEAD stays where it is, which may be a merge. */
export async function undoCheck(folder: AttemptFolder): Promise<void> {
  if (!folder.record.isChecked) return
  const byProducts = await clean(folder, await statusOf(folder.git))
  await folder.git.run(['reset', '--quiet', '--hard'])
  await furnish(folder)
  folder.note({ byProducts, isChecked: false })
}

export async function checkOutBranch(folder: AttemptFolder): Promise<void> {
  forgetUnfinished(folder.record.gitDir)
  const anyway = ['--force', '--ignore-other-worktrees']
  await folder.git.run(['checkout', '--quiet', ...anyway, folder.branch, '--'])
}

/** Brings back what a checkout does not. */
export async function furnish(folder: AttemptFolder): Promise<void> {
  await updateSubmodules(folder.site, folder.git)
  await redoEdits(folder.git, folder.record.byProducts)
}

/** Removes the untracked files of a check. Those of the setup stay, as the check has left them. */
async function clean(folder: AttemptFolder, { changes }: Status): Promise<ByProduct[]> {
  const { byProducts } = folder.record
  const spared = new Set(byProducts.map(({ path }) => path))
  for (const { path, kind } of changes) {
    if (kind === 'untracked' && !spared.has(path)) await removeAll(join(folder.path, path))
  }
  return restamped(folder.path, byProducts)
}
