import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Landing, Merge } from '../../../ports/index.js'
import { reasonIn } from './command.js'
import { digestOf, namesIn, textAt } from './files.js'
import { commitAt, isIn, locked, type Site } from './site.js'
import type { Target } from './target.js'

/** Git holds a ref's lock for a moment, so one this old was left by a git that died. */
const STALE_MS = 10_000

/** While one of these files names a branch, git counts on that branch staying where it is. */
const UNDER_WAY = [
  ['rebase-merge/head-name', 'rebase'],
  ['rebase-apply/head-name', 'rebase'],
  ['BISECT_START', 'bisect'],
] as const

export class LocalTarget implements Target {
  readonly ref: string

  constructor(
    private readonly site: Site,
    private readonly into: string,
  ) {
    this.ref = `refs/heads/${into}`
  }

  async refresh(): Promise<void> {}
  async publish(): Promise<void> {}
  async retrieve(): Promise<undefined> {}
  async withdraw(): Promise<void> {}

  async create(commit: string): Promise<void> {
    const { git } = this.site
    this.clearStaleLock(commit)
    const made = await git.try(['update-ref', this.ref, commit, ''])
    if (!made.ok && !(await commitAt(git, this.ref))) throw git.failure('update-ref', made)
  }

  land(merge: Merge): Promise<Landing> {
    const { git } = this.site
    return locked(this.site, `land-${digestOf(this.into)}`, async () => {
      const why = await this.move(merge)
      if (why === undefined || (await isIn(git, merge.commit, this.ref)))
        return { outcome: 'landed' }
      const hasMoved = (await commitAt(git, this.ref)) !== merge.onto
      return hasMoved ? { outcome: 'moved' } : { outcome: 'blocked', why }
    })
  }

  /** Gives the reason if the branch stays where it is. */
  private async move({ commit, onto }: Merge): Promise<string | undefined> {
    const { git } = this.site
    const busy = this.operationUnderWay()
    if (busy) return `A ${busy} of ${this.into} is under way. Finish or abort it.`

    this.clearStaleLock(commit)
    const [checkout, second] = await this.checkouts()
    if (checkout === undefined) {
      const moved = await git.try(['update-ref', '-m', 'pleach: land', this.ref, commit, onto])
      return moved.ok ? undefined : `${this.into} cannot be moved: ${reasonIn(moved.errors)}`
    }

    const where = `${this.into} is checked out in ${checkout}`
    if (second) return `${where} and in ${second}. Switch one of them to another branch.`
    if (!existsSync(checkout)) return `${where}, which is gone. Run: git worktree prune`
    if ((await commitAt(git, this.ref)) !== onto) return `${this.into} has moved.`
    const refusal = await this.fastForward(checkout, commit)
    return refusal === undefined ? undefined : `${where}, and cannot move there: ${refusal}`
  }

  private async fastForward(checkout: string, commit: string): Promise<string | undefined> {
    const log = join(this.site.home, `fast-forward-${digestOf(this.into)}.log`)
    const outputTo = openSync(log, 'w')
    try {
      const { ok } = await this.site.git
        .in(checkout)
        .try(['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', commit], {
          settings: [`branch.${this.into}.mergeOptions=`],
          outputTo,
        })
      return ok ? undefined : reasonIn(textAt(log) ?? '')
    } finally {
      closeSync(outputTo)
    }
  }

  private async checkouts(): Promise<string[]> {
    const { git, common, gitDir } = this.site
    const listed = await git.run(['worktree', 'list', '--porcelain'])
    return listed
      .split('\n\n')
      .map((entry) => entry.split('\n'))
      .filter((lines) => lines.includes(`branch ${this.ref}`))
      .map(([first = '']) => first.slice('worktree '.length))
      .map((path) => (path === common && gitDir === common ? git.folder : path))
  }

  private operationUnderWay(): string | undefined {
    const { common } = this.site
    const linked = namesIn(join(common, 'worktrees')).map((name) => join(common, 'worktrees', name))
    const namesTarget = (path: string) =>
      existsSync(path) && [this.ref, this.into].includes(textAt(path) ?? '')
    return UNDER_WAY.find(([file]) =>
      [common, ...linked].some((gitDir) => namesTarget(join(gitDir, file))),
    )?.[1]
  }

  /** On a branch of the user's, only a lock that was taken for this very commit is ours. */
  private clearStaleLock(commit: string): void {
    const lock = join(this.site.common, `${this.ref}.lock`)
    const stats = existsSync(lock) && statSync(lock, { throwIfNoEntry: false })
    if (!stats) return
    const isOld = Date.now() - stats.mtimeMs > STALE_MS
    if (isOld && (this.into.startsWith('pleach/') || textAt(lock) === commit))
      rmSync(lock, { force: true })
  }
}
