import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: '100%',
    // The source is loaded once for each worker, and not again for each file.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    globalSetup: 'test/support/global-setup.ts',
    // Only a guard against a hang: no test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
