import { basename, dirname, join, resolve, sep } from 'node:path'
import { PleachError } from '../../../ports/index.js'

export interface Stats {
  readonly size: number | bigint
  readonly mtimeMs: number | bigint
  isFile(): boolean
  isDirectory(): boolean
  isSymbolicLink(): boolean
}

/** The part of `node:fs` that skill folders use. memfs has it too. */
export interface SkillFileSystem {
  readdirSync(path: string, options: { withFileTypes: true }): readonly unknown[]
  readFileSync(path: string, encoding?: 'utf8'): Uint8Array | string
  realpathSync(path: string): unknown
  statSync(path: string): Stats
  lstatSync(path: string): Stats
  mkdirSync(path: string, options?: { recursive: true }): unknown
  writeFileSync(path: string, data: Uint8Array | string, options: { flag: string }): void
  renameSync(from: string, to: string): void
  rmdirSync(path: string): void
  rmSync(path: string, options: { recursive: true; force: true }): void
}

export interface Entry extends Omit<Stats, 'size' | 'mtimeMs'> {
  readonly name: string
}

export function entriesOf(fs: SkillFileSystem, folder: string): Entry[] {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).filter(isEntry)
  return entries.length > 1 ? entries.sort((a, b) => (a.name < b.name ? -1 : 1)) : entries
}

function isEntry(entry: unknown): entry is Entry {
  return typeof entry === 'object' && entry !== null && 'isFile' in entry
}

export function bytesOf(fs: SkillFileSystem, path: string): Uint8Array {
  const content = fs.readFileSync(path)
  return typeof content === 'string' ? Buffer.from(content) : content
}

/** A test for paths that hold this folder or lie in it, with links followed. None need exist yet. */
export function overlapping(fs: SkillFileSystem, folder: string): (path: string) => boolean {
  const real = (path: string): string => {
    try {
      return String(fs.realpathSync(path))
    } catch {
      return dirname(path) === path ? path : join(real(dirname(path)), basename(path))
    }
  }
  const own = join(real(resolve(folder)), sep)
  return (path) => {
    const other = join(real(resolve(path)), sep)
    return own.startsWith(other) || other.startsWith(own)
  }
}

export function codeOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : ''
}

export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** A fault of the disk as a refusal that names the folder. */
export function inFolder<T>(folder: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    if (error instanceof PleachError || !/^E[A-Z]+$/.test(codeOf(error))) throw error
    throw new PleachError(
      'unavailable',
      `The folder ${folder} cannot be used (${codeOf(error)}). Check its permissions and its disk.`,
      { cause: error },
    )
  }
}
