import { describe, expect, it } from 'vitest'
import { HOUR, readyIds, workTeam } from '../support/work-team.js'

async function claimed() {
  const team = await workTeam({ trusted: true })
  const id = await team.w.add('Dig', undefined, { progress: 0.4 })
  await team.ada.update(id, { assignee: 'me' })
  return { ...team, id }
}

async function noticesOf(who) {
  const { system_topic_id } = await who.call('whoami')
  return who.call('topic_messages', { topic_ids: system_topic_id, include_system: true })
}

const undo = (who, id: number, more = {}) => who.call('creative_undo_complete', { id, ...more })

describe("completing another's task", () => {
  it.each([
    ['an update', (who, id) => who.update(id, { progress: 1 })],
    ['an update that releases it', (who, id) => who.update(id, { progress: 1, assignee: 'none' })],
    ['a link', async (who, id) => who.update(await who.link(id), { progress: 1 })],
    ['a list', async (who, id) => (await who.call('creative_complete', { ids: id })).results[0]],
    [
      'a batch',
      async (who, id) => (await who.batch({ action: 'update', id, progress: 1 })).results[0],
    ],
  ])('by %s warns, and tells who had it', async (_, complete) => {
    const { ada, bo, id } = await claimed()
    expect((await complete(bo, id)).warnings).toEqual([
      `ada had Creative ${id}, and may still be working on it.`,
    ])
    expect(await ada.call('brief')).toContain('Catch up')
    expect(await noticesOf(ada)).toContain(`bo completed Creative ${id}, which you had.`)
  })

  it("is no matter when it is one's own, done already, or lapsed", async () => {
    const { w, ada, clock, id } = await claimed()
    const lapsing = await w.add('Water')
    await ada.update(lapsing, { assignee: 'me' })

    expect(await ada.update(id, { progress: 1 })).not.toHaveProperty('warnings')
    expect(await w.update(id, { progress: 1 })).not.toHaveProperty('warnings')
    clock.advance(3 * HOUR)
    expect(await w.update(lapsing, { progress: 1 })).not.toHaveProperty('warnings')
    expect(await undo(w, lapsing)).toMatchObject({ assignee: null })
  })
})

describe('undoing a completion', () => {
  it('gives back the claim and the progress, and blocks again', async () => {
    const { w, ada, clock, id } = await claimed()
    await w.add('Plant', undefined, { blocked_by: id })
    const { version } = await w.update(id, { progress: 1 })
    await ada.update(id, { add_tags: 'spade' })

    expect(await undo(w, id, { version })).toMatchObject({ progress: 0.4, assignee: 'ada' })
    expect(await readyIds(w)).toEqual([])
    expect(await noticesOf(ada)).toContain('It is yours again.')

    clock.advance(3 * HOUR)
    expect(await readyIds(w)).toEqual([id])
  })

  it("is refused for an open task, another's later completion, and a reader", async () => {
    const { w, ada, bo, id } = await claimed()
    await w.refuses('conflict', () => undo(w, id))

    const { version } = await w.update(id, { progress: 1 })
    await undo(w, id)
    await ada.update(id, { progress: 1 })
    const refusal = await w.refuses('conflict', () => undo(w, id, { version }))
    expect(refusal.message).toContain('was completed again')

    await w.share(id, 'bo', 'read')
    await w.refuses('forbidden', () => undo(bo, id))
  })

  it('opens what was made complete', async () => {
    const { w } = await workTeam()
    const id = await w.add('Dug', undefined, { progress: 1 })
    expect(await undo(w, id)).toMatchObject({ progress: 0, assignee: null })
  })
})

describe('reopening', () => {
  it('warns when it ends the claim of one who did not complete it', async () => {
    const { w, ada, id } = await claimed()
    await w.update(id, { progress: 1 })
    expect((await w.update(id, { reopen: true })).warnings).toEqual([
      expect.stringContaining(`ada had Creative ${id} until another completed it`),
    ])

    await ada.update(id, { assignee: 'me', progress: 1 })
    expect(await w.update(id, { reopen: true })).not.toHaveProperty('warnings')
  })
})
