import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/**
 * In a git repository, a file in git's common directory, which all worktrees share and
 * `git clean` spares. Elsewhere the nearest `.pleach/pleach.db` upward, or a new one here.
 */
export function defaultStorePath(folder: string): string {
  const workTree = gitWorkTree(folder)
  if (workTree) return join(commonDirectory(workTree), 'pleach', 'pleach.db')

  const local = (place: string) => join(place, '.pleach', 'pleach.db')
  return local(upward(folder).find((place) => existsSync(local(place))) ?? folder)
}

export function gitWorkTree(folder: string): string | undefined {
  return upward(folder).find((place) => existsSync(join(gitDirectory(place), 'HEAD')))
}

/** The name that git gave a linked worktree, which no other of its repository has. */
export function linkedWorkTreeName(workTree: string): string | undefined {
  const directory = gitDirectory(workTree)
  return directory === commonDirectory(workTree) ? undefined : basename(directory)
}

/** In a linked worktree or a submodule, `.git` is a file that names the directory. */
function gitDirectory(workTree: string): string {
  const dotGit = join(workTree, '.git')
  if (!existsSync(dotGit) || !statSync(dotGit).isFile()) return dotGit
  return resolve(
    workTree,
    readFileSync(dotGit, 'utf8')
      .replace(/^gitdir:/, '')
      .trim(),
  )
}

function commonDirectory(workTree: string): string {
  const directory = gitDirectory(workTree)
  const pointer = join(directory, 'commondir')
  return existsSync(pointer) ? resolve(directory, readFileSync(pointer, 'utf8').trim()) : directory
}

function upward(folder: string): string[] {
  const parent = dirname(folder)
  return parent === folder ? [folder] : [folder, ...upward(parent)]
}
