import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PleachError } from '../../../ports/index.js'

/**
 * Has a new store filled under another name, and moves it to its path only if that succeeds.
 * `destination` gives that path, and throws if it is not fit for a new store. `fill` must close the store.
 */
export async function stageStore<T>(
  destination: () => string,
  fill: (path: string) => Promise<T>,
): Promise<T> {
  const path = destination()
  let home = dirname(path)
  while (!existsSync(home)) home = dirname(home)

  const stage = join(home, `.pleach-restore-${randomUUID()}`)
  try {
    const result = await fill(join(stage, 'store'))
    if (existsSync(path))
      throw new PleachError(
        'conflict',
        `${path} was created meanwhile, and a restore never overwrites. Name a new store.`,
      )
    // Checked again, since filling takes a while.
    destination()
    // SQLite closes without an error even if it could not merge its log into the file.
    if (existsSync(join(stage, 'store-wal')))
      throw new PleachError(
        'unavailable',
        `${path} could not be written whole. Check the disk and its free space, and try again.`,
      )

    mkdirSync(dirname(path), { recursive: true })
    renameSync(join(stage, 'store'), path)
    return result
  } finally {
    if (existsSync(stage)) rmSync(stage, { recursive: true })
  }
}
