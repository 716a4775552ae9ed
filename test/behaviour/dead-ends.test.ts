import { describe, expect, it } from 'vitest'
import { workTeam } from '../support/work-team.js'

const nextOf = async (w) => (await w.call('brief', { format: 'json' })).next

describe('a note', () => {
  it.each([{ hold: 'Later' }, { assignee: 'me' }])(
    'refuses %j, unless the same call makes it a task',
    async (change) => {
      const { w } = await workTeam()
      const id = await w.add('Note', undefined, { note: true })
      const { error } = await w.refuses('conflict', () => w.update(id, change))
      expect(error).toContain('is a note')
      expect(await w.update(id, { ...change, note: false })).not.toHaveProperty('note')
    },
  )

  it('can be rid of the hold and the claim that it had as a task', async () => {
    const { w } = await workTeam()
    const id = await w.add('Task')
    await w.update(id, { assignee: 'me', hold: 'Later' })
    await w.update(id, { note: true })
    expect(await w.update(id, { assignee: 'none', hold: '' })).toMatchObject({ note: true })
  })
})

describe('the next steps', () => {
  it('lead to the parts of a task that was split, not to completing it', async () => {
    const { w } = await workTeam()
    const id = await w.add('Whole')
    await w.update(id, { assignee: 'me' })
    await w.add('Part', id)
    expect((await nextOf(w)).map(({ tool }) => tool)).toEqual(['creative_ready'])
  })

  it('lead back to a task on hold, and from an empty queue to the plan', async () => {
    const { w } = await workTeam()
    const id = await w.add('Task')
    await w.update(id, { assignee: 'me', hold: 'Review' })
    expect((await nextOf(w))[0].arguments).toEqual({ id, include_comments: true })
    expect(await w.call('creative_ready', { claim: true })).toMatchObject({
      claimed: null,
      next: [{ tool: 'creative_retrieval_service' }],
    })
  })
})
