// Making and removing the folder of a worktree, and what git knows of it.

import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { removeAll, textAt } from './files.js'
import type { Site } from './site.js'

/** What git keeps of a merge, rebase, cherry-pick, revert or bisect that is not finished. */
const UNFINISHED = [
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'BISECT_START',
  'BISECT_LOG',
  'sequencer',
  'rebase-merge',
  'rebase-apply',
]

/** With no files yet. It gives the worktree's own git folder. */
export async function addWorktree(site: Site, path: string, start: string): Promise<string> {
  await dropWorktree(site, path)
  mkdirSync(dirname(path), { recursive: true })
  await site.git.run(['worktree', 'add', '--quiet', '--no-checkout', '--detach', path, start])

  const gitDir = resolve(path, textAt(join(path, '.git'))?.slice('gitdir: '.length) ?? '.git')
  // It was copied from the user's checkout, and a check needs every file.
  rmSync(join(gitDir, 'info', 'sparse-checkout'), { force: true })
  return gitDir
}

/**
 * By hand, since `git worktree remove` refuses one that is half made or has submodules, and
 * `git worktree prune` would also forget those of the user's that are on an unplugged disk.
 */
export async function dropWorktree(site: Site, path: string): Promise<void> {
  const gitDir = join(site.common, 'worktrees', basename(path))
  const owner = textAt(join(gitDir, 'gitdir'))
  if (!owner || resolve(gitDir, owner) === join(path, '.git')) await removeAll(gitDir)
  await removeAll(path)
}

/** Only while nothing runs in the worktree. */
export function clearLocks(gitDir: string): void {
  for (const file of ['index', 'HEAD', 'ORIG_HEAD'])
    rmSync(join(gitDir, `${file}.lock`), { force: true })
}

export function isMerging(gitDir: string): boolean {
  return existsSync(join(gitDir, 'MERGE_HEAD'))
}

/** Files and commits stay as they are. */
export function forgetUnfinished(gitDir: string, spared?: string): void {
  for (const file of UNFINISHED.filter((name) => name !== spared))
    rmSync(join(gitDir, file), { recursive: true, force: true })
}

/** The commits that a rebase under way has yet to replay are reached from this one. */
export function rebasedCommit(gitDir: string): string | undefined {
  return (
    textAt(join(gitDir, 'rebase-merge', 'orig-head')) ??
    textAt(join(gitDir, 'rebase-apply', 'orig-head'))
  )
}
