import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/**
 * In a git repository, a file in git's common directory, which all worktrees share and
 * `git clean` spares. Elsewhere the nearest `.pleach/pleach.db` upward, or a new one here.
 */
export function defaultStorePath(folder: string): string {
  const places = upward(folder)
  const workTree = gitWorkTree(folder)
  if (!workTree)
    return places.map(localStorePath).find((path) => existsSync(path)) ?? localStorePath(folder)

  // A workspace that was there before `git init` stays in use.
  const inWorkTree = places.slice(0, places.indexOf(workTree) + 1).map(localStorePath)
  const inGit = join(commonDirectory(workTree), 'pleach', 'pleach.db')
  return [inGit, ...inWorkTree].find((path) => existsSync(path)) ?? inGit
}

export function localStorePath(folder: string): string {
  return join(folder, '.pleach', 'pleach.db')
}

/** `.pleach` also holds skills, which are meant to be committed; the store and its key are not. */
export function keepOutOfGit(store: string): void {
  const ignore = join(dirname(store), '.gitignore')
  if (basename(dirname(store)) === '.pleach' && !existsSync(ignore))
    writeFileSync(ignore, `/${basename(store)}*\n`)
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

export function commonDirectory(workTree: string): string {
  const directory = gitDirectory(workTree)
  const pointer = join(directory, 'commondir')
  return existsSync(pointer) ? resolve(directory, readFileSync(pointer, 'utf8').trim()) : directory
}

export function upward(folder: string): string[] {
  const parent = dirname(folder)
  return parent === folder ? [folder] : [folder, ...upward(parent)]
}
