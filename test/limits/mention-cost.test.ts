import { expect, test } from 'vitest'
import { dispatchTeam } from '../support/dispatch-team.js'
import { meter } from '../support/meter.js'

test('a mention reads as much in a large team, all with shares, as in a small one', async () => {
  const { owner, creative, addAgent, woken } = await dispatchTeam()
  let size = 0
  const growTo = async (count) => {
    for (; size < count; size++) {
      await addAgent(`agent ${size}`, { access: 'no_access' })
      await owner.call('creative_share', { id: creative, actor: `agent ${size}`, level: 'write' })
    }
  }
  const used = meter(owner.store)
  const costOf = async (by, args) => {
    Object.assign(used, { calls: 0, rows: 0 })
    const content = 'Ask @Agent 7 about it, and then write down all that it says, for @nobody.'
    expect(await woken(content, args, by)).toEqual(['agent 7'])
    return { ...used }
  }
  const costs = async () => [
    await costOf(owner, {}),
    await costOf(owner.as('agent 1'), {}),
    await costOf(owner.as('agent 1'), { to: 'agent 7' }),
  ]

  await growTo(10)
  await costs()
  const small = await costs()
  await growTo(100)
  expect(await costs()).toEqual(small)
})
