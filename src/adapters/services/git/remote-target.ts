import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { type Landing, type Merge, PleachError } from '../../../ports/index.js'
import { reasonIn, type Result } from './command.js'
import { digestOf } from './files.js'
import { commitAt, isIn, locked, sideBranch, type Site } from './site.js'
import type { Target } from './target.js'

export class RemoteTarget implements Target {
  /** Not the remote-tracking branch, which a bare clone lacks and the user's own fetch moves. */
  readonly ref: string

  constructor(
    private readonly site: Site,
    private readonly into: string,
    private readonly remote: string,
  ) {
    this.ref = `refs/pleach/targets/${digestOf(`${remote} ${into}`)}`
  }

  async refresh(): Promise<void> {
    if (await this.fetchHead()) return
    throw new PleachError('not_found', `${this.remote} has no branch ${this.into} any more.`)
  }

  /** Says whether the remote has the branch. */
  fetchHead(): Promise<boolean> {
    return locked(this.site, 'fetch', async () => {
      rmSync(join(this.site.common, `${this.ref}.lock`), { force: true })
      const fetched = await this.fetch(`+refs/heads/${this.into}:${this.ref}`)
      if (fetched.ok || fetched.errors.includes("couldn't find remote ref")) return fetched.ok
      throw new PleachError('unavailable', this.unreachable(fetched))
    })
  }

  async create(commit: string): Promise<void> {
    const pushed = await this.push(commit, this.into, '')
    if (!(await this.fetchHead())) throw new PleachError('forbidden', this.rejected(pushed))
  }

  async land({ commit, onto }: Merge): Promise<Landing> {
    const { git } = this.site
    const pushed = await this.push(commit, this.into, onto)
    if (pushed.ok) {
      await locked(this.site, 'fetch', () => git.try(['update-ref', this.ref, commit, onto]))
      return { outcome: 'landed' }
    }

    // Servers word a lost race in many ways, and an answer may be lost, so we look.
    try {
      await this.refresh()
    } catch (error) {
      if (!(error instanceof PleachError) || error.code !== 'unavailable') throw error
      return { outcome: 'unreachable', why: error.message }
    }
    if (await isIn(git, commit, this.ref)) return { outcome: 'landed' }
    if ((await commitAt(git, this.ref)) !== onto) return { outcome: 'moved' }
    return { outcome: 'rejected', why: this.rejected(pushed) }
  }

  /** Never by force, since what is there may be another machine's work. */
  async publish(branch: string, commit: string): Promise<void> {
    let pushed = await this.push(commit, branch)
    if (pushed.out.includes('[rejected]'))
      pushed = await this.push(commit, sideBranch(branch, commit))
    if (pushed.ok) return

    throw pushed.out.includes('rejected]')
      ? new PleachError('forbidden', this.rejected(pushed))
      : new PleachError('unavailable', this.unreachable(pushed))
  }

  /** The same fetch brings the target's head. */
  retrieve(branch: string): Promise<string | undefined> {
    const { git, common } = this.site
    const copy = `refs/pleach/fetched/${branch}`
    return locked(this.site, 'fetch', async () => {
      for (const ref of [copy, this.ref]) rmSync(join(common, `${ref}.lock`), { force: true })
      const fetched = await this.fetch(
        `+refs/heads/${branch}*:${copy}*`,
        `+refs/heads/${this.into}:${this.ref}`,
      )
      if (!fetched.ok) throw new PleachError('unavailable', this.unreachable(fetched))

      const listed = await git.run([
        'for-each-ref',
        '--format=%(refname) %(objectname)',
        `${copy}*`,
      ])
      if (listed === '') return undefined
      const refs = listed.split('\n')
      const input = refs.map((ref) => `delete ${ref}\n`).join('')
      await git.try(['update-ref', '--stdin'], { input })
      return refs.find((ref) => ref.startsWith(`${copy} `))?.split(' ')[1]
    })
  }

  async withdraw(branch: string, commit: string): Promise<void> {
    await this.push('', branch, commit)
  }

  private fetch(...refspecs: string[]): Promise<Result> {
    const only = ['--no-tags', '--no-prune', '--no-recurse-submodules', '--no-write-fetch-head']
    return this.site.git.try(['fetch', '--quiet', ...only, '--refmap=', this.remote, ...refspecs])
  }

  /** With `expected`, only if the branch is there. An empty one stands for no branch. */
  private async push(commit: string, branch: string, expected?: string): Promise<Result> {
    const { git, common } = this.site
    // Git LFS uploads from a hook, and we run none.
    if (commit !== '' && existsSync(join(common, 'lfs', 'objects'))) {
      const uploaded = await git.try(['lfs', 'push', this.remote, commit])
      if (!uploaded.ok) return uploaded
    }

    const ref = `refs/heads/${branch}`
    const lease = expected === undefined ? [] : [`--force-with-lease=${ref}:${expected}`]
    const only = ['--no-follow-tags', '--no-recurse-submodules']
    return git.try(['push', '--porcelain', ...only, ...lease, this.remote, `${commit}:${ref}`], {
      settings: [`remote.${this.remote}.mirror=false`],
    })
  }

  private unreachable({ errors }: Result): string {
    return `The remote ${this.remote} cannot be reached: ${reasonIn(errors)}`
  }

  private rejected({ out, errors }: Result): string {
    const verdict = /\[[a-z ]*rejected\].*/.exec(out)?.[0] ?? ''
    return `The remote ${this.remote} refuses the push: ${reasonIn(`${verdict}\n${errors}`)}`
  }
}
