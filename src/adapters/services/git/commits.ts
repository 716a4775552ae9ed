import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { clearLocks } from './checkout.js'
import type { GitCommand } from './command.js'
import type { Change } from './status.js'

export const PATHS_ON_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul']

/** Commits all but the `spared` paths: first in each submodule that has work, then at the top. */
export async function commitAll(
  git: GitCommand,
  changes: readonly Change[],
  spared: ReadonlySet<string>,
  message: string,
): Promise<void> {
  const folders = changes.filter(({ path }) => !spared.has(path)).map(({ within }) => within)
  const parents = folders.flatMap((folder) =>
    [...folder.matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1)),
  )
  const deepestFirst = [...new Set(['', ...parents])]
    .filter((folder) => existsSync(join(git.folder, folder, '.git')))
    .toSorted((one, other) => other.length - one.length)

  for (const folder of deepestFirst) {
    const inner = git.in(join(git.folder, folder))
    if (folder !== '') clearLocks(await inner.run(['rev-parse', '--absolute-git-dir']))
    const excluded = changes
      .filter(({ path, within }) => within === folder && spared.has(path))
      .map(({ path }) => `:(exclude,literal)${path.slice(folder.length)}`)
    const input = ['.', ...excluded].join('\0')
    await inner.run(['add', '--all', '--sparse', ...PATHS_ON_INPUT], { input })
    await commitIndex(inner, message)
  }
}

/** It does nothing if nothing is staged and no merge is under way. */
export async function commitIndex(git: GitCommand, message: string): Promise<void> {
  const args = ['commit', '--quiet', '--cleanup=whitespace', '--file=-']
  const committed = await git.try(args, {
    input: asMessage(message),
    settings: ['diff.ignoreSubmodules=none'],
  })
  if (committed.ok || /^(nothing|no changes) (added )?to commit/m.test(committed.out)) return
  throw git.failure('commit', committed)
}

export function asMessage(text: string): string {
  return text.replaceAll('\0', '').trim() || 'Save work'
}

/** Makes a repository in a worktree a plain folder, and keeps its history in `shelf`. */
export function flatten(folder: string, shelf: string): void {
  const own = join(folder, '.git')
  mkdirSync(dirname(shelf), { recursive: true })
  try {
    renameSync(own, shelf)
  } catch {
    cpSync(own, shelf, { recursive: true })
    rmSync(own, { recursive: true })
  }
}
