import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { systemGit } from '../../src/adapters/services/git/index.js'
import type { Merge, Repository, RepositoryOptions, Worktree } from '../../src/ports/index.js'

const AS_USER = ['user.name=Ann', 'user.email=ann@example.com', 'protocol.file.allow=always']

export function git(folder: string, ...args: string[]): string {
  const settings = AS_USER.flatMap((setting) => ['-c', setting])
  const options = { cwd: folder, encoding: 'utf8', stdio: 'pipe' } as const
  return execFileSync('git', [...settings, ...args], options).trim()
}

export function write(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  }
}

export function read(folder: string, path: string): string {
  return readFileSync(join(folder, path), 'utf8')
}

export function commit(folder: string, files: Record<string, string>): string {
  write(folder, files)
  git(folder, 'add', '-A')
  git(folder, 'commit', '-qm', 'Change')
  return git(folder, 'rev-parse', 'HEAD')
}

export function init(folder: string, files: Record<string, string>): string {
  mkdirSync(folder, { recursive: true })
  git(folder, 'init', '-qb', 'main')
  commit(folder, files)
  return folder
}

/** A repository under a path with spaces, whose user has no settings and so no name. */
export function gitProject() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pleach git ')))
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(root, 'gitconfig'))
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1')
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(root, { recursive: true, force: true })
  })

  const folder = init(join(root, 'my project'), { 'a.txt': 'one\n', '.gitignore': '*.env\n' })
  const state = join(root, 'state')
  const open = (options: Partial<RepositoryOptions> = {}) =>
    systemGit(state).open({ folder, ...options })
  return { root, folder, state, open }
}

export function named(task: number) {
  return { task, attempt: task, began: 1000 }
}

export async function worked(repository: Repository, task: number, files: Record<string, string>) {
  const worktree = await repository.worktree(named(task))
  write(worktree.path, files)
  return { worktree, ...(await worktree.save(`Task ${task}`)) }
}

export async function merged(work: { worktree: Worktree; commit: string }): Promise<Merge> {
  const merge = await work.worktree.merge(work.commit, 'Land')
  if (merge.outcome === 'conflict') throw new Error(`Conflict in ${merge.files.join()}`)
  return merge
}

export async function landed(repository: Repository, task: number, files: Record<string, string>) {
  return repository.land(await merged(await worked(repository, task, files)))
}
