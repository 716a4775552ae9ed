import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commandSequence, runCommands } from '../../src/testing/index.js'
import { times } from '../support/fuzz-dice.js'
import { testWorkspace } from '../support/workspace.js'

test('doctor finds nothing after random commands', async () => {
  await fc.assert(
    fc.asyncProperty(commandSequence({ maxLength: 120 }), async (calls) => {
      const workspace = await testWorkspace()
      await runCommands(workspace, calls)
      expect((await workspace.call('doctor')).problems).toEqual([])
    }),
    { seed: 4, numRuns: times(20), endOnFailure: true },
  )
})
