import { expect, test, vi } from 'vitest'
import * as z from 'zod'

test('loading the program builds the fields of no command, since each start would pay for them', async () => {
  // Each field has a description, which zod keeps in this registry.
  const described = vi.spyOn(z.globalRegistry, 'add')
  await import('../../src/domain/core/index.js')
  described.mockClear()

  await import('../../src/adapters/frontends/cli/index.js')
  const { COMMANDS } = await import('../../src/domain/workspace/index.js')
  expect(described.mock.calls.map(([, meta]) => meta)).toEqual([])

  expect(COMMANDS.find(({ name }) => name === 'creative_ready')?.input).toBeDefined()
  expect(described).toHaveBeenCalled()
})
