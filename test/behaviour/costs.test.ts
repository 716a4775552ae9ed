import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { creatives, dollars } from '../../src/domain/tree/index.js'
import { recordsWorkspace } from '../support/record-calls.js'

async function costWorkspace() {
  const w = await recordsWorkspace()
  const spend = async (id: number, cost_usd?: number, agent = 'bot') => {
    const { report } = await w.take(id, { agent })
    await report('agent_failed', { cost_usd, input_tokens: 1000, output_tokens: 10 })
    await w.call('attempt_stop', { id, retry: true })
  }
  const usd = async (id: number, caller = w.workspace.as('owner')) =>
    (await caller.call('creative_detail', { id })).cost?.usd
  const remove = (id: number, subtree = false) =>
    w.call('creative_batch_service', { operations: [{ action: 'delete', id, subtree }] })
  return { ...w, spend, usd, remove }
}

describe('cost', () => {
  it('rolls up exactly, and follows moves, the trash and a purge', async () => {
    const { add, call, spend, usd, remove } = await costWorkspace()
    const [plan, other] = [await add('Plan'), await add('Other')]
    const group = await add('Group', plan)
    const [a, b] = [await add('A', group), await add('B', group)]
    await spend(a, 0.1)
    await spend(b, 0.2)
    await add('', plan, { description: undefined, origin_id: a })
    expect([await usd(plan), await usd(other)]).toEqual([0.3, undefined])

    await call('creative_update_service', { id: b, parent_id: other })
    expect([await usd(plan), await usd(other)]).toEqual([0.1, 0.2])
    await call('creative_update_service', { id: b, archived: true })
    expect(await usd(other)).toBe(0.2)

    await remove(group, true)
    expect(await usd(plan)).toBeUndefined()
    await call('creative_undelete', { id: group })
    expect([await usd(plan), await usd(group)]).toEqual([0.1, 0.1])

    await remove(group)
    await call('purge', { trash: true })
    expect(await usd(plan)).toBe(0.1)
    expect((await call('doctor')).problems).toEqual([])
  })

  it('agrees with doctor after any edits', async () => {
    const edit = fc.tuple(
      fc.constantFrom('move', 'delete', 'subtree', 'undelete'),
      fc.nat(6),
      fc.nat(6),
    )
    const property = fc.asyncProperty(fc.array(edit, { minLength: 6 }), async (edits) => {
      const { add, call, spend, remove } = await costWorkspace()
      const ids: number[] = []
      for (let at = 0; at < 7; at++) {
        ids.push(await add('Task', ids[(at - 1) >> 1]))
        await spend(ids[at], 2 ** at / 100)
      }
      for (const [action, one, other] of edits) {
        const id = ids[one]
        const done =
          action === 'move'
            ? call('creative_update_service', { id, parent_id: ids[other] })
            : action === 'undelete'
              ? call('creative_undelete', { id })
              : remove(id, action === 'subtree')
        await done.catch((error) => expect(error.code).not.toBe('internal'))
        expect((await call('doctor')).problems).toEqual([])
      }
    })
    await fc.assert(property, { numRuns: 12 })
  })

  it('names an agent that reports none, and never shows it as free', async () => {
    const { add, call, spend } = await costWorkspace()
    const plan = await add('Plan')
    const [a, b] = [await add('A', plan), await add('B', plan)]
    await spend(a, 1.5)
    await spend(b, undefined, 'mute')

    expect((await call('creative_detail', { id: b })).cost).not.toHaveProperty('usd')
    const outline = await call('creative_retrieval_service', { id: plan, level: 2 })
    expect(outline).toContain('$1.50 + no cost reported by mute')
    expect(outline).toContain('Cost of bot: $1.50; tokens: 1,000 in, 10 out')
    expect(outline).toContain('Cost of mute: not reported; tokens: 1,000 in, 10 out')
    expect(outline).not.toContain('$0')
  })

  it('leaves out what is hidden from the reader, and counts that once', async () => {
    const { add, spend, usd, person } = await costWorkspace()
    const plan = await add('Plan')
    const [open, secret] = [await add('Open', plan), await add('Secret', plan)]
    const [inner, beside] = [await add('Inner', secret), await add('Beside', secret)]
    await spend(open, 1)
    await spend(inner, 2, 'mute')
    await spend(beside, 4, 'mute')

    const guest = await person('guest', {
      [plan]: 'read',
      [secret]: 'no_access',
      [inner]: 'no_access',
    })
    expect([await usd(plan), await usd(plan, guest)]).toEqual([7, 1])
    const tree = await guest.call('creative_retrieval_service', { id: plan, format: 'json' })
    expect(JSON.stringify(tree)).not.toContain('mute')
  })

  it('is repaired by doctor', async () => {
    const { add, call, spend, usd, workspace } = await costWorkspace()
    const plan = await add('Plan')
    await spend(await add('A', plan), 1)
    await workspace.store.write((tx) => creatives.update(tx, [{ id: plan, spent: 'damaged' }]))

    expect((await call('doctor', { fix: true })).problems).toHaveLength(1)
    expect(await usd(plan)).toBe(1)
  })

  it('is written so that little never reads as nothing', () => {
    expect([0, 0.00001, 0.0113, 0.5, 1204.5].map(dollars)).toEqual([
      '$0.00',
      '<$0.0001',
      '$0.0113',
      '$0.50',
      '$1,204.50',
    ])
  })
})
