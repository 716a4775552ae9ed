import { defineConfig } from 'vitest/config'

// These need real clients and a network namespace, so their files are named for `npm test` to pass
// them by. `run.ts` starts them.
export default defineConfig({
  test: {
    include: ['test/clients/*.clients.ts'],
    maxWorkers: '100%',
    // Only a guard against a hang.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 120_000 } },
  },
})
