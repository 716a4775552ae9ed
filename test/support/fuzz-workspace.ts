import { readFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { runs } from '../../src/domain/scripts/runs/run-table.js'
import { fakeClock, testWorkspace } from './workspace.js'

/** A row in every table, the agent `builder` and the person `guest`. The fuzz tests name its ids. */
export const BACKUP = readFileSync('test/support/fuzz-backup.jsonl', 'utf8')

const PUT = { method: 'files.put', args: '["out","a.txt","é"]', line: 1 }
const ASK = { method: 'ask', args: '["Go?"]', line: 1 }
const FAULT = { calls: [], end: { fault: { message: 'It was told to fail.', line: 1 } } }

/** Every script does what the backup's does, without the cost of a thread. */
const sandbox = {
  check: async () => undefined,
  async load({ input }) {
    const script = [{ calls: [PUT] }, input === '"fail"' ? FAULT : { calls: [ASK] }]
    const next = async () => script.shift() ?? { calls: [], end: { result: '1' } }
    return { start: next, answer: next, dispose() {} }
  },
}

/** Options with which nothing leaves the process, and time stands still. */
export const sealedOff = () => ({
  sandbox,
  network: { send: async () => ({ status: 200, headers: {}, body: '{}' }) },
  clock: { ...systemClock, now: fakeClock().now },
  secretKey: 'fixture',
  commands: [],
})

export async function restoredWorkspace(options = {}) {
  const workspace = await testWorkspace({ ...sealedOff(), ...options })
  await workspace.restore(() => [BACKUP])
  return workspace
}

/** Lets every run go as far as it can, so that what changes next is the next call's doing. */
export async function settle(store) {
  const going = () => store.read((tx) => runs.first(tx, { index: 'status', equal: ['running'] }))
  while (await going()) await setTimeout(2)
}
