import { describe, expect, it } from 'vitest'
import { messages, PROMPT } from '../../src/domain/topics/messages.js'
import { treeWorkspace } from '../support/creative-calls.js'
import { dump, fakeClock, refusalOf } from '../support/workspace.js'

async function parkedId(call: Promise<unknown>) {
  const refusal = await refusalOf(call)
  expect(refusal, refusal.error).toMatchObject({ code: 'approval_required', exit_code: 6 })
  return refusal.approval_id
}

async function team(options = {}) {
  const w = await treeWorkspace(options)
  const bot = await w.agent('bot')
  const top = await w.add('P')
  const addition = { action: 'create', description: 'New', parent_id: top }
  return {
    w,
    bot,
    top,
    addition,
    ask: (...operations) =>
      parkedId(bot.batch(...(operations.length > 0 ? operations : [addition]))),
    approve: (id, person: Pick<typeof w, 'call'> = w) => person.call('approval_approve', { id }),
    status: (id, wait?) => bot.call('approval_status', { id, wait }),
  }
}

describe("an agent's batch or import", () => {
  it('is checked first, and gets the refusal that it would meet', async () => {
    const { w, bot, top, addition } = await team()
    await w.refuses('not_found', () => bot.batch(addition, { action: 'delete', id: 999 }))
    await w.refuses('invalid', () => bot.importText(''))
    await w.share(top, 'bot', 'read')
    await w.refuses('forbidden', () => bot.batch(addition))
    expect((await w.call('approval_list')).approvals).toEqual([])
  })

  it.each([
    ['creative_batch_service', { operations: [{ action: 'create', description: 'New' }] }],
    ['creative_import_service', { markdown: '# New', parent_id: 0 }],
  ])('waits and then runs once, as %s and through meta_tool alike', async (tool_name, args) => {
    const { w, bot, approve, status } = await team()
    const id = await parkedId(bot.call('meta_tool', { action: 'run', tool_name, arguments: args }))
    expect(await parkedId(bot.call(tool_name, args))).toBe(id)
    expect(await w.shape()).toBe('P')
    expect(await status(id)).toMatchObject({ status: 'pending', agent: 'bot', tool: tool_name })

    const { result } = await approve(id)
    await w.refuses('conflict', () => approve(id))
    expect(await w.shape()).toBe('P New')
    expect(result.success).toBe(true)
    expect(await status(id)).toMatchObject({ status: 'approved', result })
  })

  it('is one approval while pending, however its keys are ordered or its calls race', async () => {
    const { w, top, addition, ask, approve } = await team()
    const [id, again] = await Promise.all([
      ask(),
      ask({ parent_id: top, description: 'New', action: 'create' }),
    ])
    expect(again).toBe(id)
    expect(await ask({ ...addition, description: 'Else' })).not.toBe(id)
    expect(await parkedId((await w.agent('other')).batch(addition))).not.toBe(id)
    await approve(id)
    expect(await ask()).not.toBe(id)
  })

  it("leaves a prompt in Main that no reader gets, and a notice in the approver's inbox", async () => {
    const { w, top, ask } = await team()
    const id = await ask()
    const stored = (await dump(w.store))[messages.schema.name]
    expect(stored.filter(({ topic_id }) => topic_id === top)).toMatchObject([{ kind: PROMPT }])
    const read = (topic_ids) => w.call('topic_messages', { topic_ids, include_system: true })
    expect(await read(top)).not.toContain('asks for approval')
    expect(await read((await w.call('whoami')).system_topic_id)).toContain(
      `bot asks for approval ${id}`,
    )
  })

  it('runs at once while the agent is trusted', async () => {
    const { w, bot, addition } = await team()
    await w.call('actor_update', { actor: 'bot', trusted: true })
    await bot.batch(addition)
    await bot.importText('# Q')
    expect(await w.shape()).toBe('P(New) Q')
  })
})

describe('a preview', () => {
  const previewOf = async (w, id) => (await w.call('approval_show', { id })).preview

  it('has a line for each change, with the state that a new Creative starts in', async () => {
    const { w, top, addition, ask } = await team()
    const id = await ask({ ...addition, progress: 1, tags: 'bug' }, { action: 'delete', id: top })
    expect(await previewOf(w, id)).toEqual([
      `create "New" under [${top}] "P": set progress to "1", set tags to "bug"`,
      expect.stringContaining(`delete [${top}] "P"`),
    ])
  })

  it('follows a sibling that the batch itself moves', async () => {
    const { w, top, ask } = await team()
    const a = await w.add('A')
    const id = await ask(
      { action: 'update', id: a, parent_id: top },
      { action: 'create', description: 'B', after_id: a },
    )
    expect((await previewOf(w, id))[1]).toBe(`create "B" under [${top}] "P"`)
  })

  it('asks for admin where a sibling ends up once its parent is deleted', async () => {
    const { w, top, ask, approve } = await team()
    const lead = await w.person('lead')
    const group = await w.add('G', top)
    const child = await w.add('A', group)
    await w.share(group, 'lead', 'admin')
    const id = await ask(
      { action: 'delete', id: group },
      { action: 'create', description: 'B', after_id: child },
    )
    expect((await previewOf(w, id))[1]).toBe(`create "B" under [${top}] "P"`)
    await w.refuses('forbidden', () => approve(id, lead))
  })
})

describe('deciding an approval', () => {
  it('runs it once when two approve at the same time', async () => {
    const { w, ask, approve } = await team()
    const id = await ask()
    const outcomes = await Promise.allSettled([approve(id), approve(id)])
    expect(outcomes).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'conflict' } }])
    expect(await w.shape()).toBe('P(New)')
  })

  it.each([{ action: 'update', description: 'Theirs' }, { action: 'delete' }])(
    'refuses %j as stale after an edit',
    async (operation) => {
      const { w, top, ask, approve, status } = await team()
      const id = await ask({ ...operation, id: top })
      await w.update(top, { description: 'Mine' })
      expect((await refusalOf(approve(id))).error).toContain('stale')
      expect((await status(id)).status).toBe('stale')
      expect(await w.shape()).toBe('Mine')
    },
  )

  it('refuses a delete as stale when a child came since, and takes the call anew', async () => {
    const { w, top, ask, approve, status } = await team()
    const first = await ask({ action: 'delete', id: top })
    await w.add('Late', top)
    const second = await ask({ action: 'delete', id: top })
    expect((await status(first)).status).toBe('stale')
    await approve(second)
    expect(await w.shape()).toBe('Late')
  })

  it('is not upset by a change elsewhere', async () => {
    const { w, top, ask, approve } = await team()
    const id = await ask()
    await w.add('A', top)
    await approve(id)
    expect(await w.shape()).toBe('P(A New)')
  })

  it('never runs what was rejected, and tells the agent why', async () => {
    const { w, ask, approve, status } = await team()
    const id = await ask()
    await w.call('approval_reject', { id, reason: 'Not now' })
    await w.refuses('conflict', () => approve(id))
    expect(await status(id)).toMatchObject({ status: 'rejected', reason: 'Not now' })
    expect(await w.shape()).toBe('P')
  })

  it('runs with the access that the agent has by then, all or nothing', async () => {
    const { w, top, addition, ask, approve, status } = await team()
    const id = await ask({ action: 'create', description: 'Root' }, addition)
    await w.share(top, 'bot', 'read')
    expect((await refusalOf(approve(id))).code).toBe('conflict')
    expect(await status(id)).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('write'),
    })
    expect(await w.shape()).toBe('P')
  })

  it('takes a person with admin on all that it touches, and shows to no other', async () => {
    const { w, top, addition, ask, approve } = await team()
    const lead = await w.person('lead')
    const other = await w.add('Q')
    const id = await ask(addition, { action: 'update', id: other, progress: 1 })
    await w.share(top, 'lead', 'admin')
    await w.refuses('forbidden', () => approve(id, lead))
    await w.refuses('forbidden', () => lead.call('approval_reject', { id }))
    await w.refuses('not_found', () => lead.call('approval_status', { id }))
    expect((await lead.call('approval_list')).approvals).toEqual([])

    await w.share(other, 'lead', 'admin')
    expect(await approve(id, lead)).toMatchObject({ status: 'approved', decided_by: 'lead' })
  })

  it.each(['approval_approve', 'approval_reject'])(
    "keeps %s from agents and from a person's tools",
    async (tool_name) => {
      const { w, bot, top, ask } = await team()
      await w.share(top, 'bot', 'admin')
      const args = { id: await ask() }
      await w.refuses('forbidden', () => bot.call(tool_name, args))
      await w.refuses('forbidden', () => w.call(tool_name, args, { asTool: true }))
      const refusal = await w.refuses('forbidden', () =>
        w.call('meta_tool', { action: 'run', tool_name, arguments: args }),
      )
      expect(refusal.error).toContain('Ask a person')
    },
  )
})

describe('waiting for an approval', () => {
  it('ends with the decision', async () => {
    const { ask, approve, status } = await team()
    const id = await ask()
    const waiting = status(id, 50)
    await status(id)
    await approve(id)
    expect((await waiting).status).toBe('approved')
  })

  it.each([
    ['3s', 3000],
    [600, 50_000],
  ])('for %j ends as pending after %i ms', async (wait, waited) => {
    const clock = fakeClock(0)
    const { ask, status } = await team({ clock })
    expect(await status(await ask(), wait)).toMatchObject({
      status: 'pending',
      next: [{ tool: 'approval_status' }],
    })
    expect(clock.now()).toBe(waited)
  })
})
