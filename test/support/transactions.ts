import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { MapDatabase, MapStore } from '../../examples/own-store/map-store.js'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, tempPool, tempSchema } from './postgres.js'
import { tempFolder } from './workspace.js'

/** For `describe.each`. On each of them, one open transaction keeps all other writes waiting. */
export const EVERY_STORE = [
  ['memory', () => new MemoryStore()],
  ['SQLite', () => new SqliteStore({ path: join(tempFolder(), 'store.db') })],
  ['a folder', () => new FilesystemStore({ path: tempFolder() })],
  ["a host's own store", () => new MapStore(new MapDatabase())],
  ['Postgres', () => new PostgresStore({ pool: tempPool({ max: 1 }), schema: tempSchema() })],
].filter(([name]) => POSTGRES || name !== 'Postgres')

/** A workspace with the commands that its listener has heard of. It is closed after the test. */
export async function heardWorkspace(store, options = {}) {
  const heard = []
  const onChange = ({ command }) => void heard.push(command)
  const workspace = await openWorkspace({ store, onChange, ...options })
  onTestFinished(() => workspace.close())
  return { workspace, heard, store }
}

export const addTask = (caller, description, options?) =>
  caller.call('creative_create_service', { description }, options)

export async function tasksOf(caller) {
  const { creatives } = await caller.call('creative_list', {})
  return creatives.map(({ title }) => title).sort()
}

export function gate() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { open, opened }
}

/** Keeps a transaction open, until the function that it gives is called. */
export async function holdStore(store) {
  const [begun, ended] = [gate(), gate()]
  const held = store.write(async () => {
    begun.open()
    await ended.opened
  })
  await begun.opened
  return () => {
    ended.open()
    return held
  }
}
