import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url))

export default defineConfig({
  // So that an example that a test imports shares the classes of the source.
  resolve: {
    alias: {
      'pleach/domain': source('domain/index.ts'),
      'pleach/http': source('entry-points/http.ts'),
      'pleach/postgres': source('adapters/stores/postgres/index.ts'),
      pleach: source('composition/index.ts'),
    },
  },
  test: {
    include: ['test/**/*.test.ts', 'examples/saas/*.test.ts'],
    maxWorkers: '100%',
    // The source is loaded once for each worker, and not again for each file.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    globalSetup: 'test/support/global-setup.ts',
    // Only a guard against a hang: no test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
})
