import { openWorkspace, type Workspace } from '../src/composition/index.js'
import { interleave, type Row, rowOf, type Work } from './measure.js'
import { planOf, type Shape, SHAPES, wordOf } from './plans.js'
import { newSqlitePath } from './stores.js'

const ROUNDS = 150

export async function* treeRows(): AsyncGenerator<Row> {
  for (const shape of SHAPES) {
    const large = await planted(100_000, shape)
    const small = await planted(1_000, shape)
    for (const [name, work] of Object.entries(large.calls)) {
      const timings = await interleave(work, small.calls[name] ?? work, ROUNDS)
      yield rowOf('Tree', `${name}, 100,000 against 1,000 Creatives, ${shape.name}`, timings, 2)
    }
    await Promise.all([large.workspace.close(), small.workspace.close()])
  }
}

async function planted(
  size: number,
  shape: Shape,
): Promise<{ workspace: Workspace; calls: Record<string, Work> }> {
  const workspace = await openWorkspace({ store: newSqlitePath() })
  const { tree } = await workspace.call('creative_import_service', {
    markdown: planOf(size, shape),
    parent_id: 0,
  })
  const group = tree[0]?.children[0]
  if (!group) throw new Error('The plan has no group')

  const created: number[] = []
  const calls: Record<string, Work> = {
    'Get one': (round) =>
      workspace.call('creative_retrieval_service', {
        id: group.id + 1 + (round % 50),
        format: 'json',
      }),
    Search: (round) => workspace.call('creative_retrieval_service', { query: wordOf(round + 1) }),
    async Create() {
      const args = { description: 'One more task', parent_id: group.id }
      created.push((await workspace.call('creative_create_service', args)).id)
    },
    'Complete a leaf': (round) =>
      workspace.call('creative_update_service', { id: created[round] ?? 0, progress: 1 }),
  }
  return { workspace, calls }
}
