import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { storeAt } from '../../src/composition/store-at.js'
import { bundleWriter } from './crashes.js'
import { POSTGRES, tempPostgresUrl } from './postgres.js'
import { addTask } from './program.js'
import { jsonFile, mockService, script } from './scripts.js'
import { tempFolder, testWorkspace } from './workspace.js'

const PAST_THE_LEASE_MS = 16_000

/** For `describe.each`: the stores that several processes can share. */
export const SHARED_STORES = [
  ['SQLite', () => join(tempFolder(), 'store.db')],
  ...(POSTGRES ? [['Postgres', tempPostgresUrl]] : []),
]

export async function childTexts(workspace, id) {
  const { creatives } = await workspace.call('creative_retrieval_service', { id, format: 'json' })
  return creatives[0].children.map((child) => child.description)
}

/**
 * An agent's script, and processes that drive its one run in turn. Each has a clock that stands
 * still, at a time when the lease of the one before has lapsed.
 */
export async function mortalDrivers(url, body) {
  let now = Date.now()
  const store = await storeAt(url)
  const owner = await testWorkspace({ store, clock: { ...systemClock, now: () => now } })
  const service = await mockService()
  const id = await addTask(owner, 'Place')
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  await owner.call('apply', {
    files: [jsonFile('connections/far', { base_url: service.url, actors: ['bot', 'owner'] })],
  })
  await owner.as('bot').call('apply', { files: [script('job', body)] })
  const driver = await bundleWriter(tempFolder(), 'mortal-driver.mjs')

  async function driveUntil(signal, moment, call = ['tick']) {
    now += PAST_THE_LEASE_MS
    const plan = JSON.stringify({ url, now, call, moment, signal })
    const child = spawn(process.execPath, [driver, plan])
    onTestFinished(() => void child.kill('SIGKILL'))
    const errors = text(child.stderr)
    const ended = once(child, 'close')
    const said = await Promise.race([once(child.stdout, 'data'), ended.then(() => errors)])
    expect(String(said)).toBe(`${moment}\n`)
    return { child, ended }
  }

  return {
    owner,
    store,
    id,
    start: ['run', { script: 'job', input: { id } }],
    pass: (milliseconds) => void (now += milliseconds),
    requests: () => service.requests.map((request) => `${request.method} ${request.url}`),
    kill: async (moment, call?) => {
      const { ended } = await driveUntil('SIGKILL', moment, call)
      expect(await ended).toEqual([null, 'SIGKILL'])
    },
    /** Resolves to the function that wakes the process, and waits until it has given up. */
    stall: async (moment, call?) => {
      const { child, ended } = await driveUntil('SIGSTOP', moment, call)
      return async () => {
        child.kill('SIGCONT')
        expect(await ended).toEqual([0, null])
      }
    },
  }
}
