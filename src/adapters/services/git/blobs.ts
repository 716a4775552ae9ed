// Files as git keeps them, so that no filter or line-end setting changes a byte.
import { present } from '../../../domain/core/index.js'
import type { ChangedFile } from '../../../ports/index.js'
import type { GitCommand } from './command.js'

export async function fileAt(
  git: GitCommand,
  commit: string,
  path: string,
): Promise<Uint8Array | undefined> {
  const entry = await entryAt(git, commit, path)
  if (!entry) return undefined
  const encoded = await git.run(['cat-file', 'blob', entry.blob], { encoding: 'base64' })
  return Buffer.from(encoded, 'base64')
}

/** In the index alone. HEAD has the file, and its mode stays. */
export async function stage(git: GitCommand, { path, bytes }: ChangedFile): Promise<void> {
  const { mode } = present(await entryAt(git, 'HEAD', path), 'file to change')
  const blob = await git.run(['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes })
  await git.run(['update-index', '--cacheinfo', `${mode},${blob},${path}`])
}

/** None for a link, a folder or a submodule. */
async function entryAt(
  git: GitCommand,
  commit: string,
  path: string,
): Promise<{ mode: string; blob: string } | undefined> {
  const listed = await git.run(['ls-tree', '-z', '--full-tree', commit, '--', `:(literal)${path}`])
  const [, mode, blob, found] = /^(100\d+) blob (\w+)\t([^\0]*)/.exec(listed) ?? []
  return mode && blob && found === path ? { mode, blob } : undefined
}
