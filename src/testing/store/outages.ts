import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Store, StoreError, type Writer } from '../../ports/index.js'
import {
  account,
  ACCOUNTS,
  allRows,
  idsOf,
  item,
  ITEMS,
  note,
  NOTES,
  SCHEMA,
  seed,
} from './fixtures.js'
import { assertAllHeard } from './life-cycle.js'
import { noise } from './needs.js'
import type { Outage, Rig, StoreCase } from './rig.js'

/** More than the free pages of a full disk can take. */
const BULKY = item({ value: noise(512 * 1024) })

/** How long a store has to work again after an outage. */
export const RECOVERY = { attempts: 300, pauseMs: 100 }
const SQL_OR_PASSWORD = /\bINSERT INTO\b|\bSELECT\b.*\bFROM\b|:\/\/[^\s/]*:[^\s/*]+@/

interface Scene {
  readonly store: Store
  readonly rig: Rig
  /** Runs work that may `begin` the outage, and ends the outage after it. */
  readonly around: <T>(work: (begin: () => Promise<void>) => Promise<T>) => Promise<T>
}

function whySkipped({ outages }: Rig): string | undefined {
  if (Object.keys(outages).length > 0) return undefined
  return 'Not checked: give the backing `outages`, to cut the connection or fill the disk'
}

/** A case that is run for each outage of the harness in turn, on empty tables. */
function outageRule(name: string, check: (scene: Scene) => Promise<void>): StoreCase {
  return {
    name,
    whySkipped,
    async run(rig) {
      for (const [kind, outage] of Object.entries(rig.outages)) {
        const store = await rig.open()
        await store.write(emptyTables)

        await check({ store, rig, around: (work) => around(outage, work) }).catch(
          (cause: unknown) => {
            const found = cause instanceof Error ? cause.message : String(cause)
            const message = `With the outage "${kind}": ${found}`
            throw Object.assign(new assert.AssertionError({ message }), { cause })
          },
        )
        await store.close()
      }
    },
  }
}

async function emptyTables(tx: Writer): Promise<void> {
  for (const table of SCHEMA.tables)
    await tx.delete(table, idsOf(await tx.find(table, { index: 'id' })))
}

async function around<T>(
  outage: Outage,
  work: (begin: () => Promise<void>) => Promise<T>,
): Promise<T> {
  let begun: Promise<Awaited<ReturnType<Outage>>> | undefined
  try {
    // A body may be run again, and the outage begins once.
    return await work(async () => {
      begun ??= Promise.resolve(outage())
      await begun
    })
  } finally {
    const end = await begun
    await end?.()
  }
}

/** Whether the call was refused. Any other error than `unavailable` fails the case. */
async function isRefused(call: Promise<unknown>): Promise<boolean> {
  try {
    await call
    return false
  } catch (error) {
    if (error instanceof assert.AssertionError) throw error
    if (!(error instanceof StoreError && error.kind === 'unavailable')) {
      const found = error instanceof StoreError ? `the kind ${error.kind}` : String(error)
      assert.fail(`Expected a StoreError of kind unavailable, and got ${found}`)
    }
    assert.doesNotMatch(error.message, SQL_OR_PASSWORD, 'Its message holds SQL or a password')
    return true
  }
}

async function assertUnavailable(what: string, call: Promise<unknown>): Promise<void> {
  assert.ok(await isRefused(call), `${what} succeeded, where it had to reject as unavailable`)
}

/** A pool may hand out some dead connections before it makes a new one. */
async function assertRecovers(store: Store): Promise<void> {
  for (let attempt = 0; attempt < RECOVERY.attempts; attempt++) {
    if (!(await isRefused(store.write((tx) => tx.reserveIds(NOTES, 1))))) return
    await sleep(RECOVERY.pauseMs)
  }
  assert.fail('The store did not recover after the outage')
}

/** How many rows the tables hold, which the store and a new connection have to agree on. */
async function rowsKept({ store, rig }: Scene): Promise<number> {
  const count = async (one: Store) =>
    (await Promise.all(SCHEMA.tables.map((table) => allRows(one, table)))).flat().length

  await assertRecovers(store)
  const kept = await count(store)
  assert.equal(await count(await rig.open()), kept, 'A new connection finds other rows')
  return kept
}

export const OUTAGE_CASES: readonly StoreCase[] = [
  outageRule('a write in an outage is unavailable, and works once that is over', async (scene) => {
    const { store, around } = scene
    await around(async (begin) => {
      await begin()
      await assertUnavailable(
        'A write',
        store.write((tx) => tx.insert(ITEMS, [BULKY])),
      )
    })
    assert.equal(await rowsKept(scene), 0, 'A write that was refused left rows')

    await seed(store, ITEMS, [BULKY])
    assert.equal(await rowsKept(scene), 1)
  }),

  outageRule('an outage in the middle of a write keeps no part of it', async (scene) => {
    await scene.around((begin) => {
      const write = scene.store.write(async (tx) => {
        await tx.insert(NOTES, [note('before')])
        await begin()
        // An engine may roll back at the first fault, and then commit the next statement alone.
        await Promise.all([tx.insert(ITEMS, [BULKY]), tx.insert(ACCOUNTS, [account('after')])])
      })
      return assertUnavailable('A write', write)
    })
    assert.equal(await rowsKept(scene), 0, 'Half of a write was committed')
  }),

  outageRule('an outage at the commit keeps all of a write or none', async (scene) => {
    const wasRefused = await scene.around((begin) =>
      isRefused(
        scene.store.write(async (tx) => {
          await tx.insert(NOTES, [note('first')])
          await tx.insert(ITEMS, [BULKY])
          await begin()
        }),
      ),
    )

    const kept = await rowsKept(scene)
    if (wasRefused) assert.ok(kept === 0 || kept === 2, 'Half of a write was committed')
    else assert.equal(kept, 2, 'A write succeeded, and its rows are lost')
  }),

  outageRule('a read in an outage gives the true rows, or is unavailable', async (scene) => {
    const { store, around } = scene
    const rows = await seed(store, NOTES, [note('kept')])
    const untrue = 'A read gave a wrong answer, where it had to reject as unavailable'

    await around(async (begin) => {
      const read = () =>
        store.read(async (tx) => {
          await begin()
          assert.deepEqual(await tx.find(NOTES, { index: 'id' }), rows, untrue)
        })
      // The outage begins within the first, and before the second.
      await isRefused(read())
      await isRefused(read())
    })
    assert.equal(await rowsKept(scene), 1)
  }),

  outageRule(
    'an upgrade in an outage is unavailable, and leaves the old version',
    async (scene) => {
      const { store, rig, around } = scene
      await store.close()

      const migrate = async (tx: Writer) => {
        await tx.insert(ITEMS, [BULKY])
      }
      await around(async (begin) => {
        await begin()
        await assertUnavailable('An upgrade', rig.open({ ...SCHEMA, version: 2, migrate }))
      })
      assert.equal(await rowsKept({ ...scene, store: await rig.open() }), 0)
    },
  ),

  outageRule('a watcher hears of the commits that follow an outage', async (scene) => {
    const { store, rig, around } = scene
    let hints = 0
    const stop = store.watch([NOTES.name], () => (hints += 1))
    await assertAllHeard(store, await rig.open())

    await around(async (begin) => {
      await begin()
      await isRefused(seed(store, ITEMS, [BULKY]))
    })
    await assertRecovers(store)

    const other = await rig.open()
    hints = 0
    for (let attempt = 0; hints === 0; attempt++) {
      assert.ok(attempt < RECOVERY.attempts, 'The watcher heard nothing after the outage')
      await seed(other, NOTES, [note('news')])
      if (hints === 0) await sleep(RECOVERY.pauseMs)
    }
    stop()
  }),

  {
    name: 'a store that was never opened is unavailable, and may be closed',
    // The port promises `open` first, so only a harness that asks for faults is held to this.
    whySkipped,
    async run(rig) {
      const store = rig.connect()
      await assertUnavailable('A read before open', allRows(store, NOTES))
      await assertUnavailable('A write before open', seed(store, NOTES, [note('early')]))
      await store.close()
    },
  },
]
