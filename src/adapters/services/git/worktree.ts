import { rmSync } from 'node:fs'
import type {
  AttemptName,
  ChangedFile,
  Conflict,
  Merge,
  SavedWork,
  Worktree,
} from '../../../ports/index.js'
import { AttemptFolder } from './attempt-folder.js'
import { stage } from './blobs.js'
import { removeLandedBranches } from './branches.js'
import { byProductOf, untouched } from './by-products.js'
import { dropWorktree } from './checkout.js'
import { asMessage } from './commits.js'
import { type Diff, diffOf } from './diff.js'
import { faultsOf } from './faults.js'
import { commitWork, dropStrays, keepHandEdits, rest, toScratch } from './keeping.js'
import { conflicts, mergeIn } from './merging.js'
import { adopt, create, holds } from './opening.js'
import { ABSENT } from './record.js'
import { backToWork, checkOutBranch, furnish, undoCheck } from './restoring.js'
import { commitAt, isIn, locked, type Site, tipOf } from './site.js'
import { statusOf } from './status.js'
import type { Target } from './target.js'

export class AttemptWorktree implements Worktree {
  readonly path: string
  readonly branch: string
  private readonly folder: AttemptFolder

  constructor(site: Site, target: Target, name: AttemptName) {
    this.folder = new AttemptFolder(site, target, name)
    this.path = this.folder.path
    this.branch = this.folder.branch
  }

  get base(): string {
    return this.folder.record.base
  }

  get needsSetup(): boolean {
    return !this.folder.record.isSetUp
  }

  open(commit: string | undefined): Promise<void> {
    const { folder } = this
    return this.step(async () => {
      if (folder.record.phase === 'absent') return create(folder, commit)
      if (commit !== undefined && !(await holds(folder, commit))) await adopt(folder, commit)
      await backToWork(folder)
    })
  }

  async setUp(run: () => Promise<boolean>): Promise<boolean> {
    const { folder } = this
    await this.step(async () => {
      await undoCheck(folder)
      const { changes } = await statusOf(folder.git)
      const spared = untouched(folder.path, folder.record.byProducts)
      const work = changes.map(({ path }) => path).filter((path) => !spared.has(path))
      folder.note({ beforeSetup: work, isSetUp: false })
    })
    const isSetUp = await run()
    await this.step(async () => {
      folder.note({ isSetUp })
      await rest(folder)
    })
    return isSetUp
  }

  async check<T>(run: () => Promise<T>, commit?: string): Promise<T> {
    const { folder } = this
    const wasWorking = await this.step(async () => {
      const { phase } = folder.record
      await undoCheck(folder)
      const head = await toScratch(folder)
      if (commit !== undefined && commit !== (head ?? (await commitAt(folder.git, 'HEAD')))) {
        await folder.git.run(['checkout', '--quiet', '--force', '--detach', commit])
        await furnish(folder)
      }
      folder.note({ isChecked: true })
      return phase === 'working'
    })

    const result = await run()
    // A merge is mostly removed next, so its mess is left for whoever needs the worktree again.
    await this.step(() => (wasWorking ? backToWork(folder) : rest(folder)))
    return result
  }

  catchUp(): Promise<{ base: string; conflicts: readonly string[] }> {
    const { folder } = this
    return this.step(async () => {
      await folder.target.refresh()
      await backToWork(folder)
      const head = await tipOf(folder.site, folder.target.ref)
      await toScratch(folder)

      if (!(await isIn(folder.git, head, folder.ref))) {
        // This way round, a by-product at a path that the target now has cannot stop the merge.
        await folder.git.run(['checkout', '--quiet', '--force', '--detach', head])
        await checkOutBranch(folder)
        await mergeIn(folder.git, head, `Merge the target into ${folder.branch}`)
        await furnish(folder)
      }
      folder.note({ phase: 'working', base: head })
      return { base: head, conflicts: await conflicts(folder.git, head) }
    })
  }

  save(message: string): Promise<SavedWork> {
    const { folder } = this
    return this.step(async () => {
      await backToWork(folder)
      await commitWork(folder, message)
      let work = await this.describe()
      if (await dropStrays(folder, work.diff, message)) work = await this.describe()
      const { commit, base, diff } = work

      const faults = await faultsOf(folder.git, diff)
      if (folder.record.rebased)
        faults.push(
          `A rebase was left half done, and has been ended. Some changes of commit ${folder.record.rebased} may be missing from the files. Put back any that are.`,
        )
      await folder.target.publish(folder.branch, commit)
      folder.note({ base, rebased: undefined })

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
    const { folder } = this
    return this.step(async () => {
      await folder.target.refresh()
      await undoCheck(folder)
      await toScratch(folder)
      await folder.git.run(['checkout', '--quiet', '--force', '--detach', folder.target.ref])

      const files = await mergeIn(folder.git, commit, message)
      if (files.length > 0) {
        await backToWork(folder)
        return { outcome: 'conflict', files }
      }

      await furnish(folder)
      const made = await folder.git.run(['rev-list', '--parents', '-1', 'HEAD', '--'])
      const [merge = '', first = merge, second] = made.split(' ')
      this.restAt(merge)
      return { outcome: 'merged', commit: merge, onto: second === commit ? first : merge }
    })
  }

  amend(merge: Merge, file: ChangedFile, message: string): Promise<Merge> {
    const { folder } = this
    const { git } = folder
    return this.step(async () => {
      await git.run(['checkout', '--quiet', '--force', '--detach', merge.commit])
      await stage(git, file)
      const how = merge.commit === merge.onto ? [] : ['--amend']
      await git.run(['commit', '--quiet', '--cleanup=whitespace', '--file=-', ...how], {
        input: asMessage(message),
      })
      await git.run(['reset', '--quiet', '--hard'])
      await furnish(folder)

      const commit = await git.run(['rev-parse', '--verify', 'HEAD'])
      this.restAt(commit)
      return { ...merge, commit }
    })
  }

  remove(): Promise<readonly string[]> {
    const { folder } = this
    return this.step(async () => {
      await toScratch(folder)
      folder.note(ABSENT)
      await dropWorktree(folder.site, folder.path)

      const kept = await removeLandedBranches(folder.site.git, folder.target, folder.branch)
      rmSync(folder.recordPath, { force: true })
      return kept
    })
  }

  /** Waits for any git that a killed worker left here, and finishes what that worker began. */
  private step<T>(work: () => Promise<T>): Promise<T> {
    const { folder } = this
    return locked(folder.site, folder.key, async () => {
      folder.repair()
      const { beforeSetup, resting } = folder.record
      if (beforeSetup) await this.noteByProducts(new Set(beforeSetup))
      if (resting) await keepHandEdits(folder, resting.commit, resting.files)
      return work()
    })
  }

  private restAt(commit: string): void {
    const files = this.folder.record.byProducts.map(({ path, stamp }) => ({ path, stamp }))
    this.folder.note({ resting: { commit, files } })
  }

  private async describe(): Promise<{ commit: string; base: string; diff: Diff }> {
    const { folder } = this
    const commit = await tipOf(folder.site, folder.ref)
    const base = await folder.baseOf(commit)
    return { commit, base, diff: await diffOf(folder.git, base, commit) }
  }

  private async noteByProducts(work: ReadonlySet<string>): Promise<void> {
    const { folder } = this
    const { changes } = await statusOf(folder.git)
    const made = changes.filter(({ path }) => !work.has(path))
    const byProducts = made.map((change) => byProductOf(folder.path, change))
    folder.note({ byProducts, beforeSetup: undefined })
  }
}
