import { defineConfig } from 'vitest/config'
import full from './vitest.config.js'

// For work on the domain. A test that needs the build, a browser or Postgres belongs in another
// folder, and one that takes seconds in test/limits or test/fuzz.
export default defineConfig({
  resolve: full.resolve,
  test: {
    ...full.test,
    include: ['test/{behaviour,property}/**/*.test.ts'],
    globalSetup: [],
    env: { PLEACH_FUZZ: '0.1', PLEACH_TEST_POSTGRES: '' },
  },
})
