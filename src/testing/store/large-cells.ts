import { formatNumber } from '../../domain/core/index.js'
import type { TableSchema } from '../../ports/index.js'
import { account, ACCOUNTS, allRows, assertRefused, idsOf, nth, seed } from './fixtures.js'
import { assertRows, need, noise, noisyText } from './needs.js'
import type { StoreCase } from './rig.js'
import { SIZES } from './sizes.js'

const FILES: TableSchema = { name: 'files', columns: { content: 'bytes' }, indexes: {} }
const CALLS: TableSchema = { name: 'calls', columns: { args: 'text', answer: 'text' }, indexes: {} }
const PATHS: TableSchema = { ...ACCOUNTS, indexes: { name: { columns: ['name'], unique: false } } }

/** Exactly so many bytes of UTF-8, with characters that a cut into pieces would split. */
function textOfBytes(length: number, seed: string): string {
  const piece = `${noisyText(65_000, seed)}${'é계😀'.repeat(999)}"\\\n`
  const size = Buffer.byteLength(piece)
  return piece.repeat(Math.floor(length / size)) + noisyText(length % size, seed)
}

/** In their order. They differ in their last byte alone. */
function longKeys(): string[] {
  const start = noisyText(SIZES.keyBytes - 1)
  return ['a', 'b', 'c'].map((end) => start + end)
}

const KEY_LIMITS =
  "an index on a prefix, VARCHAR(255), MySQL's 767 bytes and its max_sort_length, SQL Server's 900 or 1,700 bytes, DynamoDB's 1,024, Firestore's 1,500"

export const LARGE_CELL_CASES: readonly StoreCase[] = [
  need(
    {
      needs: `${formatNumber(SIZES.cellBytes)} bytes in a cell`,
      suspects:
        "MySQL's BLOB and max_allowed_packet, DynamoDB's item of 400 KB, Firestore's document of 1 MiB",
      tables: [FILES],
    },
    async (store, reopen) => {
      const rows = await seed(store, FILES, [{ content: noise(SIZES.cellBytes) }])
      assertRows('get', await store.read((tx) => tx.get(FILES, idsOf(rows))), rows)

      const changed = [{ id: nth(rows).id, content: noise(SIZES.cellBytes, 'other') }]
      await store.write((tx) => tx.update(FILES, changed))
      assertRows('find after an update', await allRows(await reopen(), FILES), changed)
    },
  ),

  need(
    {
      needs: `${formatNumber(SIZES.textBytes)} bytes of text in a cell`,
      suspects: "VARCHAR, MySQL's TEXT and MEDIUMTEXT, Oracle's VARCHAR2, a driver's buffer",
      tables: [CALLS],
    },
    async (store, reopen) => {
      const rows = await seed(store, CALLS, [
        { args: textOfBytes(SIZES.textBytes, ''), answer: '' },
      ])
      assertRows('find', await allRows(await reopen(), CALLS), rows)
    },
  ),

  need(
    {
      needs: `${formatNumber(SIZES.rowBytes)} bytes in a row`,
      suspects: "MongoDB's document of 16 MiB, a limit on a request or a packet",
      tables: [CALLS],
    },
    async (store) => {
      const { id } = nth(await seed(store, CALLS, [{ args: '', answer: '' }]))
      const half = SIZES.rowBytes / 2
      const changed = [{ id, args: textOfBytes(half, 'args'), answer: textOfBytes(half, 'answer') }]
      await store.write((tx) => tx.update(CALLS, changed))
      assertRows('get after an update', await store.read((tx) => tx.get(CALLS, [id])), changed)
    },
  ),

  need(
    {
      needs: `keys of ${formatNumber(SIZES.keyBytes)} bytes, sorted and compared to their end`,
      suspects: KEY_LIMITS,
      tables: [PATHS],
    },
    async (store) => {
      const keys = longKeys()
      const added = await seed(
        store,
        PATHS,
        [1, 2, 0].map((at) => account(nth(keys, at))),
      )
      const rows = [2, 0, 1].map((at) => nth(added, at))

      await store.read(async (tx) => {
        const [index, middle] = ['name', [nth(keys, 1)]]
        assertRows('get', await tx.get(PATHS, idsOf(added)), added)
        assertRows('find', await tx.find(PATHS, { index }), rows)
        assertRows('equal', await tx.find(PATHS, { index, equal: middle }), rows.slice(1, 2))
        assertRows('gt', await tx.find(PATHS, { index, gt: middle }), rows.slice(2))
        assertRows('lt', await tx.find(PATHS, { index, lt: middle }), rows.slice(0, 1))
      })
    },
  ),

  need(
    {
      needs: `unique keys of ${formatNumber(SIZES.keyBytes)} bytes that differ only at their end`,
      suspects: KEY_LIMITS,
    },
    async (store) => {
      const accounts = longKeys().map((name) => account(name))
      const rows = await seed(store, ACCOUNTS, accounts)

      await assertRefused(seed(store, ACCOUNTS, accounts.slice(-1)), 'duplicate')
      assertRows('find', await allRows(store, ACCOUNTS), rows)
    },
  ),
]
