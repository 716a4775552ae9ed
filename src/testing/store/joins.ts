import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Store, Writer } from '../../ports/index.js'
import { allRows, note, NOTES } from './fixtures.js'
import { RECOVERY } from './outages.js'
import type { Rig, StoreCase } from './rig.js'

/** Writes a note within the host's transaction, and then rejects if given a failure. */
type Add = (text: string, failure?: Error) => Promise<unknown>

interface Scene {
  readonly store: Store
  /** Runs the work in a new transaction of the host's, and ends that. */
  readonly hosted: (
    end: 'commit' | 'rollback',
    work: (add: Add) => Promise<unknown>,
  ) => Promise<void>
  /** The notes whose `onCommitted` has been called. */
  readonly told: readonly string[]
}

function whySkipped(rig: Rig): string | undefined {
  if (!rig.connect().join) return 'Not checked: the store has no `join`, which is optional'
  if (!rig.begin) return "Not checked: give the backing `begin`, to begin a host's transaction"
  return undefined
}

function joinRule(name: string, check: (scene: Scene) => Promise<void>): StoreCase {
  return {
    name,
    whySkipped,
    async run(rig) {
      const store = await rig.open()
      const told: string[] = []

      const hosted: Scene['hosted'] = async (end, work) => {
        assert.ok(rig.begin)
        const host = await rig.begin()
        const add: Add = async (text, failure) => {
          const body = async (tx: Writer): Promise<string> => {
            await tx.insert(NOTES, [note(text)])
            if (failure) throw failure
            return text
          }
          return store.join?.(host.connection, body, () => told.push(text))
        }
        try {
          await work(add)
        } finally {
          await host[end]()
        }
      }
      await check({ store, hosted, told })
    },
  }
}

/** That this note is all that was kept, and all that was told of. */
async function assertOnly(text: string, { store, told }: Scene): Promise<void> {
  const kept = (await allRows(store, NOTES)).map((row) => row.text)
  assert.deepEqual(kept, [text], `The store kept [${kept.map(String).join()}], and not [${text}]`)

  for (let left = RECOVERY.attempts; left > 0 && !told.includes(text); left--)
    await sleep(RECOVERY.pauseMs)
  await store.close()
  assert.deepEqual(told, [text], `onCommitted told of [${told.join()}], and not of [${text}]`)
}

export const JOIN_CASES: readonly StoreCase[] = [
  joinRule("a joined write is kept by the host's commit, and told of only then", async (scene) => {
    await scene.hosted('commit', async (add) => {
      assert.equal(await add('kept'), 'kept', "join did not give the body's value")
      assert.deepEqual(scene.told, [], 'onCommitted was called before the commit')
    })
    await assertOnly('kept', scene)
  }),

  joinRule("a joined write is undone by the host's rollback, and never told of", async (scene) => {
    await scene.hosted('rollback', (add) => add('undone'))
    await scene.hosted('commit', (add) => add('kept'))
    await assertOnly('kept', scene)
  }),

  joinRule("a joined body that rejects leaves the host's transaction as it was", async (scene) => {
    const failure = new Error('The body gave up')
    await scene.hosted('commit', async (add) => {
      await add('kept')
      await assert.rejects(add('undone', failure), (error) => error === failure)
    })
    await assertOnly('kept', scene)
  }),
]
