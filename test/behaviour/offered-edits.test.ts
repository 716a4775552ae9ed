import { describe, expect, it } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'

const succeeds = (call: Promise<unknown>) =>
  call.then(
    () => true,
    () => false,
  )

describe('what a Creative says that its reader may do', () => {
  it('is what a guest is not refused', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'no_access' })
    await w.agent('outsider', { access: 'no_access' })
    const [open, shut] = [await w.add('Open'), await w.add('Shut')]
    const [spare, inner] = [await w.add('Spare', open), await w.add('Inner', open)]
    const island = await w.add('Island', shut)
    const links = [await w.link(inner, shut), await w.link(await w.add('Sealed', shut), open)]
    await w.share(open, 'guest', 'write')
    await w.share(shut, 'guest', 'read')
    await w.share(island, 'guest', 'write')
    await w.share(island, 'outsider', 'read')
    const { inbox_id } = await guest.call('whoami')

    for (const id of [open, shut, inner, island, inbox_id, ...links]) {
      const { may_move, may_put_beside } = await guest.call('creative_detail', { id })
      expect([may_move, may_put_beside], `Creative ${id}`).toEqual([
        await succeeds(guest.update(id, { archived: false })),
        await succeeds(guest.create({ description: 'Beside', after_id: id })),
      ])
    }

    const { assignable } = await guest.call('creative_detail', { id: spare })
    for (const { id, name } of (await guest.call('actor_list')).actors)
      expect(assignable.includes(id), name).toBe(
        await succeeds(
          guest
            .update(spare, { assignee: 'none' })
            .then(() => guest.update(spare, { assignee: id })),
        ),
      )
  })

  it('names to a guest only those that they work with, and as a pin only who can answer', async () => {
    const w = await treeWorkspace()
    const guest = await w.person('guest', { access: 'no_access' })
    for (const name of ['stranger', 'reader', 'helper']) await w.agent(name)
    const id = await w.add('Dig')
    await w.share(id, 'guest', 'write')
    await w.share(id, 'reader', 'read')
    await w.share(id, 'helper', 'feedback')

    const { actors } = await w.call('actor_list')
    const namesOf = (ids) => actors.filter((one) => ids.includes(one.id)).map(({ name }) => name)
    const { assignable, pinnable } = await guest.call('creative_detail', { id })
    expect(namesOf(assignable)).toEqual(['owner', 'guest', 'reader', 'helper'])
    expect(namesOf(pinnable)).toEqual(['helper'])
  })

  it('is to unarchive only the one that was archived, though all under it read so', async () => {
    const w = await treeWorkspace()
    const top = await w.add('Shed')
    const below = await w.add('Paint', top)
    await w.update(top, { archived: true })

    const detail = (id) => w.call('creative_detail', { id })
    expect(await detail(top)).toMatchObject({ state: 'archived', archived: true })
    expect(await detail(below)).toMatchObject({ state: 'archived', archived: false })
  })

  it('is nothing through a front end that only reads', async () => {
    const w = await treeWorkspace()
    const id = await w.add('Dig')
    const detail = await w.call('creative_detail', { id }, { readOnly: true })
    expect(detail).toMatchObject({ may_move: false, may_put_beside: false })
    expect(detail).not.toHaveProperty('assignable')
  })
})
