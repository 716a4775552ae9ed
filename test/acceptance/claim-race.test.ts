import { expect, test } from 'vitest'
import { lines } from '../support/creative-calls.js'
import { sandbox } from '../support/program.js'
import { claimNext, readyIds } from '../support/work-team.js'

test('four processes that race for 40 ready tasks get 40 different ones', async () => {
  const { mcp, library } = sandbox()
  const workspace = await library()
  const markdown = lines(40, (at) => `- [ ] task ${at}`)
  await workspace.call('creative_import_service', { markdown, parent_id: 0 })
  const tasks = await readyIds(workspace, { limit: 50 })
  const agents = await Promise.all(['a', 'b', 'c', 'd'].map((name) => mcp(['--as', name])))

  const claims = agents.flatMap((agent) => Array.from({ length: 10 }, () => claimNext(agent)))
  expect(tasks).toHaveLength(40)
  expect((await Promise.all(claims)).sort((a, b) => a - b)).toEqual(tasks)
  expect(await claimNext(agents[0])).toBeUndefined()
})
