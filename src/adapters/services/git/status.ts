import { join } from 'node:path'
import { fieldsOf, type GitCommand } from './command.js'

export interface Change {
  /** From the top of the worktree. That of an untracked repository ends with a slash. */
  readonly path: string
  /** The submodule that it is in, with a slash at the end, or else empty. */
  readonly within: string
  readonly kind: 'untracked' | 'tracked' | 'unmerged' | 'submodule'
  /** For a tracked file, its id in HEAD. */
  readonly blob?: string | undefined
}

export interface Status {
  /** Undefined on a branch with no commit. */
  readonly head: string | undefined
  readonly branch: string | undefined
  /** Those in a submodule come before the submodule's own. */
  readonly changes: readonly Change[]
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=none',
]

export async function statusOf(git: GitCommand, within = ''): Promise<Status> {
  const headers = new Map<string | undefined, string | undefined>()
  const changes: Change[] = []

  for (const entry of fieldsOf(await git.run(STATUS))) {
    const words = entry.split(' ')
    const [type, second, third = ''] = words
    if (type === '#') {
      headers.set(second, third)
      continue
    }

    const name = words.slice(type === '?' ? 1 : type === 'u' ? 10 : 8).join(' ')
    const path = `${within}${name}`
    if (type === '?') changes.push({ path, within, kind: 'untracked' })
    else if (type === 'u') changes.push({ path, within, kind: 'unmerged' })
    else if (third.startsWith('N')) changes.push({ path, within, kind: 'tracked', blob: words[6] })
    else {
      if (/[MU]/.test(third))
        changes.push(...(await statusOf(git.in(join(git.folder, name)), `${path}/`)).changes)
      if (third[1] === 'C' || second !== '.M') changes.push({ path, within, kind: 'submodule' })
    }
  }

  const head = headers.get('branch.oid')
  const branch = headers.get('branch.head')
  return { head: head === '(initial)' ? undefined : head, branch, changes }
}
