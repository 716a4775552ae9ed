import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fieldsOf, type GitCommand } from './command.js'
import { sideBranch, type Site } from './site.js'

export interface Submodule {
  readonly name: string
  readonly path: string
}

export async function submodulesOf(git: GitCommand): Promise<Submodule[]> {
  if (!existsSync(join(git.folder, '.gitmodules'))) return []
  const pattern = '^submodule\\..*\\.path$'
  const { out } = await git.try(['config', '-z', '--file', '.gitmodules', '--get-regexp', pattern])
  return fieldsOf(out).map((entry) => {
    const [key = '', path = ''] = entry.split('\n')
    return { name: key.slice('submodule.'.length, -'.path'.length), path }
  })
}

/** Puts each at the commit that the index names, and undoes edits in it. */
export async function updateSubmodules(site: Site, git: GitCommand): Promise<void> {
  const submodules = await submodulesOf(git)
  if (submodules.length === 0) return
  const update = ['submodule', '--quiet', 'update', '--init', '--force', '--checkout']

  // Git clones a submodule from a folder only when told to. The user has, for those that they have.
  const cloned = submodules
    .filter(({ name }) => existsSync(join(site.gitDir, 'modules', name)))
    .map(({ path }) => `:(literal)${path}`)
  if (cloned.length > 0)
    await git.try([...update, '--', ...cloned], { settings: ['protocol.file.allow=always'] })
  await git.run([...update, '--recursive'])
}

/**
 * A worktree's submodules are clones that go with it. So each commit that only they have is copied
 * to a branch of the repository itself.
 */
export async function keepSubmoduleWork(
  site: Site,
  git: GitCommand,
  branch: string,
): Promise<void> {
  for (const { path } of await submodulesOf(git)) {
    const inner = git.in(join(git.folder, path))
    if (!existsSync(join(inner.folder, '.git'))) continue

    const recorded = (await git.try(['rev-parse', `HEAD:${path}`])).out
    const tips = await inner.try(['rev-parse', 'HEAD', '--branches'])
    for (const commit of new Set([recorded, ...tips.out.split('\n')])) {
      if (!(await isUnpublished(inner, commit))) continue
      const refspec = `${commit}:refs/heads/${sideBranch(branch, commit)}`
      await inner.run(['push', '--quiet', '--no-recurse-submodules', site.common, refspec], {
        settings: ['protocol.file.allow=always', 'push.followTags=false'],
      })
    }
    await keepSubmoduleWork(site, inner, branch)
  }
}

/** Whether a submodule has a commit that none of its remotes is known to have. */
export async function isUnpublished(git: GitCommand, commit: string): Promise<boolean> {
  const { ok, out } = await git.try(['rev-list', '-1', commit, '--not', '--remotes', '--'])
  return ok && out !== ''
}
