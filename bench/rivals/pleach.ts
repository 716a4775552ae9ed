import { titleOf, USUAL, wordOf } from '../plans.js'
import { release1 } from '../release-1.js'
import { seed, type SeededTree, seededTree } from '../seeded.js'
import { PROGRAM } from '../program.js'
import { newFolder } from '../stores.js'
import { NEW_TITLE, type Seeded } from './rival.js'

export async function seededPleach(size: number): Promise<Seeded> {
  return seededWith('pleach', PROGRAM, await seededTree(size, USUAL), size)
}

export async function seededRelease1(size: number): Promise<Seeded> {
  const { library, program } = await release1()
  return seededWith('release 1', program, await seed(size, USUAL, library.openWorkspace), size)
}

function seededWith(
  name: string,
  program: string,
  { path, groupId }: SeededTree,
  size: number,
): Seeded {
  const cwd = newFolder()
  const launch = { command: process.execPath, cwd, env: { HOME: cwd, PLEACH_STORE: path } }
  const inGroup = (task: number) => task % USUAL.fanOut(size)
  return {
    name,
    server: { ...launch, args: [program, 'mcp'] },
    ready: { ...launch, args: [program, 'ready'], expect: titleOf(0) },
    rounds: 500,
    calls: {
      'Get one': (task) => ({
        name: 'creative_retrieval_service',
        arguments: { id: groupId + 1 + inGroup(task) },
        expect: titleOf(inGroup(task)),
      }),
      Search: (task) => ({
        name: 'creative_retrieval_service',
        arguments: { query: wordOf(task) },
        expect: titleOf(task),
      }),
      // One task, as Task Master's `next_task` gives.
      Ready: () => ({ name: 'creative_ready', arguments: { limit: 1 }, expect: titleOf(0) }),
      Create: () => ({
        name: 'creative_create_service',
        arguments: { description: NEW_TITLE, parent_id: groupId },
        expect: NEW_TITLE,
      }),
    },
  }
}
