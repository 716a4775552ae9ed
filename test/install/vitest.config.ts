import { defineConfig } from 'vitest/config'

// These need a registry and are slow, so their files are named for `npm test` to pass them by.
export default defineConfig({
  test: {
    include: ['test/install/*.install.ts'],
    globalSetup: 'test/install/global-setup.ts',
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
})
