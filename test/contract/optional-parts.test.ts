import { expect, test, vi } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { STORE_CASES } from '../../src/testing/store-contract.js'
import { RECOVERY } from '../../src/testing/store/outages.js'
import { runCase } from '../../src/testing/store/rig.js'
import { abandon } from '../../src/testing/store/fixtures.js'

const caseWith = (cases, part) => cases.find(({ name }) => name.includes(part))

const givenUp = (signal) =>
  new Promise((_, reject) => signal?.addEventListener('abort', () => reject(new Error('Left'))))

test.each([
  [
    'gives up a write that has begun',
    (write, signal) => Promise.race([givenUp(signal), write()]),
    'once the body has begun',
    'had begun was given up',
  ],
  [
    'rejects, and writes all the same',
    (write, signal) => Promise.race([givenUp(signal), write()]),
    'given up keeps nothing',
    'rejected, and was kept',
  ],
  [
    'passes over a write in silence',
    async (write, signal) => (signal?.aborted ? undefined : write()),
    'given up keeps nothing',
    'resolved, and was lost',
  ],
])('a store that, with a signal, %s fails the contract', async (_, obey, part, says) => {
  const store = new MemoryStore()
  const write = store.write.bind(store)
  store.write = (body, options) => obey(() => write(body), options?.signal)

  const running = runCase(caseWith(STORE_CASES.signals, part), { connect: () => store })
  await expect(running).rejects.toThrow(says)
})

/** A memory store that puts joined writes off until the host commits. Without `flaws` it is sound. */
function joinable(flaws = {}) {
  const store = new MemoryStore()
  store.join = async (pending, body, onCommitted) => {
    if (flaws.keepsHalf) pending.push({ body: (tx) => body(tx).catch(() => {}), onCommitted })
    let outcome
    if (flaws.commitsAlone) outcome = store.write(body)
    else await abandon(store, (tx) => Promise.allSettled([(outcome = body(tx))]))

    const value = await outcome
    if (!flaws.keepsHalf)
      pending.push({ body: flaws.commitsAlone ? async () => {} : body, onCommitted })
    if (flaws.tellsEarly) onCommitted()
    return value
  }

  function begin() {
    const pending = []
    return {
      connection: pending,
      async commit() {
        for (const { body, onCommitted } of pending) {
          await store.write(body)
          if (!flaws.neverTells) onCommitted()
        }
      },
      rollback: () => flaws.tellsAnyway && pending.forEach(({ onCommitted }) => onCommitted()),
    }
  }
  return { connect: () => store, begin }
}

test.each(STORE_CASES.joins)('the store with no flaw passes: $name', async (storeCase) => {
  expect(await runCase(storeCase, joinable())).toBeUndefined()
})

test.each([
  ['tellsEarly', "host's commit", 'before the commit'],
  ['neverTells', "host's commit", 'told of [],'],
  ['commitsAlone', "host's rollback", 'kept [undone,kept]'],
  ['tellsAnyway', "host's rollback", 'told of [undone,kept]'],
  ['keepsHalf', 'body that rejects', 'kept [kept,undone]'],
])('a join with the flaw %s fails the contract', async (flaw, part, says) => {
  vi.spyOn(RECOVERY, 'attempts', 'get').mockReturnValue(1)
  const running = runCase(caseWith(STORE_CASES.joins, part), joinable({ [flaw]: true }))
  await expect(running).rejects.toThrow(says)
})

test.each(STORE_CASES.joins)('it is skipped, and says what is missing: $name', async (one) => {
  expect(await runCase(one, { connect: () => new MemoryStore() })).toContain('has no `join`')
  expect(await runCase(one, { connect: joinable().connect })).toContain('give the backing `begin`')
})
