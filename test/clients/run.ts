// Installs the clients, then runs vitest with these arguments where there is nothing but loopback.
import { spawnSync } from 'node:child_process'
import { installClients } from './support/install.js'
import { findIsolation } from './support/namespace.js'

const SKIPPED = `
==========================================================================
 THE TESTS OF REAL CLIENTS WERE SKIPPED: no network namespace can be made.
 They need Linux, unshare and ip (Debian: util-linux, iproute2), and root
 or user namespaces.
==========================================================================
`

const isolate = findIsolation()
if (!isolate) {
  console.error(SKIPPED)
  process.exit(process.env.PLEACH_TEST_NO_SKIPS ? 1 : 0)
}

const vitest = ['node_modules/.bin/vitest', 'run', '--config', 'test/clients/vitest.config.ts']
const [command, ...args] = [...isolate, ...vitest, ...process.argv.slice(2)]
const { status } = spawnSync(command, args, {
  env: { ...process.env, PLEACH_TEST_CLIENTS: installClients(isolate) },
  stdio: 'inherit',
})
process.exit(status ?? 1)
