import { expect, test } from 'vitest'
import { ASKED, callsUnder } from '../../bench/anyone-calls.js'
import { fillTeam, talk } from '../../bench/team.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { meter } from '../support/meter.js'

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
    const before = small.get(key)
    // The blockers start by reading up to 2,000 links, which neither store has.
    const slack = key.includes('creative_blockings') ? 1500 : 300
    return calls > before.calls + 8 || rows > before.rows + slack
  })
  expect(grown.map(([key]) => key)).toEqual([
    'under a late project with a tenth of all: creative_blockings {}',
  ])
})
