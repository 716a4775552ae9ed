import { describe, expect, it } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'

async function linked() {
  const w = await treeWorkspace()
  const origin = await w.add('O')
  const leaf = await w.add('A', origin)
  const holder = await w.add('H')
  return { w, origin, leaf, holder, link: await w.link(origin, holder) }
}

describe('a link', () => {
  it("shows its origin's content, children and progress", async () => {
    const { w, origin, leaf, holder, link } = await linked()
    await w.update(leaf, { progress: 1 })
    expect(await w.shape()).toBe('O(A) H(O(A))')
    expect(await w.get(link)).toMatchObject({
      id: link,
      linked: true,
      origin_id: origin,
      parent_id: holder,
      progress: 1,
      children_count: 1,
    })
    expect((await w.get(holder)).progress).toBe(1)
  })

  it("shows its origin's topics", async () => {
    const { w, origin, link } = await linked()
    const { topics } = await w.call('topic_list', { creative_id: link })
    expect(topics).toMatchObject([{ id: origin, creative_id: origin, main: true }])
  })

  it('passes edits and new children on to its origin, but moves alone', async () => {
    const { w, link } = await linked()
    await w.update(link, { description: 'X' })
    await w.add('B', link)
    await w.update(link, { parent_id: 0 })
    expect(await w.shape()).toBe('X(A B) H X(A B)')
  })

  it('to a link shows the first origin', async () => {
    const { w, origin, link } = await linked()
    expect((await w.create({ origin_id: link })).origin_id).toBe(origin)
  })

  it('has no state of its own, and warns of a description that it does not keep', async () => {
    const { w, origin } = await linked()
    await w.refuses('invalid', () => w.create({ origin_id: origin, progress: 1 }))
    const made = await w.create({ origin_id: origin, description: 'mine' })
    expect(made).toMatchObject({
      description: 'O',
      warnings: [expect.stringContaining('not kept')],
    })
  })

  it('never makes a cycle, when made or by a later move', async () => {
    const { w, origin, leaf, holder, link } = await linked()
    await w.refuses('conflict', () => w.link(origin, leaf))
    await w.refuses('conflict', () => w.link(holder, leaf))
    await w.refuses('conflict', () => w.update(holder, { parent_id: leaf }))
    await w.refuses('conflict', () => w.update(link, { parent_id: origin }))
    const refusal = await w.refuses('conflict', () => w.update(origin, { parent_id: link }))
    expect(refusal.error).toContain('cycle')
  })

  it("is under its origin's access", async () => {
    const { w, origin, holder, link } = await linked()
    const guest = await w.person('guest')
    await w.share(origin, 'guest', 'read')
    await w.refuses('forbidden', () => guest.update(link, { description: 'x' }))
    await w.refuses('forbidden', () => guest.add('x', link))

    await w.share(origin, 'guest', 'no_access')
    await w.refuses('not_found', () => guest.get(link))
    await w.refuses('not_found', () => guest.link(origin))
    expect(await guest.get(holder)).toMatchObject({
      children: [],
      children_count: 0,
      has_children: false,
    })
  })

  it('is deleted without its origin, and goes when its origin does', async () => {
    const { w, origin, holder, link } = await linked()
    await w.batch({ action: 'delete', id: link })
    expect(await w.shape()).toBe('O(A) H')
    await w.link(origin, holder)
    await w.batch({ action: 'delete', id: origin })
    expect(await w.shape()).toBe('A H')
    expect((await w.get(holder)).children_count).toBe(0)
  })

  it('is hidden and not counted while its origin is archived', async () => {
    const { w, origin, holder } = await linked()
    await w.add('Done', holder, { progress: 1 })
    await w.update(origin, { archived: true })
    expect(await w.shape()).toBe('H(Done)')
    expect(await w.get(holder)).toMatchObject({ progress: 1, children_count: 1 })
  })
})
