import assert from 'node:assert/strict'
import type { Store, Writer } from '../../ports/index.js'
import { allRows, assertRefused, note, NOTES, pause, seed } from './fixtures.js'
import { rule, type StoreCase } from './rig.js'

/** Makes the write, and resolves once a watcher was told at a time when its result could be read. */
async function assertHeard(
  watched: Store,
  writing: Store,
  write: (tx: Writer) => Promise<unknown>,
  texts: string[],
): Promise<void> {
  let hints = 0
  let wake = () => {}
  const stop = watched.watch(['items', NOTES.name], () => {
    hints += 1
    wake()
  })

  await writing.write(write)
  for (let handled = 0; ;) {
    if (hints === handled) await new Promise<void>((resolve) => (wake = resolve))
    handled = hints
    const found = (await allRows(watched, NOTES)).map((row) => row.text)
    if (found.join() === texts.join()) return stop()
  }
}

export async function assertAllHeard(watched: Store, writing: Store): Promise<void> {
  await assertHeard(watched, writing, (tx) => tx.insert(NOTES, [note('a', { id: 1 })]), ['a'])
  await assertHeard(watched, writing, (tx) => tx.update(NOTES, [{ id: 1, text: 'b' }]), ['b'])
  await assertHeard(watched, writing, (tx) => tx.delete(NOTES, [1]), [])
}

export const LIFE_CYCLE_CASES: readonly StoreCase[] = [
  rule('a watcher hears of an insert, an update and a delete', (store) =>
    assertAllHeard(store, store),
  ),

  rule("a watcher hears of another connection's commits", async (store, rig) =>
    assertAllHeard(store, await rig.open()),
  ),

  rule('a watcher that was stopped hears no more, and the others go on', async (store) => {
    let calls = 0
    const stopFirst = store.watch([NOTES.name], () => stopAll())
    const stopSecond = store.watch([NOTES.name], () => stopAll())
    function stopAll(): void {
      calls += 1
      stopFirst()
      stopSecond()
    }
    await assertAllHeard(store, store)
    assert.equal(calls, 1)
  }),

  rule('close waits for a running write, and refuses what comes later', async (store, rig) => {
    let started = () => {}
    const running = new Promise<void>((resolve) => (started = resolve))
    let isDone = false
    const write = store.write(async (tx) => {
      started()
      await pause()
      await tx.insert(NOTES, [note('last')])
      isDone = true
    })

    await running
    await Promise.all([
      store.close().then(() => assert.ok(isDone, 'close did not wait')),
      assertRefused(allRows(store, NOTES), 'unavailable'),
      assertRefused(seed(store, NOTES, [note('late')]), 'unavailable'),
      write,
    ])
    assert.deepEqual(
      (await allRows(await rig.open(), NOTES)).map((row) => row.text),
      ['last'],
    )
  }),

  rule('close waits for a running read', async (store) => {
    const rows = await seed(store, NOTES, [note('kept')])
    let started = () => {}
    const running = new Promise<void>((resolve) => (started = resolve))
    let isDone = false
    const read = store.read(async (tx) => {
      started()
      await pause()
      assert.deepEqual(await tx.find(NOTES, { index: 'id' }), rows)
      isDone = true
    })

    await running
    await Promise.all([store.close().then(() => assert.ok(isDone, 'close did not wait')), read])
  }),

  rule('a closed store refuses transactions, and may be closed again', async (store) => {
    await store.close()
    await store.close()
    await assertRefused(allRows(store, NOTES), 'unavailable')
    await assertRefused(seed(store, NOTES, [note('late')]), 'unavailable')
  }),
]
