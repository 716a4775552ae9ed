import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { commonDirectory, gitWorkTree, linkedWorkTreeName } from './default-store.js'

/**
 * Tells a project's folder from every other that uses the store, on any machine. In git it holds
 * no path, so it lasts when the worktree or the clone is moved.
 */
export function workTreeKey(folder: string, storePath: string | undefined): string {
  const holdsStore = storePath !== undefined && dirname(storePath) === join(folder, '.pleach')
  const linked = linkedWorkTreeName(folder)
  if (holdsStore && linked === undefined) return '.'

  const clone = gitWorkTree(folder) === folder ? cloneId(commonDirectory(folder)) : undefined
  if (clone !== undefined) return `${clone}/${linked ?? ''}`
  return `${process.getBuiltinModule('node:os').hostname()}:${folder}`
}

/** Made on first use. There is none while git's directory cannot be written. */
function cloneId(gitDirectory: string): string | undefined {
  const file = join(gitDirectory, 'pleach', 'clone-id')
  if (!existsSync(file)) {
    const id = crypto.randomUUID()
    try {
      mkdirSync(dirname(file), { recursive: true })
      writeOnce(file, id)
    } catch {
      // Another process was quicker, or the directory is read-only.
    }
  }
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined
}

/** A link appears whole, and fails if the file is there. */
function writeOnce(file: string, id: string): void {
  const draft = `${file}.${id}`
  writeFileSync(draft, `${id}\n`)
  try {
    linkSync(draft, file)
  } catch {
    // Some file systems have no links.
    writeFileSync(file, `${id}\n`, { flag: 'wx' })
  } finally {
    rmSync(draft)
  }
}
