import { expect, test } from 'vitest'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { StoreError } from '../../src/composition/index.js'
import { rootTexts } from '../support/program.js'
import { scriptWorkspace, whenRun } from '../support/scripts.js'
import { fakeClock } from '../support/workspace.js'

const MAKE = "return (await ctx.call('creative_create_service', { description: 'Made' })).title"

test.each(['before', 'after'])(
  'a run outlasts a store that fails just %s the commit of a step, and makes its call once',
  async (side) => {
    const store = new MemoryStore()
    const write = store.write.bind(store)
    let hasFailed = false
    const failAt = (moment, result) => {
      if (hasFailed || moment !== side || result?.[0]?.[0]?.steps !== 1) return result
      hasFailed = true
      throw new StoreError('unavailable', 'Away')
    }
    store.write = async (body) =>
      failAt('after', await write(async (tx) => failAt('before', await body(tx))))
    const clock = { ...systemClock, now: () => Date.now() + (hasFailed ? 16_000 : 0) }
    const { owner, run } = await scriptWorkspace({ store, clock })

    await run(MAKE, { wait: undefined })
    expect((await whenRun(owner, 1, 'succeeded')).result).toBe('Made')
    expect(hasFailed).toBe(true)
    expect(await rootTexts(owner)).toEqual(['Made'])
  },
)

test('a run finishes on a clock that skips the time that it sleeps', async () => {
  const { owner, run } = await scriptWorkspace({ clock: fakeClock() })
  await run(`await ctx.sleep('5s')\nawait ctx.sleep('1m')\n${MAKE}`, { wait: undefined })
  expect(await whenRun(owner, 1, 'succeeded')).toMatchObject({ result: 'Made', steps: 3 })
})

test('runs share an approval only when their script gives the same key', async () => {
  const { owner, bot, run } = await scriptWorkspace()
  const body =
    "await ctx.call('creative_batch_service', { ...input, operations: [{ action: 'create', description: 'Made' }] })"
  const keyed = { author: bot, input: { once: 'key' } }
  const waits = []
  for (const options of [keyed, keyed, { author: bot }, { author: bot }])
    waits.push((await run(body, options)).waiting_for)
  expect(waits).toEqual(['approval 1', 'approval 1', 'approval 2', 'approval 3'])

  await owner.call('approval_approve', { id: 1 })
  for (const id of [1, 2]) await whenRun(owner, id, 'succeeded')
  expect((await run(body, keyed)).status).toBe('succeeded')
  expect(await rootTexts(owner)).toEqual(['Made'])
})
