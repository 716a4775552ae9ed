import {
  type Reader,
  type Store,
  StoreError,
  type TableSchema,
  type Writer,
} from '../../../ports/index.js'
import { offers } from '../tables/offers.js'
import { oneAtATime } from '../tables/one-at-a-time.js'
import { canonicalJson } from '../text/json.js'
import { type Format, pendingSteps, readSteps, stepsDue } from './format.js'
import type { Step } from './migration.js'
import { runSteps } from './run-steps.js'
import { tableDuring } from './shapes.js'

class NeedsStages extends Error {}

/**
 * Upgrades a host's store that knows `migrate` but not `planUpgrade`. Such a store gives its tables
 * one shape for each `open`, so a rename or a new unique index takes two: one in which all rows are
 * upgraded, and one that only builds the unique indexes. Any later start makes up for the second.
 */
export class MigrateFallback {
  private upgradedFrom: number | undefined

  constructor(
    private readonly store: Store,
    private readonly format: Format,
  ) {}

  /** For a store that has today's shape. */
  readonly migrate = async (tx: Writer, from: number): Promise<void> => {
    const { tables } = this.format
    const steps = await this.pending(tx, from)
    const during = tables.map((table) => tableDuring(table, steps))
    if (canonicalJson(during) !== canonicalJson(tables)) throw new NeedsStages()
    await this.catchUp(tx, from)
  }

  /** After today's shape has failed. It throws the error again unless stages get past it. */
  async recover(error: unknown): Promise<void> {
    const isClash = error instanceof StoreError && error.kind === 'duplicate'
    if (!isClash && !(error instanceof NeedsStages)) throw error

    const { version, tables, hosted } = this.format
    const steps = [...this.format.steps, ...hosted.flatMap(({ migrations }) => migrations)]
    await this.store.open({
      version,
      tables: tables.map((table) => tableDuring(table, steps)),
      migrate: (tx, from) => this.catchUp(tx, from),
    })
    await this.store.write((tx) => this.catchUp(tx, version))
    await this.store.open({ version, tables })
  }

  /** Sees to a new store, and to steps that its own format has gained. Gives the format upgraded from. */
  async finish(): Promise<number | undefined> {
    const { store, format } = this
    const steps = await store.read((tx) => readSteps(tx, format.version))
    const pending = await store.read((tx) =>
      stepsDue(tx, format, { version: format.version, steps }),
    )
    if (pending.length > 0 || steps.length === 0) {
      await store
        .write((tx) => this.migrate(tx, format.version))
        .catch((error: unknown) => this.recover(error))
    }
    return this.upgradedFrom
  }

  /** The store need not notice a later upgrade, so each transaction looks for one. */
  checkedStore(): Store {
    const { store, format } = this
    const { version } = format
    const join = store.join?.bind(store)
    const checked =
      <Tx extends Reader, T>(body: (tx: Tx) => Promise<T>) =>
      async (tx: Tx): Promise<T> => {
        pendingSteps(format, 'store', { version, steps: await readSteps(tx, version) })
        return offers(tx, 'prefetch') ? body(tx) : oneAtATime(tx, body)
      }
    return {
      open: (schema) => store.open(schema),
      read: (body) => store.read(checked(body)),
      write: (body, options) => store.write(checked(body), options),
      join: join && ((connection, body, told) => join(connection, checked(body), told)),
      watch: (tables, listener) => store.watch(tables, listener),
      close: () => store.close(),
    }
  }

  private async catchUp(tx: Writer, from: number): Promise<void> {
    const steps = await this.pending(tx, from)
    await runSteps(deferringIndexes(tx, steps), this.format, steps)
    if (steps.length > 0) this.upgradedFrom ??= from
  }

  private async pending(tx: Reader, version: number): Promise<Step[]> {
    return stepsDue(tx, this.format, { version, steps: await readSteps(tx, version) })
  }
}

/** A store may enforce the indexes of the table that a write names, and steps name today's. */
function deferringIndexes(tx: Writer, steps: readonly Step[]): Writer {
  const deferred = (table: TableSchema): TableSchema => ({
    ...tableDuring(table, steps),
    columns: table.columns,
  })
  return {
    get: (table, ids) => tx.get(table, ids),
    find: (table, query) => tx.find(table, query),
    total: (table, range, column) => tx.total(table, range, column),
    search: (table, search) => tx.search(table, search),
    reserveIds: (table, count) => tx.reserveIds(table, count),
    insert: (table, rows) => tx.insert(deferred(table), rows),
    update: (table, changes) => tx.update(deferred(table), changes),
    delete: (table, ids) => tx.delete(table, ids),
  }
}
