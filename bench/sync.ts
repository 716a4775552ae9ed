import assert from 'node:assert/strict'
import type { Workspace } from '../src/composition/index.js'
import { interleave, type Row, rowOf, type Work } from './measure.js'
import { planOf, titleOf, USUAL } from './plans.js'
import type { Library } from './release-1.js'
import { newSqlitePath } from './stores.js'

const ROUNDS = 15
const BUILT = new URL('../dist/composition/index.js', import.meta.url)
const FILE = 'tasks.md'

interface TiedPlan {
  readonly workspace: Workspace
  readonly tickInTree: Work
  readonly tickInFile: Work
}

export async function* syncRows(): AsyncGenerator<Row> {
  const library: Library = await import(BUILT.href)
  const [large, small] = [await tiedPlan(library, 10_000), await tiedPlan(library, 1_000)]

  const fromTree = await interleave(large.tickInTree, small.tickInTree, ROUNDS)
  yield rowOf('Sync', 'One tick from the tree, 10,000 items against 1,000', fromTree, 12)

  const fromFile = await interleave(large.tickInFile, small.tickInFile, ROUNDS)
  yield rowOf('Sync', 'One tick from the file, 10,000 items against 1,000', fromFile, 12)
  await Promise.all([large.workspace.close(), small.workspace.close()])
}

async function tiedPlan(library: Library, size: number): Promise<TiedPlan> {
  const workspace = await library.openWorkspace({ store: newSqlitePath() })
  let markdown = planOf(size, USUAL)
  const sync = () => workspace.call('creative_sync', { file: FILE, markdown })
  await sync()

  // Tasks from all over the file: the even ones are ticked in the tree, the odd ones in the file.
  const taskOf = (round: number) => 2 * round * Math.floor(size / (3 * ROUNDS))
  const withTick = (task: number) =>
    markdown.replace(`[ ] ${titleOf(task)}`, `[x] ${titleOf(task)}`)

  const ids: number[] = []
  for (let round = 0; taskOf(round) < size * 0.9; round++) {
    const { results } = await workspace.call('search', { query: titleOf(taskOf(round)) })
    ids.push(results[0]?.id ?? 0)
  }

  return {
    workspace,
    async tickInTree(round) {
      await workspace.call('creative_update_service', { id: ids[round] ?? 0, progress: 1 })
      const wanted = withTick(taskOf(round))
      assert.ok((await sync()).markdown === wanted, 'The file did not get just that tick.')
      markdown = wanted
    },
    async tickInFile(round) {
      markdown = withTick(taskOf(round) + 1)
      assert.equal((await sync()).counts.tree_changes, 1)
    },
  }
}
