import assert from 'node:assert/strict'
import { openWorkspace, type Workspace } from '../src/composition/index.js'
import { interleave, type Row, rowOf, type Work } from './measure.js'
import { type Shape, SHAPES, wordOf } from './plans.js'
import { seededTree } from './seeded.js'

const ROUNDS = 150

export async function* treeRows(): AsyncGenerator<Row> {
  for (const shape of SHAPES) {
    const large = await opened(100_000, shape)
    const small = await opened(1_000, shape)
    for (const [name, work] of Object.entries(large.calls)) {
      const timings = await interleave(work, small.calls[name] ?? work, ROUNDS)
      yield rowOf('Tree', `${name}, 100,000 against 1,000 Creatives, ${shape.name}`, timings, 2)
    }
    await Promise.all([large.workspace.close(), small.workspace.close()])
  }
}

async function opened(
  size: number,
  shape: Shape,
): Promise<{ workspace: Workspace; calls: Record<string, Work> }> {
  const { path, groupId } = await seededTree(size, shape)
  const workspace = await openWorkspace({ store: path })

  const created: number[] = []
  const calls: Record<string, Work> = {
    'Get one': (round) =>
      workspace.call('creative_retrieval_service', {
        id: groupId + 1 + (round % 50),
        format: 'json',
      }),
    Search: (round) => workspace.call('creative_retrieval_service', { query: wordOf(round + 1) }),
    async Ready() {
      // The smallest plan has only nine open tasks, and both sides must list as many.
      const { creatives } = await workspace.call('creative_ready', { limit: 5 })
      assert.equal(creatives.length, 5)
    },
    async Create() {
      const args = { description: 'One more task', parent_id: groupId }
      created.push((await workspace.call('creative_create_service', args)).id)
    },
    'Complete a leaf': (round) =>
      workspace.call('creative_update_service', { id: created[round] ?? 0, progress: 1 }),
  }
  return { workspace, calls }
}
