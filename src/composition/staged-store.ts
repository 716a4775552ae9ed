import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PleachError } from '../domain/commands/refusal.js'

/**
 * Has a new store filled under another name, and moves it to `path` only if that succeeds.
 * `fill` must close the store.
 */
export async function stageStore<T>(path: string, fill: (path: string) => Promise<T>): Promise<T> {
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
    mkdirSync(dirname(path), { recursive: true })
    renameSync(join(stage, 'store'), path)
    return result
  } finally {
    if (existsSync(stage)) rmSync(stage, { recursive: true })
  }
}
