import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { script } from '../support/scripts.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

const CREATE = 'creative_create_service'

describe('requireActor', () => {
  test('a call, a backup and a restore with no actor are refused, and change nothing', async () => {
    const w = await testWorkspace({ requireActor: true })
    const before = await dump(w.store)
    for (const call of [
      () => w.call('whoami'),
      () => w.call(CREATE, { description: 'Plan' }),
      () => w.call('meta_tool', { action: 'list' }),
      () => w.backup(() => () => undefined),
      () => w.restore(() => []),
    ]) {
      expect(await refusalOf(call())).toMatchObject({
        code: 'unauthenticated',
        message: expect.stringContaining('workspace.as(name)'),
      })
    }
    expect(await dump(w.store)).toEqual(before)
  })

  test.each([undefined, null, ''])('as(%j) is not the owner', async (nobody) => {
    const w = await testWorkspace({ requireActor: true })
    expect((await refusalOf(w.as(nobody).call('whoami'))).code).toBe('unauthenticated')
  })

  test('a named actor may call, also through meta_tool and an approval', async () => {
    const { owner, agent, id, changes } = await listening({ requireActor: true })
    await owner.call('approval_approve', { id: await park(agent, id) })
    await agent.call('meta_tool', {
      action: 'run',
      tool_name: CREATE,
      arguments: { description: 'B' },
    })
    expect(changes).toHaveLength(3)
  })
})

async function listening(options = {}) {
  const changes = []
  const w = await testWorkspace({ ...options, onChange: (change) => void changes.push(change) })
  const owner = w.as('owner')
  await owner.call('actor_add', { name: 'ada', kind: 'agent', access: 'write' })
  const { id } = await owner.call(CREATE, { description: 'Plan' })
  changes.length = 0
  return { owner, agent: w.as('ada'), id, changes }
}

async function park(agent, parent_id) {
  const call = agent.call('creative_import_service', { parent_id, markdown: '- [ ] Task' })
  return (await refusalOf(call)).details.approval_id
}

describe('onChange', () => {
  test("hears of a script's writes and of its parked call, but not of its reads", async () => {
    const changes = []
    const w = await testWorkspace({ onChange: (change) => void changes.push(change) })
    await w.call('actor_add', { name: 'bot', kind: 'agent' })
    const body = `await ctx.call('creative_create_service', { description: 'One' })
await ctx.call('creative_ready')
await ctx.call('creative_import_service', { markdown: '# Two', parent_id: 0 })`
    await w.as('bot').call('apply', { files: [script('job', body)] })
    await w.as('bot').call('run', { script: 'job', wait: '40s' })

    await expect
      .poll(() => changes.filter(({ command }) => command.startsWith('creative')))
      .toMatchObject([
        { command: 'creative_create_service', actor: { name: 'bot' }, answer: { success: true } },
        { command: 'creative_import_service', arguments: { markdown: '# Two' } },
      ])
  })

  test('it is told the command, the actor, the arguments and the answer', async () => {
    const { agent, id, changes } = await listening()
    const args = { topic_id: id, content: 'Hello' }
    const answer = await agent.call('topic_message_create', args)
    const actor = { id: 2, name: 'ada', kind: 'agent' }
    expect(changes).toEqual([{ command: 'topic_message_create', actor, arguments: args, answer }])
  })

  test('the change can be read by the time that it is told', async () => {
    const seen = []
    const w = await testWorkspace({ onChange: () => void seen.push(dump(w.store)) })
    await w.call(CREATE, { description: 'Plan' })
    expect(await Promise.all(seen)).toEqual([await dump(w.store)])
  })

  test('it hears nothing of reads, refusals, or writes that change nothing', async () => {
    const { owner, agent, id, changes } = await listening()
    await agent.call('creative_update_service', { id, assignee: 'me' })
    changes.length = 0

    await agent.call('brief')
    await agent.call('creative_ready')
    await agent.call('creative_ready', { claim: true })
    await agent.call('topic_messages', { topic_ids: [id] })
    await agent.call('creative_update_service', { id, description: 'Plan' })
    await owner.call('doctor', { fix: true })
    const operations = [
      { action: 'create', parent_id: id, description: 'Never' },
      { action: 'delete', id: 999 },
    ]
    await refusalOf(owner.call('creative_batch_service', { operations }))
    expect(changes).toEqual([])
  })

  test('a call that is repeated with its once key is told once', async () => {
    const { agent, changes } = await listening()
    const args = { description: 'Task', once: 'key' }
    await agent.call(CREATE, args)
    await agent.call(CREATE, args)
    expect(changes).toHaveLength(1)
  })

  test('a parked call is told without an answer, and then its approval', async () => {
    const { owner, agent, id, changes } = await listening()
    await owner.call('approval_approve', { id: await park(agent, id) })
    expect(changes.map((one) => [one.command, one.actor.name, 'answer' in one])).toEqual([
      ['creative_import_service', 'ada', false],
      ['approval_approve', 'owner', true],
    ])
  })

  test('a call through meta_tool is told once, under its own name', async () => {
    const { agent, changes } = await listening()
    const args = { description: 'Task' }
    await agent.call('meta_tool', { action: 'run', tool_name: CREATE, arguments: args })
    expect(changes).toMatchObject([{ command: CREATE, arguments: args }])
  })

  test.each([
    ['throws', () => JSON.parse('{')],
    ['rejects', () => Promise.reject(new Error('No queue'))],
  ])('a listener that %s fails nothing, and a warning says so', async (_, onChange) => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined)
    onTestFinished(() => warn.mockRestore())
    const w = await testWorkspace({ onChange })
    const { id } = await w.call(CREATE, { description: 'Kept' })
    expect(await w.call('creative_retrieval_service', { id })).toContain('Kept')
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('onChange'))
  })
})
