import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fieldsOf, GitCommand } from './command.js'
import { DEFAULT_TARGET } from './default-target.js'

/** What git keeps in its folder while the worktree is not as anyone means it to be. */
const UNFINISHED = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  BISECT_LOG: 'a bisection',
  'index.lock': 'a change to the worktree',
}

const RENAMES = ['--find-renames', '--diff-filter=R', '--name-status', '-z']
/** Bounds the search for a file's other names. */
const MOST_NAMES = 10

/** None outside a worktree, or where git is not installed. */
export async function historyAt(folder: string): Promise<GitHistory | undefined> {
  const found = await new GitCommand(folder)
    .try(['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'])
    .catch(() => undefined)
  if (!found?.ok) return undefined

  const [top = '', gitFolder = '', commonFolder = ''] = found.out
    .split('\n')
    .map((path) => realpathSync.native(resolve(folder, path)))
  return new GitHistory(top, gitFolder, commonFolder)
}

/** Questions about a worktree's past. None of them changes anything. */
export class GitHistory {
  private readonly git: GitCommand

  constructor(
    readonly top: string,
    private readonly gitFolder: string,
    readonly commonFolder: string,
  ) {
    this.git = new GitCommand(top, ['log.follow=false', 'log.showSignature=false'])
  }

  get signs(): string[] {
    return ['HEAD', ...Object.keys(UNFINISHED)].map((name) => join(this.gitFolder, name))
  }

  head(): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', 'HEAD')
  }

  async rootCommit(): Promise<string | undefined> {
    if (existsSync(join(this.commonFolder, 'shallow'))) return undefined
    return this.ask('rev-list', '--first-parent', '--max-parents=0', 'HEAD', '--')
  }

  async standingOf(commit: string): Promise<'merged' | 'apart' | 'dropped' | 'unknown'> {
    const beyondHead = await this.git.try(['rev-list', '-1', commit, '^HEAD', '--'])
    if (!beyondHead.ok) return 'unknown'
    if (beyondHead.out === '') return 'merged'

    // `--all` takes in each worktree's HEAD. A stash would keep any old commit in view.
    const beyondAll = await this.ask(
      'rev-list',
      '-1',
      commit,
      '--not',
      '--exclude=refs/stash',
      '--all',
      '--',
    )
    return beyondAll === undefined ? 'apart' : 'dropped'
  }

  forkPoint(commits: readonly string[]): Promise<string | undefined> {
    return this.ask('merge-base', 'HEAD', ...commits)
  }

  async bytesAt(commit: string, path: string): Promise<Uint8Array | undefined> {
    const blob = await this.git.try(['cat-file', 'blob', `${commit}:${path}`], {
      encoding: 'base64',
    })
    return blob.ok ? Buffer.from(blob.out, 'base64') : undefined
  }

  /** Only what one commit renamed counts: two branches' plans can look alike without being one. */
  async otherNames(path: string): Promise<string[]> {
    const names = new Set([path])
    const renames = renamesIn(await this.ask('diff', ...RENAMES, 'HEAD', '--'))

    for (const name of names) {
      if (names.size > MOST_NAMES) break
      renames.push(...(await this.renamesAround(name)))
      for (const pair of renames.filter((both) => both.includes(name)))
        for (const other of pair) names.add(other)
    }
    return [...names].slice(1)
  }

  async landingOf(path: string): Promise<string | undefined> {
    const since = `HEAD...refs/heads/${DEFAULT_TARGET}`
    return (
      (await this.ask('diff', '--name-only', since, '--', `:(literal)${path}`)) && DEFAULT_TARGET
    )
  }

  unfinished(): string | undefined {
    return Object.entries(UNFINISHED).find(([name]) => existsSync(join(this.gitFolder, name)))?.[1]
  }

  /** Those of the commits in which a path came or went. */
  private async renamesAround(path: string): Promise<string[][]> {
    const wanted = ['--all', `-${MOST_NAMES}`, '--no-renames', '--diff-filter=AD', '--format=%H']
    const commits = await this.ask('log', ...wanted, '--', `:(literal)${path}`)
    if (commits === undefined) return []

    const args = ['diff-tree', '--stdin', '-r', '--no-commit-id', ...RENAMES]
    return renamesIn((await this.git.try(args, { input: `${commits}\n` })).out)
  }

  private async ask(...args: string[]): Promise<string | undefined> {
    const { ok, out } = await this.git.try(args)
    return ok && out !== '' ? out : undefined
  }
}

/** Each is three fields: the status, the old path and the new. */
function renamesIn(output = ''): string[][] {
  const fields = fieldsOf(output)
  return fields.flatMap((_, at) => (at % 3 === 0 ? [fields.slice(at + 1, at + 3)] : []))
}
