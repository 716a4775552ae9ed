import { expect, test } from 'vitest'
import { ASKED, callsUnder } from '../../bench/anyone-calls.js'
import { fillTeam, talk } from '../../bench/team.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { meter } from '../support/meter.js'
import { testWorkspace } from '../support/workspace.js'

async function costsAt(size: number) {
  const store = new MemoryStore()
  const owner = await openWorkspace({ store, commands: [talk] })
  const projects = await fillTeam(owner, size)
  const used = meter(store)

  const costs = new Map()
  for (const [how, { actor, under }] of Object.entries(ASKED)) {
    const caller = actor === 'owner' ? owner : owner.as(actor)
    for (const [name, args] of Object.values(callsUnder(under && projects[under])).flat()) {
      Object.assign(used, { calls: 0, rows: 0 })
      await caller.call(name, args)
      costs.set(`${how}: ${name} ${JSON.stringify({ ...args, under: undefined, id: undefined })}`, {
        ...used,
      })
    }
  }
  await owner.close()
  return costs
}

test('a list reads no more in a larger workspace, whoever asks and wherever', async () => {
  // In both, a tenth is more than a shortcut takes at its first try.
  const [small, large] = [await costsAt(6000), await costsAt(12_000)]
  const grown = [...large].filter(([key, { calls, rows }]) => {
    // Newer work is in the way of these, so they may read five times the project. The memory
    // store reads by writing, so the meter counts each row twice.
    if (key.startsWith('under an early project of 1,000')) return rows > 2 * 5 * 1000

    const before = small.get(key)
    // The blockers start by reading up to 2,000 links, which neither store has.
    const slack = key.includes('creative_blockings') ? 1500 : 300
    return calls > before.calls + 8 || rows > before.rows + slack
  })
  expect(grown.map(([key]) => key)).toEqual([
    'under a late project with a tenth of all: creative_blockings {}',
  ])
})

test('the blockers of a large, late project are found without a walk through what waits elsewhere', async () => {
  const owner = await testWorkspace()
  const add = async (count, more) => {
    const operation = { action: 'create', description: 'Task', ...more }
    for (let left = count; left > 0; left -= 500)
      await owner.call('creative_batch_service', {
        operations: Array(Math.min(left, 500)).fill(operation),
      })
  }
  const create = async (parent_id?: number) =>
    (await owner.call('creative_create_service', { description: 'Task', parent_id })).id

  const early = await create()
  await add(4000, { parent_id: early, blocked_by: [await create(early)] })
  const under = await create()
  await add(2000, { parent_id: await create(under) })
  for (let chain = 0; chain < 30; chain++)
    await add(4, { parent_id: under, blocked_by: [await create(under)] })

  const used = meter(owner.store)
  const { creatives, truncated } = await owner.call('creative_blockings', { under })
  expect([creatives.filter(({ id }) => id > under).length, truncated]).toEqual([120, true])
  // It starts with 2,000 blockers and 2,000 Creatives, to learn that neither is few.
  // A read of this store goes through its `write`, so the meter counts each row twice.
  expect(used.rows).toBeLessThan(2 * 5000)
})
