import { randomUUID } from 'node:crypto'
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AttemptName } from '../../../ports/index.js'
import { clearLocks } from './checkout.js'
import type { GitCommand } from './command.js'
import { flatten } from './commits.js'
import { textAt, writeWhole } from './files.js'
import { ABSENT, recordAt, type WorktreeRecord } from './record.js'
import { branchOf, keyOf, type Site } from './site.js'
import type { Target } from './target.js'

/** Where an attempt's worktree is, and what is recorded of it. */
export class AttemptFolder {
  readonly path: string
  readonly branch: string
  readonly key: string
  readonly ref: string
  readonly recordPath: string
  readonly git: GitCommand
  record = ABSENT

  constructor(
    readonly site: Site,
    readonly target: Target,
    name: AttemptName,
  ) {
    this.key = keyOf(name)
    this.path = join(site.home, 'worktrees', this.key)
    this.recordPath = join(site.home, 'records', this.key)
    this.branch = branchOf(name)
    this.ref = `refs/heads/${this.branch}`
    this.git = site.git.in(this.path)
  }

  /** Reads the record, and repairs what a kill or an agent broke. Only while nothing else runs here. */
  repair(): void {
    rmSync(join(this.site.common, `${this.ref}.lock`), { force: true })
    this.record = this.readRecord()
    if (this.record.phase === 'absent') return
    clearLocks(this.record.gitDir)
    this.relink(this.record.gitDir)
  }

  note(change: Partial<WorktreeRecord>): void {
    this.record = { ...this.record, ...change }
    writeWhole(this.recordPath, JSON.stringify(this.record))
  }

  shelf(): string {
    return join(this.site.home, 'kept', `${this.key}-${randomUUID().slice(0, 8)}.git`)
  }

  async baseOf(commit: string): Promise<string> {
    const { ok, out } = await this.git.try(['merge-base', this.target.ref, commit])
    return ok ? out : this.record.base
  }

  private readRecord(): WorktreeRecord {
    const record = recordAt(this.recordPath)
    if (record?.phase === 'absent' || !existsSync(this.path)) return ABSENT
    if (record && existsSync(join(record.gitDir, 'HEAD'))) return record

    // Git no longer knows this folder, so we cannot tell whether a branch has its files.
    renameSync(this.path, `${this.path}-kept-${randomUUID().slice(0, 8)}`)
    return ABSENT
  }

  /** An agent may have deleted `.git`, or made a repository in its place. */
  private relink(gitDir: string): void {
    const link = join(this.path, '.git')
    if (textAt(link)?.startsWith('gitdir: ')) return
    if (existsSync(link)) flatten(this.path, this.shelf())
    writeFileSync(link, `gitdir: ${gitDir}\n`)
  }
}
