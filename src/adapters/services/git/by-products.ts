// What the user's setup left in a worktree. It is no part of the work while it stays as it was left.

import { existsSync, lstatSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { GitCommand } from './command.js'
import { digestOf } from './files.js'
import type { ByProduct, Stamped } from './record.js'
import type { Change } from './status.js'

export function stampOf(folder: string, path: string): string {
  const file = join(folder, path)
  if (!existsSync(file)) return 'none'
  const stats = lstatSync(file)
  if (stats.isSymbolicLink()) return `link ${readlinkSync(file)}`
  if (!stats.isFile()) return 'folder'
  const isLarge = stats.size > 20_000_000
  return isLarge ? `${stats.size} ${stats.mtimeMs}` : `file ${digestOf(readFileSync(file))}`
}

export function byProductOf(folder: string, { path, kind, blob, within }: Change): ByProduct {
  const stamp = stampOf(folder, path)
  const product = { path, stamp, isTracked: kind !== 'untracked' }
  if (blob === undefined || within !== '' || !stamp.startsWith('file ')) return product
  return { ...product, edit: { blob, base64: readFileSync(join(folder, path), 'base64') } }
}

/** The paths of those that nobody has changed since. */
export function untouched(folder: string, products: readonly Stamped[]): Set<string> {
  const same = products.filter(({ path, stamp }) => stampOf(folder, path) === stamp)
  return new Set(same.map(({ path }) => path))
}

/** As a check has left them, since it may write to a cache among them. */
export function restamped(folder: string, products: readonly ByProduct[]): ByProduct[] {
  return products.flatMap((product) => {
    if (product.isTracked) return product
    const stamp = stampOf(folder, product.path)
    return stamp === 'none' ? [] : { ...product, stamp }
  })
}

/** After a checkout, for each file that is again what the setup found. */
export async function redoEdits(git: GitCommand, products: readonly ByProduct[]): Promise<void> {
  for (const { path, edit } of products) {
    if (edit && (await git.try(['rev-parse', `:0:${path}`])).out === edit.blob)
      writeFileSync(join(git.folder, path), edit.base64, 'base64')
  }
}
