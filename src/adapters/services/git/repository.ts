import { join } from 'node:path'
import type { AttemptName, Landing, Merge, Repository, Worktree } from '../../../ports/index.js'
import { fileAt } from './blobs.js'
import { addWorktree, dropWorktree } from './checkout.js'
import { namesIn } from './files.js'
import { isAlive, markOf } from './locks.js'
import { branchOf, isIn, locked, nameIn, type Site } from './site.js'
import { updateSubmodules } from './submodules.js'
import type { Target } from './target.js'
import { AttemptWorktree } from './worktree.js'

const THROWAWAY = 'look-'

export class GitRepository implements Repository {
  readonly place: string
  readonly into: string
  readonly notes: readonly string[]
  readonly branchOf = branchOf

  constructor(
    private readonly site: Site,
    private readonly target: Target,
    about: Pick<Repository, 'place' | 'into' | 'notes'>,
  ) {
    this.place = about.place
    this.into = about.into
    this.notes = about.notes
  }

  async head(): Promise<string> {
    await this.target.refresh()
    return this.site.git.run(['rev-parse', '--verify', this.target.ref])
  }

  async holds(commit: string): Promise<boolean> {
    await this.target.refresh()
    return isIn(this.site.git, commit, this.target.ref)
  }

  fileAt(commit: string, path: string): Promise<Uint8Array | undefined> {
    return fileAt(this.site.git, commit, path)
  }

  async worktree(name: AttemptName, commit?: string): Promise<Worktree> {
    const worktree = new AttemptWorktree(this.site, this.target, name)
    await worktree.open(commit)
    return worktree
  }

  async throwaway<T>(commit: string, use: (path: string) => Promise<T>): Promise<T> {
    const key = `${THROWAWAY}${markOf(process.pid)}`
    const path = join(this.site.home, 'worktrees', key)
    try {
      await locked(this.site, key, async () => {
        await addWorktree(this.site, path, commit)
        const git = this.site.git.in(path)
        await git.run(['reset', '--quiet', '--hard'])
        await updateSubmodules(this.site, git)
      })
      return await use(path)
    } finally {
      await dropWorktree(this.site, path)
    }
  }

  land(merge: Merge): Promise<Landing> {
    return this.target.land(merge)
  }

  remove(name: AttemptName): Promise<readonly string[]> {
    return new AttemptWorktree(this.site, this.target, name).remove()
  }

  async leftovers(): Promise<readonly AttemptName[]> {
    const { home } = this.site
    const keys = new Set(['worktrees', 'records'].flatMap((kind) => namesIn(join(home, kind))))
    for (const key of keys) {
      if (key.startsWith(THROWAWAY) && !isAlive(key.slice(THROWAWAY.length)))
        await locked(this.site, key, () => dropWorktree(this.site, join(home, 'worktrees', key)))
    }
    return [...keys].flatMap((key) => nameIn(key) ?? [])
  }
}
