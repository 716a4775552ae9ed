// Runs the MCP conformance suite's server scenarios: those named as arguments, or all that apply.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { listen } from '../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../src/entry-points/http.js'
import { openWorkspace } from '../src/composition/index.js'

const SUITE = '@modelcontextprotocol/conformance@0.1.16'

/** The others need the suite's own tools, prompts or resources, or a capability we do not declare. */
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'resources-list',
  'prompts-list',
  'dns-rebinding-protection',
]

if (Number.parseInt(process.versions.node) < 22) {
  console.error('The conformance suite needs Node 22 or later.')
  process.exit(1)
}

const workspace = await openWorkspace({ store: 'memory:' })
await workspace.call('actor_add', { name: 'suite', kind: 'agent' })
// The suite cannot send a token.
const handler = createHttpHandler({ authenticate: () => ({ workspace, actor: 'suite' }) })
const server = await listen(handler, '127.0.0.1', 0)

const scenarios = process.argv.length > 2 ? process.argv.slice(2) : SCENARIOS
const failed: string[] = []
for (const scenario of scenarios) {
  const args = ['--yes', SUITE, 'server', '--url', `${server.url}/mcp`, '--scenario', scenario]
  const suite = spawn('npx', args, { stdio: 'inherit', shell: process.platform === 'win32' })
  await once(suite, 'close')
  if (suite.exitCode !== 0) failed.push(scenario)
}
await server.close()
await workspace.close()

console.log(`\n${scenarios.length - failed.length} of ${scenarios.length} scenarios pass.`)
for (const scenario of failed) console.log(`Failed: ${scenario}`)
process.exitCode = failed.length > 0 ? 1 : 0
