import { expect, test, vi } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { StoreError } from '../../src/ports/index.js'
import { STORE_CASES } from '../../src/testing/store-contract.js'
import { RECOVERY } from '../../src/testing/store/outages.js'
import { runCase } from '../../src/testing/store/rig.js'

const CASES = Object.values(STORE_CASES).flat()
const caseNamed = (start) => CASES.find(({ name }) => name.startsWith(start))

const unavailable = (message = 'It is out of reach.') => new StoreError('unavailable', message)

/** Connections to one memory store, over a line that can be cut. Without `flaws` they are sound. */
function backing(flaws = {}) {
  const engine = new MemoryStore()
  const line = { isCut: false, cuts: 0 }
  const { error = unavailable } = flaws

  function connect() {
    let isOpen = false
    const cutsAtStart = line.cuts
    const requireLine = () => {
      if (line.isCut || (flaws.neverReconnects && line.cuts > cutsAtStart)) throw error()
    }
    const requireOpen = () => {
      if (!isOpen) throw (flaws.errorWhenClosed ?? unavailable)()
    }

    async function write(body) {
      requireOpen()
      if (flaws.dropsWrites && line.isCut) return []
      requireLine()

      let lateFault
      const value = await engine
        .write(async (tx) => {
          const insert = async (table, rows) => {
            requireLine()
            return tx.insert(table, rows)
          }
          const result = await body({ ...tx, insert }).catch((fault) => {
            if (!flaws.keepsHalf) throw fault
            lateFault = fault
          })
          if (!lateFault) requireLine()
          return result
        })
        .catch((fault) => {
          if (!flaws.ignoresCommit) throw fault
        })
      if (lateFault) throw lateFault
      return value
    }

    return {
      async open(schema) {
        if (!flaws.opensAnyway) requireLine()
        if (!line.isCut) await engine.open(schema)
        isOpen = true
      },
      write,
      read: (body) =>
        flaws.readsNothing && line.isCut ? body({ find: async () => [] }) : write(body),
      watch: (tables, listener) =>
        engine.watch(tables, () => (flaws.goesDeaf && line.cuts > cutsAtStart) || listener()),
      async close() {
        isOpen = false
        if (!flaws.closesAtOnce) await engine.read(async () => {}).catch(() => {})
      },
    }
  }

  function cut() {
    line.isCut = true
    line.cuts += 1
    return () => (line.isCut = false)
  }
  return { connect, outages: { 'a cut line': cut } }
}

test.each(STORE_CASES.outages)('the store with no flaw passes: $name', async (storeCase) => {
  expect(await runCase(storeCase, backing())).toBeUndefined()
})

test.each([
  [
    "passes on its driver's error",
    { error: () => new Error('ECONNRESET') },
    'a write in an outage',
    'kind unavailable, and got Error: ECONNRESET',
  ],
  [
    'takes any fault for a clash',
    { error: () => new StoreError('duplicate', 'No.') },
    'a write in an outage',
    'got the kind duplicate',
  ],
  [
    'names its password',
    { error: () => unavailable('db://me:hedge@there is down') },
    'a write in an outage',
    'SQL or a password',
  ],
  ['drops writes in silence', { dropsWrites: true }, 'a write in an outage', 'A write succeeded'],
  ['never connects again', { neverReconnects: true }, 'a write in an outage', 'did not recover'],
  [
    'keeps what came before the fault',
    { keepsHalf: true },
    'an outage in the middle',
    'Half of a write',
  ],
  [
    'ignores a failed commit',
    { ignoresCommit: true },
    'an outage at the commit',
    'its rows are lost',
  ],
  [
    'answers a failed read with no rows',
    { readsNothing: true },
    'a read in an outage',
    'a wrong answer',
  ],
  [
    'ignores a failed upgrade',
    { opensAnyway: true },
    'an upgrade in an outage',
    'An upgrade succeeded',
  ],
  ['does not listen again', { goesDeaf: true }, 'a watcher hears of the commits', 'heard nothing'],
  [
    'has no connection before open',
    { errorWhenClosed: () => new TypeError('no pool') },
    'a store that was never',
    'got TypeError',
  ],
  [
    'gives a plain error once closed',
    { errorWhenClosed: () => new Error('ended') },
    'a closed store',
    'kind unavailable, and got Error',
  ],
  [
    'does not wait for a read',
    { closesAtOnce: true },
    'close waits for a running read',
    'did not wait',
  ],
])('a store that %s fails the contract', async (_, flaws, start, says) => {
  // These never recover, so there is nothing to wait for.
  vi.spyOn(RECOVERY, 'attempts', 'get').mockReturnValue(1)
  await expect(runCase(caseNamed(start), backing(flaws))).rejects.toThrow(says)
})

test.each([undefined, {}])(
  'with the outages %j, their cases are skipped, and say why',
  async (outages) => {
    for (const storeCase of STORE_CASES.outages) {
      const dispose = vi.fn<() => void>()
      const reason = await runCase(storeCase, { connect: backing().connect, outages, dispose })
      expect(reason).toContain('give the backing `outages`')
      expect(dispose).toHaveBeenCalledOnce()
    }
  },
)

test('an outage is ended when its case fails', async () => {
  const { connect, outages } = backing({ dropsWrites: true })
  const end = vi.fn<() => void>()
  const cut = () => end.mockImplementation(outages['a cut line']())

  const failing = runCase(caseNamed('a write in an outage'), { connect, outages: { cut } })
  await expect(failing).rejects.toThrow('With the outage "cut"')
  expect(end).toHaveBeenCalledOnce()
})
