import { describe, expect, it } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'

describe('a batch', () => {
  it.each([{}, { operations: [] }, { operations: 'all' }, { operation: [] }])(
    'refuses %j as a failure with no results',
    async (args) => {
      const w = await treeWorkspace()
      const refusal = await w.refuses('invalid', () => w.call('creative_batch_service', args))
      expect(refusal.toJSON()).toMatchObject({ success: false, results: [] })
      expect(refusal.error).toContain('operations')
    },
  )

  it('runs its operations in order, with a result for each', async () => {
    const w = await treeWorkspace()
    const top = await w.add('P')
    const [a, b] = [await w.add('A', top), await w.add('B')]
    const answer = await w.batch(
      { action: 'create', description: 'C', parent_id: top, before_id: a, progress: 0.5 },
      { action: 'update', id: b, description: 'X', progress: 1, parent_id: top },
      { action: 'create', description: 'D', after_id: b },
      { action: 'delete', id: a },
    )
    expect(answer).toMatchObject({
      success: true,
      results: [
        { action: 'create', parent_id: top },
        { action: 'update', id: b },
        { action: 'create' },
        { action: 'delete', id: a },
      ],
    })
    expect(await w.shape()).toBe('P(C X D)')
    expect((await w.get(top)).progress).toBe(0.5)
  })

  it.each([
    ['not_found', { action: 'update', id: 999, progress: 1 }],
    ['not_found', { action: 'delete', id: 999 }],
    ['invalid', { action: 'create' }],
    ['invalid', { action: 'remove', id: 1 }],
    ['invalid', { action: 'delete', id: 1, description: 'x' }],
    ['invalid', null],
  ])('leaves nothing when its last operation is %s: %j', async (code, last) => {
    const w = await treeWorkspace()
    const [a, b] = [await w.add('A'), await w.add('B')]
    const refusal = await w.refuses(code, () =>
      w.batch(
        { action: 'create', description: 'C', parent_id: a, tags: 't' },
        { action: 'delete', id: b },
        last,
      ),
    )
    expect(refusal.toJSON()).toMatchObject({
      success: false,
      error: expect.stringContaining('Operation 3 of 3'),
      results: [{ rolled_back: true }, { rolled_back: true }, { success: false }],
    })
  })

  it('refuses a cycle that only its own earlier move makes', async () => {
    const w = await treeWorkspace()
    const [a, b] = [await w.add('A'), await w.add('B')]
    const refusal = await w.refuses('conflict', () =>
      w.batch({ action: 'update', id: a, parent_id: b }, { action: 'update', id: b, parent_id: a }),
    )
    expect(refusal.details).toMatchObject({ index: 1 })
  })
})

describe('a delete', () => {
  it('puts the children in its place, and takes its topics and text out of reach', async () => {
    const w = await treeWorkspace()
    const { tree } = await w.importText(
      '- P\n  - [ ] A\n  - Gone\n    - [x] B\n    - [x] C\n  - [ ] D',
    )
    const { id } = tree[0].children[1]
    await w.batch({ action: 'delete', id })
    expect(await w.shape()).toBe('P(A B C D)')
    expect(await w.get(tree[0].id)).toMatchObject({ progress: 0.5, children_count: 4 })
    expect(await w.shape({ query: 'Gone' })).toBe('')
    await w.refuses('not_found', () => w.get(id))
    await w.refuses('not_found', () =>
      w.call('topic_message_create', { topic_id: id, content: 'x' }),
    )
  })

  it('needs admin where the children would come into more hands', async () => {
    const w = await treeWorkspace()
    const writer = await w.person('writer')
    await w.person('outsider')
    const id = await w.add('Shut')
    await w.add('Child', id)
    await w.share(id, 'outsider', 'no_access')
    await w.refuses('forbidden', () => writer.batch({ action: 'delete', id }))
    await w.share(id, 'writer', 'admin')
    await writer.batch({ action: 'delete', id })
    expect(await w.shape()).toBe('Child')
  })
})
