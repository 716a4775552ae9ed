import { closeSync, copyFileSync, fsyncSync, openSync } from 'node:fs'
import { openWorkspace } from '../src/composition/index.js'
import { planOf, type Shape } from './plans.js'
import { newSqlitePath } from './stores.js'

export interface SeededTree {
  readonly path: string
  /** Of the first group. Its tasks have the ids that follow. */
  readonly groupId: number
}

const originals = new Map<string, SeededTree>()

/** A store of the caller's own with this many Creatives. Each kind is imported once, then copied. */
export async function seededTree(size: number, shape: Shape): Promise<SeededTree> {
  const kind = `${size} ${shape.name}`
  const original = originals.get(kind) ?? (await seed(size, shape))
  originals.set(kind, original)

  const path = newSqlitePath()
  copyFileSync(original.path, path)
  // Or the first timed commit would have to flush the whole copy.
  const file = openSync(path, 'r+')
  fsyncSync(file)
  closeSync(file)
  return { ...original, path }
}

/** `open` may be that of another release, which then writes its own format. */
export async function seed(size: number, shape: Shape, open = openWorkspace): Promise<SeededTree> {
  const path = newSqlitePath()
  const workspace = await open({ store: path })
  const markdown = planOf(size, shape)
  const { tree } = await workspace.call('creative_import_service', { markdown, parent_id: 0 })
  await workspace.close()

  const group = tree[0]?.children[0]
  if (!group) throw new Error('The plan has no group')
  return { path, groupId: group.id }
}
