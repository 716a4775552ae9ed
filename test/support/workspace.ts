import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { openWorkspace, PleachError, type Store } from '../../src/composition/index.js'
import { SCHEMA } from '../../src/domain/workspace/catalog.js'

/** A clock that moves only when told to, or slept on. */
export function fakeClock(start = Date.parse('2026-01-01T00:00:00Z')) {
  let now = start
  return {
    now: () => now,
    advance: (milliseconds: number) => void (now += milliseconds),
    sleep: (milliseconds: number) => {
      now += milliseconds
      return setImmediate()
    },
  }
}

/** A workspace in memory, closed after the test. */
export async function testWorkspace(options = {}) {
  const store = new MemoryStore()
  const workspace = await openWorkspace({ store, ...options })
  onTestFinished(() => workspace.close())
  return Object.assign(workspace, { store })
}

/** The refusal of a call that must not succeed. */
export async function refusalOf(call: Promise<unknown>) {
  const outcome = await call.then(
    (answer) => ({ answer }),
    (error) => error,
  )
  if (outcome instanceof PleachError) return outcome
  throw outcome instanceof Error
    ? outcome
    : new Error(`Not refused: ${JSON.stringify(outcome.answer)}`)
}

/** Every row of every table, to show that something changed nothing. */
export function dump(store: Store) {
  return store.read(async (tx) => {
    const tables = {}
    for (const table of SCHEMA.tables) tables[table.name] = await tx.find(table, { index: 'id' })
    return tables
  })
}

/** An empty folder, removed after the test. */
export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pleach-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}
