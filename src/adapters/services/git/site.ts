import { join } from 'node:path'
import type { GitCommand } from './command.js'
import { textAt } from './files.js'
import { withLock } from './locks.js'

export { branchOf, keyOf, nameIn } from '../../../ports/index.js'

/** A repository, and where we keep what belongs to it. */
export interface Site {
  readonly git: GitCommand
  /** The git folder that all of its worktrees share. */
  readonly common: string
  /** The git folder of the checkout that the worker was started in. */
  readonly gitDir: string
  /** Ours, in the user's state folder. */
  readonly home: string
}

export function locked<T>(site: Site, key: string, work: () => Promise<T>): Promise<T> {
  return withLock(join(site.home, 'locks', key), work)
}

/** For a commit that the attempt's own branch cannot hold. */
export function sideBranch(branch: string, commit: string): string {
  return `${branch}-kept-${commit.slice(0, 10)}`
}

export async function commitAt(git: GitCommand, ref: string): Promise<string | undefined> {
  const { ok, out } = await git.try(['rev-parse', '--quiet', '--verify', `${ref}^{commit}`])
  return ok ? out : undefined
}

/** A branch that has moved lately has a file of its own, and reading that saves starting git. */
export function looseTipOf({ common }: Site, ref: string): string | undefined {
  return textAt(join(common, ref))?.match(/^[0-9a-f]{40,64}$/)?.[0]
}

export async function tipOf(site: Site, ref: string): Promise<string> {
  return looseTipOf(site, ref) ?? site.git.run(['rev-parse', '--verify', ref])
}

export async function isIn(git: GitCommand, commit: string, history: string): Promise<boolean> {
  return (await git.try(['merge-base', '--is-ancestor', commit, history])).ok
}
