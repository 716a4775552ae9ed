import { describe, expect, it } from 'vitest'
import { lines, treeWorkspace } from '../support/creative-calls.js'

describe('creating a Creative', () => {
  it('makes a root with no progress, and keeps its Markdown as given', async () => {
    const w = await treeWorkspace()
    const description = '\n**Ship** it  \r\n\n- e\u0301 <b>\n'
    const made = await w.create({ description })
    expect(made).toMatchObject({
      success: true,
      description,
      parent_id: null,
      progress: 0,
      title: '**Ship** it',
    })
    expect((await w.get(made.id)).description).toBe(description)
  })

  it('names an unknown parent in the details of its refusal', async () => {
    const w = await treeWorkspace()
    const refusal = await w.refuses('not_found', () =>
      w.create({ description: 'A', parent_id: 99 }),
    )
    expect(refusal.details).toEqual({ creative_id: 99 })
  })

  it('adds HTML only when asked', async () => {
    const w = await treeWorkspace()
    expect(await w.create({ description: '*a*' })).not.toHaveProperty('description_html')
    const made = await w.create({ description: '~~a~~', html: true })
    expect(made.description_html).toBe('<p><s>a</s></p>\n')
  })

  it('goes last, or beside the sibling that is named', async () => {
    const w = await treeWorkspace()
    const top = await w.add('P')
    const a = await w.add('A', top)
    await w.add('D', top)
    await w.add('C', top, { after_id: a })
    await w.add('B', undefined, { after_id: a })
    await w.add('Z', top, { before_id: a })
    expect(await w.shape()).toBe('P(Z A B C D)')
  })

  it('keeps the order when one gap is split again and again', async () => {
    const w = await treeWorkspace()
    await w.add('first')
    const before_id = await w.add('last')
    for (let at = 0; at < 60; at++) await w.add(`n${at}`, undefined, { before_id })
    expect((await w.shape()).split(' ')).toEqual([
      'first',
      ...lines(60, (at) => `n${at}`).split('\n'),
      'last',
    ])
  })

  it('refuses a place that is unknown or contradicts itself', async () => {
    const w = await treeWorkspace()
    const [a, b] = [await w.add('A'), await w.add('B')]
    await w.refuses('not_found', () => w.add('x', 999))
    await w.refuses('not_found', () => w.add('x', a, { after_id: 999 }))
    const refusal = await w.refuses('invalid', () => w.add('x', a, { after_id: b }))
    expect(refusal.error).toContain(`Creative ${b} is not a child of Creative ${a}`)
    await w.refuses('invalid', () => w.add('x', undefined, { after_id: a, before_id: b }))
  })

  it.each([
    {},
    { description: ' \n' },
    { description: 'a', progress: 1.01 },
    { description: 'a', progress: -0.01 },
  ])('refuses %j', async (args) => {
    const w = await treeWorkspace()
    expect((await w.refuses('invalid', () => w.create(args))).error).toMatch(/description|progress/)
  })

  it("gives an agent's root to the owner, and the agent a share that can be taken back", async () => {
    const w = await treeWorkspace()
    const bot = await w.agent('bot')
    const id = await bot.add('Mine')
    await bot.share(id, 'everyone', 'no_access')
    expect([await w.shape(), await bot.shape()]).toEqual(['Mine', 'Mine'])
    await w.share(id, 'bot', 'inherit')
    expect(await bot.shape()).toBe('')
  })
})

describe('updating a Creative', () => {
  it('replaces the whole description and leaves the rest', async () => {
    const w = await treeWorkspace()
    const id = await w.add('Old\n\nbody', undefined, { tags: 'a', progress: 0.25 })
    await w.update(id, { description: 'New' })
    expect(await w.get(id)).toMatchObject({
      description: 'New',
      tags: ['a'],
      progress: 0.25,
      version: 2,
    })
  })

  it('replaces tags, so that the old ones find nothing', async () => {
    const w = await treeWorkspace()
    const id = await w.add('A', undefined, { tags: 'a' })
    await w.update(id, { tags: 'b' })
    expect([await w.shape({ tags: 'a' }), await w.shape({ tags: 'b' })]).toEqual(['', 'A'])
    await w.update(id, { tags: [] })
    expect((await w.get(id)).tags).toEqual([])
  })

  it('takes only 1 as progress, only on a leaf that is no note', async () => {
    const w = await treeWorkspace()
    const top = await w.add('P')
    const leaf = await w.add('A', top)
    const note = await w.add('N', leaf, { note: true })
    for (const progress of [0, 0.5, 2])
      await w.refuses('invalid', () => w.update(leaf, { progress }))
    await w.refuses('conflict', () => w.update(top, { progress: 1, description: 'lost' }))
    await w.refuses('conflict', () => w.update(note, { progress: 1 }))
    expect((await w.update(leaf, { progress: 1 })).progress).toBe(1)
    expect((await w.get(top)).progress).toBe(1)
  })

  it('counts neither notes nor archived children in the mean', async () => {
    const w = await treeWorkspace()
    const top = await w.add('P')
    await w.add('A', top, { progress: 0.5 })
    await w.add('N', top, { note: true })
    const b = await w.add('B', top)
    expect((await w.get(top)).progress).toBe(0.25)
    await w.update(b, { archived: true })
    expect((await w.get(top)).progress).toBe(0.5)
    await w.update(b, { archived: false, progress: 1 })
    expect((await w.get(top)).progress).toBe(0.75)
  })

  it('moves a subtree with its progress, and to the top with parent 0', async () => {
    const w = await treeWorkspace()
    const [p, q] = [await w.add('P'), await w.add('Q')]
    const a = await w.add('A', p)
    await w.add('B', a, { progress: 1 })
    expect((await w.update(a, { parent_id: q })).parent_id).toBe(q)
    expect(await w.shape()).toBe('P Q(A(B))')
    expect([(await w.get(p)).progress, (await w.get(q)).progress]).toEqual([0, 1])
    expect((await w.update(a, { parent_id: 0 })).parent_id).toBeNull()
    await w.update(q, { before_id: p })
    expect(await w.shape()).toBe('Q P A(B)')
  })

  it('refuses a cycle, an unknown id and a call that names no change', async () => {
    const w = await treeWorkspace()
    const a = await w.add('A')
    const deep = await w.add('C', await w.add('B', a))
    for (const parent_id of [a, deep])
      expect((await w.refuses('conflict', () => w.update(a, { parent_id }))).error).toContain(
        'cycle',
      )
    await w.refuses('not_found', () => w.update(999, { progress: 1 }))
    await w.refuses('invalid', () => w.update(a, {}))
  })

  it('needs write, at both ends of a move', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest')
    const [open, shut] = [await w.add('Open'), await w.add('Shut')]
    await w.share(shut, 'guest', 'feedback')
    await w.refuses('forbidden', () => guest.update(shut, { description: 'x' }))
    await w.refuses('forbidden', () => guest.add('x', shut))
    await w.refuses('forbidden', () => guest.update(shut, { parent_id: open }))
    await w.refuses('forbidden', () => guest.update(open, { parent_id: shut }))
    expect((await guest.update(open, { progress: 1 })).success).toBe(true)
  })

  it('completes several leaves, or none', async () => {
    const w = await treeWorkspace()
    const ids = [await w.add('A'), await w.add('B')]
    await w.refuses('not_found', () => w.call('creative_complete', { ids: [...ids, 999] }))
    await w.call('creative_complete', { ids })
    expect(await w.shape({ progress_min: 1 })).toBe('A B')
  })
})
