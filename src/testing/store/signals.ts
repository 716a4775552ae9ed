import assert from 'node:assert/strict'
import type { Store } from '../../ports/index.js'
import { allRows, note, NOTES, pause } from './fixtures.js'
import { rule, type StoreCase } from './rig.js'

// A store that ignores signals passes these.

async function isKept(store: Store, text: string): Promise<boolean> {
  return (await allRows(store, NOTES)).some((row) => row.text === text)
}

export const SIGNAL_CASES: readonly StoreCase[] = [
  rule('a signal that ends once the body has begun does not stop the write', async (store) => {
    const leaving = new AbortController()
    const writing = store.write(
      async (tx) => {
        leaving.abort()
        await pause()
        await tx.insert(NOTES, [note('begun')])
      },
      { signal: leaving.signal },
    )
    await assert.doesNotReject(writing, 'A write that had begun was given up')
    assert.ok(await isKept(store, 'begun'), 'A write that had begun was lost')
  }),

  rule('a write that is given up keeps nothing, and stops no other', async (store) => {
    const leaving = new AbortController()
    const add = (text: string, options?: { signal: AbortSignal }): Promise<unknown> =>
      store.write((tx) => tx.insert(NOTES, [note(text)]), options)

    const [ahead, waiting, late, behind] = await Promise.allSettled([
      store.write(async (tx) => {
        await tx.insert(NOTES, [note('ahead')])
        leaving.abort()
        await pause()
      }),
      add('waiting', { signal: leaving.signal }),
      add('late', { signal: AbortSignal.abort() }),
      add('behind'),
    ])
    for (const { status } of [ahead, behind])
      assert.equal(status, 'fulfilled', "A write was stopped by another's signal")

    // Whatever still waits in the store goes before this.
    await add('last')
    for (const [text, { status }] of Object.entries({ ahead, waiting, late, behind })) {
      const kept = await isKept(store, text)
      const found = kept ? 'rejected, and was kept' : 'resolved, and was lost'
      assert.equal(kept, status === 'fulfilled', `The write "${text}" ${found}`)
    }
  }),
]
