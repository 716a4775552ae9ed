import { readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { checkLimit, LIMITS } from '../../../../domain/core/index.js'
import { checkCaps, type FolderFile, kindOf } from '../../../../domain/scripts/index.js'
import { readText, unreadable } from '../input.js'

/** What lies in the four folders. A README or a tsconfig beside them is none of ours. */
export async function readScriptFolder(folder: string): Promise<FolderFile[]> {
  let paths: string[]
  try {
    paths = readdirSync(folder)
      .filter((name) => kindOf(name))
      .flatMap((name) => readdirSync(join(folder, name), { recursive: true, withFileTypes: true }))
      .filter((entry) => !entry.isDirectory() && !/^\.|\.d\.ts$/.test(entry.name))
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
      .sort()
  } catch (error) {
    throw unreadable(folder, error)
  }
  checkLimit(LIMITS.folderFiles, `With ${paths[LIMITS.folderFiles.max]}, the folder`, paths.length)

  // A file's cap is on its text, which UTF-16 or CRLF makes larger on disk.
  const files = []
  for (const path of paths)
    files.push({ path, content: await readText(join(folder, path), LIMITS.folderBytes) })
  checkCaps(files)
  return files
}
