import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Files that begin like a GIF, of the given sizes in bytes. Gives their paths. */
export function gifFiles(folder: string, sizes: readonly number[]) {
  return sizes.map((size, at) => {
    const path = join(folder, `shot-${at}.gif`)
    writeFileSync(path, Buffer.alloc(size, at).fill('GIF89a', 0, 6))
    return path
  })
}
