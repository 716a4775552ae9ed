import assert from 'node:assert/strict'
import {
  type Fields,
  type Row,
  type Schema,
  type Store,
  StoreError,
  type TableSchema,
  type Writer,
} from '../../ports/index.js'

/** Its columns have names that SQL engines keep for themselves. */
export const ITEMS: TableSchema = {
  name: 'items',
  columns: { group: 'integer', text: 'text', rank: 'real', check: 'boolean', value: 'bytes' },
  indexes: {
    group: { columns: ['group'], unique: false },
    pair: { columns: ['group', 'text'], unique: false },
    rank: { columns: ['check', 'rank'], unique: false },
  },
}

export const NOTES: TableSchema = {
  name: 'notes',
  columns: { text: 'text', rank: 'integer', check: 'boolean' },
  indexes: {},
  searchable: 'text',
}

export const ACCOUNTS: TableSchema = {
  name: 'accounts',
  columns: { bank: 'integer', name: 'text', balance: 'integer' },
  indexes: { name: { columns: ['bank', 'name'], unique: true } },
}

export const SCHEMA: Schema = { version: 1, tables: [ITEMS, NOTES, ACCOUNTS] }

/** An id that no case gives to a row. */
export const UNKNOWN_ID = 987_654_321

export function item(fields: Fields = {}): Fields {
  return { group: 0, text: '', rank: 0, check: false, value: new Uint8Array(), ...fields }
}

export function note(text: string, fields: Fields = {}): Fields {
  return { text, rank: 0, check: false, ...fields }
}

export function account(name: string, fields: Fields = {}): Fields {
  return { bank: 1, name, balance: 0, ...fields }
}

export function nth<T>(list: readonly T[], at = 0): T {
  const found = list.at(at)
  assert.ok(found !== undefined, `Expected an entry at ${at} in a list of ${list.length}`)
  return found
}

export function idsOf(rows: readonly Row[]): number[] {
  return rows.map((row) => row.id)
}

/** Commits the rows, and gives them as the store should now hold them. */
export async function seed(
  store: Store,
  table: TableSchema,
  rows: readonly Fields[],
): Promise<Row[]> {
  const ids = await store.write((tx) => tx.insert(table, rows))
  return rows.map((row, at) => ({ ...row, id: nth(ids, at) }))
}

export function allRows(store: Store, table: TableSchema): Promise<Row[]> {
  return store.read((tx) => tx.find(table, { index: 'id' }))
}

export function assertRefused(call: Promise<unknown>, kind: StoreError['kind']): Promise<void> {
  const expected = `Expected a StoreError of kind ${kind}`
  return call.then(
    () => assert.fail(`${expected}, and the call succeeded`),
    (error: unknown) => {
      if (error instanceof StoreError && error.kind === kind) return
      const found = error instanceof StoreError ? `the kind ${error.kind}` : String(error)
      assert.fail(`${expected}, and got ${found}`)
    },
  )
}

/** Makes the writes in a transaction that then fails. */
export async function abandon(
  store: Store,
  writes: (tx: Writer) => Promise<unknown>,
): Promise<void> {
  const failure = new Error('The body gave up')
  const outcome = store.write(async (tx) => {
    await writes(tx)
    throw failure
  })
  await assert.rejects(outcome, (error) => error === failure)
}

/** Gives other transactions the chance to run, without waiting for any of them. */
export function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 1))
}
