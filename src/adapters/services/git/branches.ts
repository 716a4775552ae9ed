import type { GitCommand } from './command.js'
import type { Target } from './target.js'

/** Of an attempt's branch and its side branches, removes those that the target holds, and gives the rest. */
export async function removeLandedBranches(
  git: GitCommand,
  target: Target,
  branch: string,
): Promise<string[]> {
  const list = async (filter: '--merged' | '--no-merged') => {
    const format = '--format=%(refname:strip=2) %(objectname)'
    const refs = [`refs/heads/${branch}`, `refs/heads/${branch}-kept-*`]
    const out = await git.run(['for-each-ref', format, `${filter}=${target.ref}`, ...refs])
    return out ? out.split('\n').map((line) => line.split(' ')) : []
  }

  let kept = await list('--no-merged')
  if (kept.length > 0) {
    // Another machine may have landed it. If we cannot look, the branch just stays.
    await target.refresh().catch(() => undefined)
    kept = await list('--no-merged')
  }

  for (const [name = '', commit = ''] of await list('--merged')) {
    await target.withdraw(name, commit)
    await git.try(['update-ref', '-d', `refs/heads/${name}`, commit])
  }
  return kept.map(([name = '']) => name)
}
