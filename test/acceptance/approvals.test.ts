import { expect, test } from 'vitest'
import { rootTexts, sandbox } from '../support/program.js'

const BATCH = 'creative_batch_service'
const create = (description) => ({ action: 'create', description })

test.each([
  ['by its name', (args) => [BATCH, args]],
  [
    'through meta_tool',
    (args) => ['meta_tool', { action: 'run', tool_name: BATCH, arguments: args }],
  ],
])("an agent's batch, sent %s, waits for pleach approve and then runs once", async (_, callOf) => {
  const { run, mcp, library } = sandbox()
  const agent = await mcp()

  const parked = await agent.refusal(...callOf({ operations: [create('One'), create('Two')] }))
  const id = parked.approval_id
  expect(parked).toMatchObject({ code: 'approval_required', exit_code: 6 })
  expect((await run('approvals')).stdout).toContain(`pleach approve ${id}`)
  expect((await run(`approve ${id} --as agent`)).code).toBe(4)
  const workspace = await library()
  expect(await rootTexts(workspace)).toEqual([])

  const outcome = agent.call('approval_status', { id, wait: 50 })
  const approvals = await Promise.all([run(['approve', id]), run(['approve', id])])
  expect(approvals.map(({ code }) => code).sort((a, b) => a - b)).toEqual([0, 5])
  expect(await outcome).toMatchObject({ status: 'approved' })
  expect(await rootTexts(workspace)).toEqual(['One', 'Two'])
})

test('a rejected call exits with 6, never runs, and its agent learns why', async () => {
  const { run, library } = sandbox()
  const workspace = await library()
  await workspace.call('actor_add', { name: 'bot', kind: 'agent' })

  expect((await run('import - --as bot', { input: '- [ ] One' })).code).toBe(6)
  expect((await run(['reject', 1, 'Not this week'])).code).toBe(0)
  const status = await workspace.as('bot').call('approval_status', { id: 1 })
  expect(status).toMatchObject({ status: 'rejected', reason: 'Not this week' })
  expect(await rootTexts(workspace)).toEqual([])
})
