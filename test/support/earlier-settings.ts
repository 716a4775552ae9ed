import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { fingerprint } from '../../src/domain/core/index.js'

const PROGRAM = fileURLToPath(new URL('../../dist/program/pleach.js', import.meta.url))

/** Leaves the record that release 1's `connect` did, and gives the server and hook that it wrote. */
export function earlierSettings(
  record: { client: string; folder: string; agent: string },
  store: string,
) {
  const { client, folder, agent } = record
  const name = `${client}-${encodeURIComponent(fingerprint(folder))}.json`
  mkdirSync(`${store}-clients`, { recursive: true })
  writeFileSync(join(`${store}-clients`, name), `${JSON.stringify(record)}\n`)

  const target = ['--as', agent, '--store', store]
  const limits = ['--tools', 'tree,topics,tasks,skills', '--max-chars', '9000']
  const brief = ['claude', 'codex'].includes(client) ? ['brief'] : ['connect', client, '--brief']
  return {
    server: {
      command: process.execPath,
      args: [PROGRAM, 'mcp', ...target, '--project', folder, ...limits],
    },
    hook: [process.execPath, PROGRAM, ...brief, ...target].map((word) => `'${word}'`).join(' '),
  }
}
