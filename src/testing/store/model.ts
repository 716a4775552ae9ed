import assert from 'node:assert/strict'
import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import type { Row, Store, Writer } from '../../ports/index.js'
import { abandon, allRows, idsOf, nth } from './fixtures.js'
import { CARDS, type Operation, operation, perform, type Replay } from './model-operations.js'
import type { StoreCase } from './rig.js'

interface Transaction {
  readonly steps: readonly Operation[]
  readonly fails: boolean
}

const transaction: fc.Arbitrary<Transaction> = fc.record({
  steps: fc.array(operation, { minLength: 1, maxLength: 6 }),
  fails: fc.nat(4).map((draw) => draw === 4),
})

/** Rounds, one after the other, of transactions that run together. */
const history = fc.array(fc.array(transaction, { minLength: 1, maxLength: 4 }), {
  minLength: 2,
  maxLength: 6,
})

/** Gives the replay of the attempt that was committed, or of nothing. */
async function run(store: Store, { steps, fails }: Transaction): Promise<Replay> {
  const body = async (tx: Writer): Promise<Replay> => {
    const replays: Replay[] = []
    for (const step of steps) replays.push(await perform(tx, step))
    return (rows) => replays.reduce((state, replay) => replay(state), rows)
  }
  if (!fails) return store.write(body)

  await abandon(store, body)
  return (rows) => rows
}

/** Whether some order of the transactions, one at a time, gives all that they saw and left. */
function isSerial(
  before: readonly Row[],
  replays: readonly Replay[],
  after: readonly Row[],
): boolean {
  if (replays.length === 0) return isDeepStrictEqual(before, after)

  return replays.some((replay, at) => {
    try {
      return isSerial(replay(before), replays.toSpliced(at, 1), after)
    } catch (error) {
      if (error instanceof assert.AssertionError) return false
      throw error
    }
  })
}

export const MODEL_CASES: readonly StoreCase[] = [
  {
    name: 'random transactions that run together act as if they ran one at a time',
    async run(rig) {
      const schema = { version: 1, tables: [CARDS] }
      const stores = [await rig.open(schema), await rig.open(schema)]
      const store = nth(stores)
      let highest = 0

      const property = fc.asyncProperty(history, async (rounds) => {
        await store.write(async (tx) =>
          tx.delete(CARDS, idsOf(await tx.find(CARDS, { index: 'id' }))),
        )
        let before: Row[] = []
        for (const round of rounds) {
          const replays = await Promise.all(round.map((one, at) => run(nth(stores, at % 2), one)))
          const after = await allRows(store, CARDS)
          assert.ok(isSerial(before, replays, after), 'No order of the transactions explains this')

          const known = new Set(idsOf(before))
          assert.ok(
            after.every(({ id }) => known.has(id) || id > highest),
            'An id was used again',
          )
          highest = Math.max(highest, ...idsOf(after))
          before = after
        }
      })
      await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true })
    },
  },
]
