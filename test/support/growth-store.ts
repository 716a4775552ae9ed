import { setImmediate } from 'node:timers/promises'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { MemoryTable } from '../../src/adapters/stores/memory/memory-table.js'

/** The keys that a call names, and the rows that it brings back, writes or adds up. */
function rowsOf(request, result) {
  if (Array.isArray(request)) return request.length
  const lists = [...(request?.equal ?? []), ...Object.values(request?.where ?? {})]
  const keys = lists.filter(Array.isArray).flat().length
  return keys + (result?.count ?? result?.length ?? 0)
}

/** A search goes by its words or by an index on a column of `where`, and checks the rest row by row. */
async function rowsPassedOver(tx, table, { where, ...search }, found) {
  if (!where) return 0

  const last = found[search.limit - 1]?.id
  const isReached = ({ id }) => last === undefined || (search.descending ? id >= last : id <= last)
  const byWords = (await tx.search(table, { ...search, limit: Infinity })).filter(isReached)
  const indexes = Object.entries({ id: { columns: ['id'] }, ...table.indexes })
  const byIndex = indexes
    .filter(([, { columns }]) => columns[0] in where)
    .map(([index, { columns }]) => tx.total(table, { index, equal: [where[columns[0]]] }))
  const counts = (await Promise.all(byIndex)).map(({ count }) => count)
  return Math.min(byWords.length, ...counts) - found.length
}

/** Counts what it is asked, and can take back whatever was committed during a trial. */
export class CountingStore extends MemoryStore {
  #used
  #begun = 0
  #running = 0
  #undo = []

  override async write(body) {
    this.#begun++
    this.#running++
    try {
      return await super.write((tx) => body(this.#used ? this.#counting(tx, this.#used) : tx))
    } finally {
      this.#running--
    }
  }

  /** Calls and rows, by method, table and index, with those of what `act` leaves running. */
  async count(act) {
    const used = (this.#used = new Map())
    await act()
    await this.idle()
    this.#used = undefined
    return used
  }

  async idle() {
    for (let quiet = 0; quiet < 3;) {
      const begun = this.#begun
      await setImmediate()
      quiet = this.#running === 0 && begun === this.#begun ? quiet + 1 : 0
    }
  }

  /** Runs `act`, and puts every row back as it was. Trials may nest. */
  async trial(act) {
    const start = this.#undo.length
    const lastIds = [...this.tables.values()].map((table) => [table, table.lastId])
    const put = (table, id, row) => MemoryTable.prototype.put.call(table, id, row)
    for (const [table] of lastIds.filter(([one]) => !Object.hasOwn(one, 'put'))) {
      table.put = (id, row) => {
        this.#undo.push([table, id, table.get(id)])
        put(table, id, row)
      }
    }
    try {
      return await act()
    } finally {
      await this.idle()
      for (const [table, id, row] of this.#undo.splice(start).reverse()) put(table, id, row)
      for (const [table, lastId] of lastIds) table.lastId = lastId
    }
  }

  #counting(tx, used) {
    const counted = Object.entries(tx)
      .filter(([, call]) => call)
      .map(([method, call]) => [
        method,
        async (table, request, ...rest) => {
          const result = await call(table, request, ...rest)
          const what = `${method} ${table.name}.${request?.index ?? (method === 'search' ? 'text' : 'id')}`
          const unseen = method === 'search' ? await rowsPassedOver(tx, table, request, result) : 0
          const { calls = 0, rows = 0 } = used.get(what) ?? {}
          used.set(what, { calls: calls + 1, rows: rows + rowsOf(request, result) + unseen })
          return result
        },
      ])
    const writer = Object.fromEntries(counted)
    // This store takes no hints, but one that does reads what they name.
    return { ...writer, prefetch: (table, query) => void writer.find(table, query) }
  }
}
