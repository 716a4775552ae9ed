import { expect, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { STORE_CASES } from '../../src/testing/store-contract.js'
import { runCase } from '../../src/testing/store/rig.js'

/** A memory store whose transactions have some methods replaced. */
function withMethods(replace) {
  return new (class extends MemoryStore {
    override read(body) {
      return this.write(body)
    }
    override write(body) {
      return super.write((tx) => body({ ...tx, ...replace(tx) }))
    }
  })()
}

class NoRollback extends MemoryStore {
  override async write(body) {
    const [outcome] = await super.write((tx) => Promise.allSettled([body(tx)]))
    if (outcome.status === 'rejected') throw outcome.reason
    return outcome.value
  }
}

/** Commits each call by itself. */
class NoIsolation extends MemoryStore {
  override write(body) {
    const alone =
      (method) =>
      (...args) =>
        super.write((tx) => tx[method](...args))
    return body(
      Object.fromEntries(
        ['get', 'find', 'total', 'search', 'insert', 'update', 'delete'].map((method) => [
          method,
          alone(method),
        ]),
      ),
    )
  }
}

const reusedIds = () =>
  withMethods((tx) => ({
    async insert(table, rows) {
      const [last] = await tx.find(table, { index: 'id', descending: true, limit: 1 })
      return tx.insert(
        table,
        rows.map((row, at) => ({ id: (last?.id ?? 0) + at + 1, ...row })),
      )
    },
  }))

const localeOrder = () =>
  withMethods((tx) => ({
    async find(table, query) {
      const rows = await tx.find(table, query)
      return query.index === 'id' ? rows : rows.sort((a, b) => a.text.localeCompare(b.text))
    },
  }))

const offByOne = () =>
  withMethods((tx) => ({
    find: (table, { gt, ...query }) => tx.find(table, { gte: gt, ...query }),
  }))

const MODEL = 'random transactions'

test.each([
  [
    'does not roll back',
    () => new NoRollback(),
    ['a body that rejects', MODEL, 'progress rolls up'],
  ],
  [
    'loses updates',
    () => new NoIsolation(),
    ['no update is lost', 'writes to different rows', 'only one of those', MODEL],
  ],
  ['reuses ids', reusedIds, ['the id of a deleted row', MODEL]],
  ['sorts by a locale', localeOrder, ['text sorts by code point', MODEL]],
  ['has a range off by one', offByOne, ['queries and totals on the id agree', MODEL]],
])('a store that %s fails the contract', async (_, create, names) => {
  for (const name of names) {
    const storeCase = Object.values(STORE_CASES)
      .flat()
      .find((one) => one.name.startsWith(name))
    const store = create()
    const failure = await runCase(storeCase, { connect: () => store }).catch((error) => error)
    expect((failure?.cause ?? failure)?.name, name).toMatch(/^(Assertion|Store)Error$/)
  }
})
