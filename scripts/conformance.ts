// Runs the MCP conformance suite's server scenarios that apply: those named as arguments, or all.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { listen } from '../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../src/entry-points/http.js'
import { openWorkspace } from '../src/composition/index.js'

/** The 0.1 releases have no scenarios for 2026-07-28. */
const SUITE = '@modelcontextprotocol/conformance@0.2.0-alpha.12'
const BASELINE = 'scripts/conformance-baseline.yml'

const IN_BOTH = ['tools-list', 'resources-list', 'prompts-list', 'dns-rebinding-protection']

/** The others need the suite's own tools, prompts or resources, or a capability we do not declare. */
const SCENARIOS = {
  '2025-11-25': [...IN_BOTH, 'server-initialize', 'ping'],
  '2026-07-28': [
    ...IN_BOTH,
    'server-stateless',
    'http-header-validation',
    'caching',
    'sep-2164-resource-not-found',
    'server-sse-multiple-streams',
    'input-required-result-unsupported-methods',
  ],
}

if (Number.parseInt(process.versions.node) < 22) {
  console.error('The conformance suite needs Node 22 or later.')
  process.exit(1)
}

const workspace = await openWorkspace({ store: 'memory:' })
await workspace.call('actor_add', { name: 'suite', kind: 'agent' })
// The suite cannot send a token.
const handler = createHttpHandler({ authenticate: () => ({ workspace, actor: 'suite' }) })
const server = await listen(handler, '127.0.0.1', 0)

const named = process.argv.slice(2)
const runs = Object.entries(SCENARIOS).flatMap(([version, scenarios]) =>
  scenarios
    .filter((scenario) => named.length === 0 || named.includes(scenario))
    .map((scenario) => ({ version, scenario })),
)

const failed: string[] = []
for (const { version, scenario } of runs) {
  const target = ['--url', `${server.url}/mcp`, '--expected-failures', BASELINE]
  const args = [
    '--yes',
    SUITE,
    'server',
    ...target,
    '--spec-version',
    version,
    '--scenario',
    scenario,
  ]
  const suite = spawn('npx', args, { stdio: 'inherit', shell: process.platform === 'win32' })
  await once(suite, 'close')
  if (suite.exitCode !== 0) failed.push(`${scenario} in ${version}`)
}
await server.close()
await workspace.close()

console.log(`\n${runs.length - failed.length} of ${runs.length} scenarios pass.`)
for (const scenario of failed) console.log(`Failed: ${scenario}`)
process.exitCode = failed.length > 0 || runs.length === 0 ? 1 : 0
