import { MemoryStore } from '../../src/adapters/stores/memory/index.js'

// Each function here makes a limit: what an engine would do to a schema or to a transaction's calls.

/** A memory store under all of the limits. */
export function limitedStore(...limits) {
  const wrap = (tx) => limits.reduce((inner, { calls }) => ({ ...inner, ...calls?.(inner) }), tx)
  return new (class extends MemoryStore {
    override async open(schema) {
      for (const limit of limits) limit.schema?.(schema)
      return super.open(schema)
    }
    override write(body) {
      return super.write((tx) => body(wrap(tx)))
    }
  })()
}

export function refuseOver(most, found, what) {
  if (found > most) throw new Error(`The engine takes at most ${most} ${what}`)
}

export const calls = (replace) => ({ calls: replace })

export const eachTable = (check) => ({
  schema: ({ tables }) => tables.forEach((table) => check(table, tables)),
})

/** Changes or refuses the rows of each insert and update. */
export const written = (change) =>
  calls((tx) => ({
    insert: async (table, rows) => tx.insert(table, change(rows, table)),
    update: async (table, rows) => tx.update(table, change(rows, table)),
  }))

/** Changes the rows that the methods give. */
export const answers = (methods, change) =>
  calls((tx) =>
    Object.fromEntries(
      methods.map((method) => [
        method,
        async (table, request) => change(await tx[method](table, request), table, request),
      ]),
    ),
  )

const mapCells = (rows, table, type, change) =>
  rows.map((row) => {
    const copy = { ...row }
    for (const column in row)
      if (table.columns[column] === type) copy[column] = change(row[column], column, table)
    return copy
  })

export const cells = (type, change) => written((rows, table) => mapCells(rows, table, type, change))

export const cellsRead = (type, change) =>
  answers(['get', 'find', 'search'], (rows, table) => mapCells(rows, table, type, change))

export const bytesIn = (cell) => (cell.length === undefined ? 8 : Buffer.byteLength(cell))

const sizeOf = (row) => Object.values(row).reduce((sum, cell) => sum + bytesIn(cell), 0)

export const cutTo = (most) => (cell) =>
  typeof cell === 'string' ? Buffer.from(cell).subarray(0, most).toString() : cell.subarray(0, most)

export const rowsOfAtMost = (most) =>
  written((rows) => {
    for (const row of rows) refuseOver(most, sizeOf(row), 'bytes in a row')
    return rows
  })

export const keysOfAtMost = (most) =>
  cells('text', (text, column, { indexes }) => {
    const isKey = Object.values(indexes).some(({ columns }) => columns.includes(column))
    if (isKey) refuseOver(most, bytesIn(text), 'bytes in a key')
    return text
  })

/** Keeps text as it is, and sorts and compares it by what `collate` makes of it. */
export function collation(collate) {
  const keyOf = (value) => (typeof value === 'string' ? collate(value) : value)
  const keysOf = (values) =>
    values?.map((one) => (Array.isArray(one) ? one.map(keyOf) : keyOf(one)))

  return calls((tx) => {
    const find = async (table, query) => {
      const keys = new MemoryStore()
      const rows = await tx.find(table, { index: 'id' })
      await keys.open({ version: 1, tables: [table] })

      const found = await keys.write(async (collated) => {
        await collated.insert(table, mapCells(rows, table, 'text', collate))
        const bounds = ['equal', 'gt', 'gte', 'lt', 'lte'].map((name) => [
          name,
          keysOf(query[name]),
        ])
        return collated.find(table, { ...query, ...Object.fromEntries(bounds) })
      })
      return found.map(({ id }) => rows.find((row) => row.id === id))
    }

    async function insert(table, rows) {
      const ids = await tx.insert(table, rows)
      // It meets any clash of the collated keys.
      await find(table, { index: 'id' })
      return ids
    }
    return { find, insert }
  })
}

/** Changes or refuses the ids of a `get` and each list of an `equal`. */
export function lists(change) {
  const changed = (range) => ({
    ...range,
    equal: range.equal?.map((one) => (Array.isArray(one) ? change(one) : one)),
  })
  return calls((tx) => ({
    get: async (table, ids) => tx.get(table, change(ids)),
    find: async (table, query) => tx.find(table, changed(query)),
    total: async (table, range, column) => tx.total(table, changed(range), column),
  }))
}

export const listsOfAtMost = (most) =>
  lists((values) => {
    refuseOver(most, values.length, 'values in a list')
    return values
  })

export const pagesOf = (most, methods = ['find']) => answers(methods, (rows) => rows.slice(0, most))

export const pagesOfBytes = (most) =>
  answers(['find'], (rows) => {
    let size = 0
    return rows.filter((row, at) => (size += sizeOf(row)) <= most || at === 0)
  })

export const transactionsOfAtMost = (most) =>
  calls((tx, count = 0) =>
    written((rows) => {
      refuseOver(most, (count += rows.length), 'writes in a transaction')
      return rows
    }).calls(tx),
  )

export const searches = (change) =>
  calls((tx) => ({
    search: async (table, search) => tx.search(table, { ...search, ...change(search) }),
  }))

export const totals = (change) =>
  calls((tx) => ({ total: async (...args) => change(await tx.total(...args)) }))
