import { expect, test } from 'vitest'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { childTexts, SHARED_STORES } from '../support/mortal-drivers.js'
import { servedStore } from '../support/running-server.js'
import { jsonFile, mockService, script, whenRun } from '../support/scripts.js'
import { testWorkspace } from '../support/workspace.js'

const RUNS = Array.from({ length: 20 }, (_, index) => index + 1)
const MOST_ON_ONE_SERVER = 8

// Nothing keeps a read from being sent again, so a second driver would show by it.
const JOB = `await ctx.http('far', '/' + input.n)
await ctx.call('creative_create_service', { description: 'Part ' + input.n, parent_id: input.id })
await ctx.http('far', '/' + input.n, { method: 'POST' })`

test.each(SHARED_STORES)(
  'two servers on %s share the runs that are due at once, and drive each once',
  async (_, newStore) => {
    const url = newStore()
    const { owner, creative_id: id, start } = await servedStore(url)
    // No answer comes until both servers are driving.
    const held = []
    const service = await mockService((_request, response) => {
      held.push(response)
      if (service.requests.length > MOST_ON_ONE_SERVER) for (const one of held.splice(0)) one.end()
    })
    await owner.call('apply', {
      files: [script('job', JOB), jsonFile('connections/far', { base_url: service.url })],
    })
    await Promise.all([start(), start()])

    // It never wakes to drive what it starts.
    const due = Date.now() + 1000
    const clock = { now: () => due, sleep: (_time, signal) => systemClock.sleep(1e6, signal) }
    const starter = await testWorkspace({ store: url, clock })
    for (const n of RUNS) await starter.call('run', { script: 'job', input: { id, n } })
    for (const run of RUNS) await whenRun(owner, run, 'succeeded')

    expect(service.requests.map((one) => `${one.method} ${one.url}`).toSorted()).toEqual(
      RUNS.flatMap((n) => [`GET /${n}`, `POST /${n}`]).toSorted(),
    )
    expect((await childTexts(owner, id)).toSorted()).toEqual(
      RUNS.map((n) => `Part ${n}`).toSorted(),
    )
  },
)
