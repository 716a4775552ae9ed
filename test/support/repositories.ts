import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import which from 'which'

export const REAL_GIT = which.sync('git')

/** Nothing of the machine's own settings of git applies. */
const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Ada',
  GIT_AUTHOR_EMAIL: 'ada@example.com',
  GIT_COMMITTER_NAME: 'Ada',
  GIT_COMMITTER_EMAIL: 'ada@example.com',
}

export type Repository = ReturnType<typeof repositoryAt>

/** The user's own hands on a repository. */
export function repositoryAt(folder: string) {
  const git = (...args: string[]) =>
    execFileSync(REAL_GIT, args, {
      cwd: folder,
      env: ENV,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd()
  const lines = (...args: string[]) =>
    git(...args)
      .split('\n')
      .filter(Boolean)

  function write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), text)
    }
  }

  function commit(files: Record<string, string>) {
    write(files)
    git('add', '--', ...Object.keys(files))
    git('commit', '-m', 'By hand')
    return git('rev-parse', 'HEAD')
  }

  return {
    folder,
    git,
    lines,
    write,
    commit,
    filesAt: (revision: string) => lines('ls-tree', '-r', '--name-only', revision),
    /** The commits that a branch has pointed to since `start`, oldest first. */
    mainLine: (start: string, branch: string) =>
      lines('rev-list', '--first-parent', '--reverse', `${start}..${branch}`),
    worktrees: () =>
      lines('worktree', 'list', '--porcelain').filter((line) => line.startsWith('worktree ')),
    cloneTo(path: string, ...flags: string[]) {
      git('clone', ...flags, '.', path)
      return repositoryAt(path)
    },
  }
}

/** With one commit, on main. */
export function newRepository(folder: string, files: Record<string, string>): Repository {
  mkdirSync(folder, { recursive: true })
  const repository = repositoryAt(folder)
  repository.git('init', '--initial-branch', 'main')
  repository.commit(files)
  return repository
}
