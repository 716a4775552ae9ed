import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { commandSequence, runCommands } from '../../src/testing/index.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { fakeClock, tempFolder } from '../support/workspace.js'

const RUNS = { seed: 4, numRuns: 8, endOnFailure: true }
const sequences = commandSequence({ maxLength: 120 })

async function outcomesOn(store, calls) {
  let tokens = 0
  const random = { token: () => String(tokens++).padStart(24, 't') }
  const workspace = await openWorkspace({ store, clock: fakeClock(), random })
  try {
    return await runCommands(workspace, calls)
  } finally {
    await workspace.close()
  }
}

test.for([
  ['SQLite', () => join(tempFolder(), 'store.db')],
  ['a folder', () => `dir:${tempFolder()}`],
  ['Postgres', tempPostgresUrl],
])(
  'random commands get the same answers on %s as in memory',
  async ([name, newStore], { skip }) => {
    skip(name === 'Postgres' && !POSTGRES)
    await fc.assert(
      fc.asyncProperty(sequences, async (calls) => {
        const outcomes = await outcomesOn(newStore(), calls)
        expect(outcomes).toEqual(await outcomesOn('memory:', calls))
      }),
      RUNS,
    )
  },
)

test('in those sequences every command succeeds at times, and refusals are of many kinds', async () => {
  const outcomes = []
  for (const calls of fc.sample(sequences, RUNS))
    outcomes.push(...(await outcomesOn('memory:', calls)))

  const answered = new Set(outcomes.filter(({ code }) => !code).map(({ name }) => name))
  expect(answered).toEqual(new Set(outcomes.map(({ name }) => name)))
  expect(outcomes.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['invalid', 'forbidden', 'not_found', 'approval_required']),
  )
})
