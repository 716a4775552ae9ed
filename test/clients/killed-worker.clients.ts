import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CLIENTS, clientSandbox } from './support/sandbox.js'
import { ALLOW_NODE, workerOf } from './support/worker.js'

const PATIENTLY = { timeout: 60_000, interval: 100 }

/** The processes that work in a folder. */
function processesIn(folder: string) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      if (!/^\d+$/.test(pid) || readlinkSync(`/proc/${pid}/cwd`) !== folder) return []
      return { pid: Number(pid), line: readFileSync(`/proc/${pid}/cmdline`, 'utf8') }
    } catch {
      return []
    }
  })
}

test.for(CLIENTS)('%s, its server and its command end with a killed worker', async (client) => {
  const box = await clientSandbox()
  onTestFinished(() => processesIn(box.repo).forEach(({ pid }) => process.kill(pid, 'SIGKILL')))
  const worker = await workerOf(box, client)
  await worker.say('Go')
  const slow = `require('fs').writeFileSync('began', ''); setTimeout(() => {}, 600_000)`
  writeFileSync(join(box.repo, 'slow.cjs'), slow)
  box.model.script = async (turn) => (await turn.shell('node slow.cjs')).text

  const { child, output } = box.start(worker.words(['--verbose', '--', ...ALLOW_NODE[client](box)]))
  const began = join(box.repo, 'began')
  await vi.waitFor(() => expect(existsSync(began), output.stderr).toBe(true), PATIENTLY)
  child.kill('SIGKILL')

  await vi.waitFor(() => expect(processesIn(box.repo)).toEqual([]), {
    ...PATIENTLY,
    timeout: 15_000,
  })
})
