import { describe, expect, it } from 'vitest'
import { HOUR, readyIds, workTeam } from '../support/work-team.js'
import { refusalOf } from '../support/workspace.js'

const create = (description, more = {}) => ({ action: 'create', description, ...more })
const PLAN = [
  create('Epic', { ref: 'epic' }),
  create('Build', { ref: 'build', parent_id: '$epic' }),
  create('Design $epic', { ref: 'design', before_id: '$build' }),
  create('Ship', { parent_id: '$epic', blocked_by: '$design,$build' }),
  { action: 'update', id: '$build', blocked_by: ['$design'] },
]

const approvalText = async (w, id) => JSON.stringify(await w.call('approval_show', { id }))

describe('a ref', () => {
  it('stands for an id wherever ids go, and nowhere else', async () => {
    const { w } = await workTeam()
    const { results } = await w.batch(...PLAN)
    expect(await w.shape()).toBe('Epic(Design $epic Build Ship)')
    expect(await readyIds(w)).toEqual([results.find(({ ref }) => ref === 'design').id])
  })

  it.each([
    ['is used before its create', [create('A', { parent_id: '$b' }), create('B', { ref: 'b' })]],
    ['is given twice', [create('A', { ref: 'a' }), create('B', { ref: 'a' })]],
    ['is no name', [create('A', { ref: 'a b' })]],
    ['is on an update', [create('A', { ref: 'a' }), { action: 'update', id: '$a', ref: 'b' }]],
  ])('is refused when it %s', async (_, operations) => {
    const { w } = await workTeam()
    expect((await w.refuses('invalid', () => w.batch(...operations))).error).toContain('ref')
  })

  it('shows by title in a preview, and resolves on approval', async () => {
    const { w, ada } = await workTeam()
    const { approval_id: id } = await refusalOf(ada.batch(...PLAN))
    expect(await approvalText(w, id)).toContain('under the new \\"Epic\\"')
    expect(await approvalText(w, id)).not.toContain('900719')
    await w.call('approval_approve', { id })
    expect(await w.shape()).toBe('Epic(Design $epic Build Ship)')
  })

  it.each([
    ['edits', { action: 'update', id: '$link', description: 'Changed' }],
    ['adds to', create('Child', { parent_id: '$link' })],
  ])(
    'needs an admin of the origin to approve what %s it through a new link',
    async (_, operation) => {
      const { w, ada } = await workTeam()
      const member = await w.person('member')
      const [origin_id, parent_id] = [await w.add('Origin'), await w.add('Shared')]
      await w.share(parent_id, 'member', 'admin')
      const link = { action: 'create', ref: 'link', origin_id, parent_id }
      const { approval_id: id } = await refusalOf(ada.batch(link, operation))
      await refusalOf(member.call('approval_approve', { id }))
      expect((await w.call('approval_approve', { id })).status).toBe('approved')
    },
  )

  it('makes an approval stale when the origin of its new link has changed', async () => {
    const { w, ada } = await workTeam()
    const origin_id = await w.add('Origin')
    const { approval_id: id } = await refusalOf(
      ada.batch(
        { action: 'create', ref: 'l', origin_id },
        { action: 'update', id: '$l', description: 'Old' },
      ),
    )
    await w.update(origin_id, { description: 'Newer' })
    expect((await refusalOf(w.call('approval_approve', { id }))).details.status).toBe('stale')
  })
})

describe('a once key', () => {
  const args = { description: 'A', once: 'key' }

  it('gives the first answer again for a day, to its own actor only', async () => {
    const { w, ada, clock } = await workTeam()
    const [first, raced] = await Promise.all([w.create(args), w.create(args)])
    clock.advance(24 * HOUR - 1)
    expect([raced, await w.create(args)]).toEqual([first, first])
    expect((await ada.create(args)).id).not.toBe(first.id)
    clock.advance(1)
    await w.create(args)
    expect(await w.shape()).toBe('A A A')
  })

  it('is refused with other arguments, and is not used up by a refusal', async () => {
    const { w } = await workTeam()
    await w.refuses('not_found', () => w.create({ ...args, parent_id: 999 }))
    await w.create(args)
    const { error } = await w.refuses('conflict', () => w.create({ ...args, description: 'B' }))
    expect(error).toContain('other arguments')
  })

  it('gives the result of an approved call instead of asking again', async () => {
    const { w, ada } = await workTeam()
    const send = () =>
      ada.call('creative_batch_service', { operations: [create('A')], once: 'key' })
    const { approval_id: id } = await refusalOf(send())
    expect((await refusalOf(send())).approval_id).toBe(id)
    const { result } = await w.call('approval_approve', { id })
    expect(await send()).toEqual(result)
    expect(await w.shape()).toBe('A')
  })
})
