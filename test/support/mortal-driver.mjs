// A process that makes one call and drives runs, until it sends itself a signal just before or just
// after a commit. Its one argument is JSON: { url, now, call, moment, signal }.
import { writeSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { openWorkspace } from '../../dist/composition/index.js'
import { storeAt } from '../../dist/composition/store-at.js'

const { url, now, call, moment, signal } = JSON.parse(process.argv[2])
const STALL_MS = 60_000

class Undone extends Error {}

let isAwake = false
let onRefused
const refused = new Promise((resolve) => (onRefused = resolve))

function halt() {
  writeSync(1, `${moment}\n`)
  process.kill(process.pid, signal)
  isAwake = true
}

/** What a commit is to the run, going by a row that it writes. */
function nameOf(method, table, row) {
  if (method === 'insert') return { runs: 'start', approvals: 'approval' }[table]
  if (table !== 'runs') return undefined
  if (row.ended_at) return 'end'
  if (row.steps) return `step ${row.steps}`
  if (row.holder) return 'take-up'
  if (row.allowed_steps) return 'continue'
  return (typeof row.wait === 'string' ? JSON.parse(row.wait) : row.wait)?.for
}

function spied(tx, names) {
  return new Proxy(tx, {
    get:
      (_, method) =>
      (...args) => {
        if (method === 'insert' || method === 'update')
          for (const row of args[1]) names.add(nameOf(method, args[0].name, row))
        return tx[method](...args)
      },
  })
}

const store = await storeAt(url)

async function write(body) {
  const names = new Set()
  const isAt = (side) => !isAwake && [...names].some((name) => moment === `${side} ${name}`)
  try {
    const result = await store.write(async (tx) => {
      const value = await body(spied(tx, names))
      if (!isAt('before')) return value
      if (signal === 'SIGKILL') halt()
      // Stopped inside its transaction, it would hold the lock that a rival needs to take over.
      throw new Undone()
    })
    if (isAt('after')) halt()
    return result
  } catch (error) {
    if (error instanceof Undone) {
      halt()
      return write(body)
    }
    if (isAwake) onRefused()
    throw error
  }
}

let writing = Promise.resolve()
const workspace = await openWorkspace({
  store: {
    open: (schema) => store.open(schema),
    read: (body) => store.read(body),
    // One at a time, so that no other is open at the moment.
    write: (body) => (writing = writing.catch(() => undefined).then(() => write(body))),
    watch: (tables, listener) => store.watch(tables, listener),
    close: () => store.close(),
  },
  clock: {
    now: () => now + (isAwake ? STALL_MS : 0),
    sleep: (time, stop) => sleep(time, undefined, { signal: stop }).catch(() => undefined),
  },
})

const calling = workspace.call(...call)
await Promise.race([refused, calling.then(() => refused)])
await workspace.close()
