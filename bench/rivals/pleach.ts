import { titleOf, USUAL, wordOf } from '../plans.js'
import { seededTree } from '../seeded.js'
import { PROGRAM } from '../program.js'
import { newFolder } from '../stores.js'
import { NEW_TITLE, type Seeded } from './rival.js'

export async function seededPleach(size: number): Promise<Seeded> {
  const { path, groupId } = await seededTree(size, USUAL)
  const cwd = newFolder()
  const launch = { command: process.execPath, cwd, env: { HOME: cwd, PLEACH_STORE: path } }
  const inGroup = (task: number) => task % USUAL.fanOut(size)
  return {
    name: 'pleach',
    server: { ...launch, args: [PROGRAM, 'mcp'] },
    ready: { ...launch, args: [PROGRAM, 'ready'], expect: titleOf(0) },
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
