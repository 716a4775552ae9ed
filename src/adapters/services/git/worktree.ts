import { randomUUID } from 'node:crypto'
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  type AttemptName,
  type Conflict,
  type Merge,
  PleachError,
  type SavedWork,
  type Worktree,
} from '../../../ports/index.js'
import { removeLandedBranches } from './branches.js'
import { byProductOf, redoEdits, restamped, stampOf, untouched } from './by-products.js'
import {
  addWorktree,
  clearLocks,
  dropWorktree,
  forgetUnfinished,
  isMerging,
  rebasedCommit,
} from './checkout.js'
import { fieldsOf, type GitCommand } from './command.js'
import { asMessage, commitAll, commitIndex, flatten, PATHS_ON_INPUT } from './commits.js'
import { type Diff, diffOf } from './diff.js'
import { faultsOf } from './faults.js'
import { removeAll, textAt, writeWhole } from './files.js'
import { ABSENT, type ByProduct, recordAt, type Stamped, type WorktreeRecord } from './record.js'
import {
  branchOf,
  commitAt,
  isIn,
  keyOf,
  locked,
  looseTipOf,
  sideBranch,
  type Site,
  tipOf,
} from './site.js'
import { type Status, statusOf } from './status.js'
import { keepSubmoduleWork, submodulesOf, updateSubmodules } from './submodules.js'
import type { Target } from './target.js'

const UNSUBMITTED = 'Keep what was left in the worktree'

export class AttemptWorktree implements Worktree {
  readonly path: string
  readonly branch: string
  private readonly key: string
  private readonly ref: string
  private readonly recordPath: string
  private readonly git: GitCommand
  private record = ABSENT

  constructor(
    private readonly site: Site,
    private readonly target: Target,
    name: AttemptName,
  ) {
    this.key = keyOf(name)
    this.path = join(site.home, 'worktrees', this.key)
    this.recordPath = join(site.home, 'records', this.key)
    this.branch = branchOf(name)
    this.ref = `refs/heads/${this.branch}`
    this.git = site.git.in(this.path)
  }

  get base(): string {
    return this.record.base
  }

  get needsSetup(): boolean {
    return !this.record.isSetUp
  }

  open(commit: string | undefined): Promise<void> {
    return this.step(async () => {
      if (this.record.phase === 'absent') return this.create(commit)
      if (commit !== undefined && !(await this.holds(commit))) await this.adopt(commit)
      await this.backToWork()
    })
  }

  async setUp(run: () => Promise<boolean>): Promise<boolean> {
    await this.step(async () => {
      await this.undoCheck()
      const { changes } = await statusOf(this.git)
      const spared = untouched(this.path, this.record.byProducts)
      const work = changes.map(({ path }) => path).filter((path) => !spared.has(path))
      this.note({ beforeSetup: work, isSetUp: false })
    })
    const isSetUp = await run()
    await this.step(async () => {
      this.note({ isSetUp })
      await this.rest()
    })
    return isSetUp
  }

  async check<T>(run: () => Promise<T>, commit?: string): Promise<T> {
    const wasWorking = await this.step(async () => {
      const { phase } = this.record
      await this.undoCheck()
      const head = await this.toScratch()
      if (commit !== undefined && commit !== (head ?? (await commitAt(this.git, 'HEAD')))) {
        await this.git.run(['checkout', '--quiet', '--force', '--detach', commit])
        await this.furnish()
      }
      this.note({ isChecked: true })
      return phase === 'working'
    })

    const result = await run()
    // A merge is mostly removed next, so its mess is left for whoever needs the worktree again.
    await this.step(() => (wasWorking ? this.backToWork() : this.rest()))
    return result
  }

  catchUp(): Promise<{ base: string; conflicts: readonly string[] }> {
    return this.step(async () => {
      await this.target.refresh()
      await this.backToWork()
      const head = await tipOf(this.site, this.target.ref)
      await this.toScratch()

      if (!(await isIn(this.git, head, this.ref))) {
        // This way round, a by-product at a path that the target now has cannot stop the merge.
        await this.git.run(['checkout', '--quiet', '--force', '--detach', head])
        await this.checkOutBranch()
        await this.mergeIn(head, `Merge the target into ${this.branch}`)
        await this.furnish()
      }
      this.note({ phase: 'working', base: head })
      return { base: head, conflicts: await this.conflicts(head) }
    })
  }

  save(message: string): Promise<SavedWork> {
    return this.step(async () => {
      await this.backToWork()
      await this.commitWork(message)
      let work = await this.describe()
      if (await this.dropStrays(work.diff, message)) work = await this.describe()
      const { commit, base, diff } = work

      const faults = await faultsOf(this.git, diff)
      if (this.record.rebased)
        faults.push(
          `A rebase was left half done, and has been ended. Some changes of commit ${this.record.rebased} may be missing from the files. Put back any that are.`,
        )
      await this.target.publish(this.branch, commit)
      this.note({ base, rebased: undefined })

      const { files } = diff
      return {
        commit,
        base,
        changed: files.length > 0,
        files,
        fault: faults.join('\n') || undefined,
      }
    })
  }

  merge(commit: string, message: string): Promise<Merge | Conflict> {
    return this.step(async () => {
      await this.target.refresh()
      await this.undoCheck()
      await this.toScratch()
      await this.git.run(['checkout', '--quiet', '--force', '--detach', this.target.ref])

      const files = await this.mergeIn(commit, message)
      if (files.length > 0) {
        await this.backToWork()
        return { outcome: 'conflict', files }
      }

      await this.furnish()
      const made = await this.git.run(['rev-list', '--parents', '-1', 'HEAD', '--'])
      const [merge = '', first = merge, second] = made.split(' ')
      this.note({
        resting: {
          commit: merge,
          files: this.record.byProducts.map(({ path, stamp }) => ({ path, stamp })),
        },
      })
      return { outcome: 'merged', commit: merge, onto: second === commit ? first : merge }
    })
  }

  remove(): Promise<readonly string[]> {
    return this.step(async () => {
      await this.toScratch()
      this.note(ABSENT)
      await dropWorktree(this.site, this.path)

      const kept = await removeLandedBranches(this.site.git, this.target, this.branch)
      rmSync(this.recordPath, { force: true })
      return kept
    })
  }

  /** Waits for any git that a killed worker left here, and repairs what a kill or an agent broke. */
  private step<T>(work: () => Promise<T>): Promise<T> {
    return locked(this.site, this.key, async () => {
      rmSync(join(this.site.common, `${this.ref}.lock`), { force: true })
      this.record = this.readRecord()

      const { phase, gitDir, beforeSetup, resting } = this.record
      if (phase !== 'absent') {
        clearLocks(gitDir)
        this.relink(gitDir)
        if (beforeSetup) await this.noteByProducts(new Set(beforeSetup))
        if (resting) await this.keepHandEdits(resting.commit, resting.files)
      }
      return work()
    })
  }

  private readRecord(): WorktreeRecord {
    const record = recordAt(this.recordPath)
    if (record?.phase === 'absent' || !existsSync(this.path)) return ABSENT
    if (record && existsSync(join(record.gitDir, 'HEAD'))) return record

    // Git no longer knows this folder, so we cannot tell whether a branch has its files.
    renameSync(this.path, `${this.path}-kept-${randomUUID().slice(0, 8)}`)
    return ABSENT
  }

  private note(change: Partial<WorktreeRecord>): void {
    this.record = { ...this.record, ...change }
    writeWhole(this.recordPath, JSON.stringify(this.record))
  }

  /** An agent may have deleted `.git`, or made a repository in its place. */
  private relink(gitDir: string): void {
    const link = join(this.path, '.git')
    if (textAt(link)?.startsWith('gitdir: ')) return
    if (existsSync(link)) flatten(this.path, this.shelf())
    writeFileSync(link, `gitdir: ${gitDir}\n`)
  }

  private shelf(): string {
    return join(this.site.home, 'kept', `${this.key}-${randomUUID().slice(0, 8)}.git`)
  }

  private async create(commit: string | undefined): Promise<void> {
    const { git } = this.site
    const published = await this.target.retrieve(this.branch)
    if (commit !== undefined) await this.requireCommit(commit)
    const own = await commitAt(git, this.ref)
    const earlier = own ?? commit ?? published
    const start = earlier ?? (await tipOf(this.site, this.target.ref))

    this.note(ABSENT)
    const gitDir = await addWorktree(this.site, this.path, start)
    await this.git.run(['checkout', '--quiet', '--force', '-B', this.branch, start, '--'])
    await updateSubmodules(this.site, this.git)
    this.note({ phase: 'working', gitDir, base: earlier ? await this.baseOf(start) : start })
    if (own && commit && !(await isIn(git, commit, own))) await this.adopt(commit)
  }

  /** Goes on from work that was submitted elsewhere. What is here and not in it gets a branch. */
  private async adopt(commit: string): Promise<void> {
    if (!(await commitAt(this.git, commit))) await this.target.retrieve(this.branch)
    await this.requireCommit(commit)
    await this.toScratch()
    await this.moveBranch(commit)
    await this.checkOutBranch()
    await this.furnish()
    this.note({ phase: 'working', base: await this.baseOf(commit), isChecked: false })
  }

  private async holds(commit: string): Promise<boolean> {
    return looseTipOf(this.site, this.ref) === commit || isIn(this.git, commit, this.ref)
  }

  private async requireCommit(commit: string): Promise<void> {
    if (await commitAt(this.site.git, commit)) return
    throw new PleachError(
      'not_found',
      `This repository lacks the commit ${commit} of ${this.branch}. Fetch that branch, or stop the attempt.`,
    )
  }

  private async moveBranch(commit: string): Promise<void> {
    await this.keepAside(await commitAt(this.git, this.ref), commit)
    await this.git.run(['update-ref', this.ref, commit])
  }

  private async keepAside(commit: string | undefined, successor: string): Promise<void> {
    if (commit === undefined || (await isIn(this.git, commit, successor))) return
    await this.git.run(['update-ref', `refs/heads/${sideBranch(this.branch, commit)}`, commit])
  }

  private async baseOf(commit: string): Promise<string> {
    const { ok, out } = await this.git.try(['merge-base', this.target.ref, commit])
    return ok ? out : this.record.base
  }

  private async describe(): Promise<{ commit: string; base: string; diff: Diff }> {
    const commit = await tipOf(this.site, this.ref)
    const base = await this.baseOf(commit)
    return { commit, base, diff: await diffOf(this.git, base, commit) }
  }

  private async noteByProducts(work: ReadonlySet<string>): Promise<void> {
    const { changes } = await statusOf(this.git)
    const made = changes.filter(({ path }) => !work.has(path))
    const byProducts = made.map((change) => byProductOf(this.path, change))
    this.note({ byProducts, beforeSetup: undefined })
  }

  /** Puts all work on the attempt's branch. It gives HEAD, if there was nothing to do. */
  private async commitWork(message: string): Promise<string | undefined> {
    const { gitDir, byProducts } = this.record
    const spared = untouched(this.path, byProducts)
    const { head, branch, changes } = await this.flatStatus(spared)
    const work = changes.filter(({ path }) => !spared.has(path))

    // One that the agent has changed is its work from now on.
    const left = byProducts.filter(
      ({ path }) => spared.has(path) || !existsSync(join(this.path, path)),
    )
    if (left.length < byProducts.length) this.note({ byProducts: left })

    const rebased = rebasedCommit(gitDir)
    if (rebased) {
      await this.keepAside(rebased, 'HEAD')
      this.note({ rebased })
    }
    const isAstray = branch !== this.branch || head === undefined
    if (isAstray) await this.takeBranchHere(head)
    forgetUnfinished(gitDir, 'MERGE_HEAD')

    const hasWork = isAstray || work.length > 0 || isMerging(gitDir)
    if (hasWork) await commitAll(this.git, changes, spared, message)
    await keepSubmoduleWork(this.site, this.git, this.branch)
    return hasWork ? undefined : head
  }

  /** A merge may wait long to land. What differs from now on is a person's doing. */
  private async rest(): Promise<void> {
    if (this.record.phase !== 'scratch') return
    const { head, changes } = await statusOf(this.git)
    const files = changes.map(({ path }) => ({ path, stamp: stampOf(this.path, path) }))
    if (head) this.note({ resting: { commit: head, files } })
  }

  /** Nobody has checked or reviewed them, so they get a branch of their own and leave the merge. */
  private async keepHandEdits(merge: string, files: readonly Stamped[]): Promise<void> {
    const spared = untouched(this.path, files)
    const { head, changes } = await this.flatStatus(spared)
    const hasEdits = head !== merge || changes.some(({ path }) => !spared.has(path))
    if (hasEdits) {
      // Whichever branch has been checked out here must not get the commit.
      await this.git.run(['update-ref', '--no-deref', 'HEAD', head ?? merge])
      await commitAll(this.git, changes, spared, UNSUBMITTED)
      await keepSubmoduleWork(this.site, this.git, this.branch)
      await this.keepAside(await commitAt(this.git, 'HEAD'), merge)
    }
    this.note({ resting: undefined })
    if (!hasEdits) return
    await this.git.run(['checkout', '--quiet', '--force', '--detach', merge])
    await this.furnish()
  }

  /** The status, once each repository that was made in the worktree is a plain folder. */
  private async flatStatus(spared: ReadonlySet<string>): Promise<Status> {
    const status = await statusOf(this.git)
    const nested = status.changes.filter(({ path }) => path.endsWith('/') && !spared.has(path))
    for (const { path } of nested) flatten(join(this.path, path), this.shelf())
    return nested.length > 0 ? this.flatStatus(spared) : status
  }

  /** The files are the work, wherever HEAD went. A history of its own could never be merged. */
  private async takeBranchHere(head: string | undefined): Promise<void> {
    const { base } = this.record
    if (head && (await this.git.try(['merge-base', head, base])).ok) await this.moveBranch(head)
    else {
      await this.keepAside(head, base)
      if (!(await commitAt(this.git, this.ref))) await this.moveBranch(base)
    }
    await this.git.run(['symbolic-ref', 'HEAD', this.ref])
  }

  /** Undoes what an agent's own `git add` took in: by-products, and pointers to nested repositories. */
  private async dropStrays({ files, pointers }: Diff, message: string): Promise<boolean> {
    const added = new Set(files.filter(({ status }) => status === 'added').map(({ path }) => path))
    const taken = this.record.byProducts.filter((one) => !one.isTracked && added.has(one.path))
    const declared = pointers.length > 0 ? await submodulesOf(this.git) : []
    const nested = pointers
      .map(({ path }) => path)
      .filter((path) => added.has(path) && !declared.some((one) => one.path === path))

    const strays = [...untouched(this.path, taken), ...nested]
    if (strays.length === 0) return false
    const input = strays.map((path) => `:(literal)${path}`).join('\0')
    await this.git.run(['rm', '--quiet', '--cached', '--force', ...PATHS_ON_INPUT], { input })
    await commitIndex(this.git, message)
    await this.commitWork(message)
    return true
  }

  /** Comes before anything that overwrites files. It gives HEAD, if that is known. */
  private async toScratch(): Promise<string | undefined> {
    if (this.record.phase !== 'working') return undefined
    const head = await this.commitWork(UNSUBMITTED)
    this.note({ phase: 'scratch' })
    return head
  }

  private async backToWork(): Promise<void> {
    if (this.record.phase !== 'scratch') return
    const status = await statusOf(this.git)
    const byProducts = await this.clean(status)

    const isAsSaved =
      status.branch === this.branch &&
      !isMerging(this.record.gitDir) &&
      status.changes.every(({ kind }) => kind === 'untracked')
    if (!isAsSaved) {
      await this.checkOutBranch()
      await this.furnish()
      // The work's own .gitignore may hide less than the merge's did.
      await this.clean(await statusOf(this.git))
    }
    this.note({ phase: 'working', byProducts, isChecked: false })
  }

  /** HEAD stays where it is, which may be a merge. */
  private async undoCheck(): Promise<void> {
    if (!this.record.isChecked) return
    const byProducts = await this.clean(await statusOf(this.git))
    await this.git.run(['reset', '--quiet', '--hard'])
    await this.furnish()
    this.note({ byProducts, isChecked: false })
  }

  /** Removes the untracked files of a check. Those of the setup stay, as the check has left them. */
  private async clean({ changes }: Status): Promise<ByProduct[]> {
    const { byProducts } = this.record
    const spared = new Set(byProducts.map(({ path }) => path))
    for (const { path, kind } of changes) {
      if (kind === 'untracked' && !spared.has(path)) await removeAll(join(this.path, path))
    }
    return restamped(this.path, byProducts)
  }

  private async checkOutBranch(): Promise<void> {
    forgetUnfinished(this.record.gitDir)
    const anyway = ['--force', '--ignore-other-worktrees']
    await this.git.run(['checkout', '--quiet', ...anyway, this.branch, '--'])
  }

  /** Brings back what a checkout does not. */
  private async furnish(): Promise<void> {
    await updateSubmodules(this.site, this.git)
    await redoEdits(this.git, this.record.byProducts)
  }

  /** Gives the files in conflict. */
  private async mergeIn(commit: string, message: string): Promise<string[]> {
    const options = ['--quiet', '--no-ff', '--no-edit', '--no-log', '--cleanup=whitespace']
    const text = asMessage(message).slice(0, 8000)
    const merged = await this.git.try(['merge', ...options, `--message=${text}`, commit])
    if (merged.ok) return []

    const { changes } = await statusOf(this.git)
    const files = changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path)
    if (files.length === 0) throw this.git.failure('merge', merged)
    return files
  }

  /** Those of the merge under way, and those whose markers an earlier round left. */
  private async conflicts(head: string): Promise<string[]> {
    const { changes } = await statusOf(this.git)
    const unmerged = changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path)
    const search = ['-r', '-z', '--name-only', '--diff-filter=AM', '-G^>{7} [0-9a-f]{40}']
    const marked = await this.git.run(['diff-tree', ...search, head, 'HEAD', '--'])
    return [...new Set([...unmerged, ...fieldsOf(marked)])]
  }
}
