import { type Reader, type Store, StoreError, type Upgrade } from '../../../ports/index.js'
import { changedRecords, pendingHostSteps, recordModules } from '../hosted/host-format.js'
import { readRecords } from '../hosted/records.js'
import { type Format, readSteps, stepsDue } from './format.js'
import { MigrateFallback } from './migrate-fallback.js'
import { runSteps } from './run-steps.js'
import { tableDuring } from './shapes.js'

export interface UpgradeReport {
  /** The format that the store had. It equals `to` when that format has gained steps. */
  readonly from: number
  readonly to: number
  /** The path of a copy of the store as it was, if the store made one. */
  readonly copy?: string
}

/** Opens a store, and upgrades it if it lacks steps. Gives the store to use from then on. */
export async function openStore(
  store: Store,
  format: Format,
  onUpgrade?: (report: UpgradeReport) => void,
): Promise<Store> {
  const opened = await openAndUpgrade(store, format, onUpgrade)

  // A host's module that came or changed without a step needed no upgrade, and is yet to be recorded.
  const { hosted } = format
  if (hosted.length > 0 && (await opened.read((tx) => changedRecords(tx, hosted))).length > 0) {
    await opened.write(async (tx) => {
      // Another version of it may have been quicker, which this refuses.
      pendingHostSteps(hosted, 'store', await readRecords(tx))
      await recordModules(tx, hosted)
    })
  }
  return opened
}

async function openAndUpgrade(
  store: Store,
  format: Format,
  onUpgrade?: (report: UpgradeReport) => void,
): Promise<Store> {
  const { version, revision, tables } = format
  const fallback = new MigrateFallback(store, format)
  let hasPlanned = false
  let upgradingFrom: number | undefined

  async function planUpgrade(tx: Reader, from: number | undefined): Promise<Upgrade | undefined> {
    hasPlanned = true
    upgradingFrom = undefined
    if (from === undefined) return { tables, run: (writer) => runSteps(writer, format, []) }

    const recorded = await readSteps(tx, from)
    const steps = await stepsDue(tx, format, { version: from, steps: recorded })
    if (from === version && recorded.length === format.steps.length && steps.length === 0)
      return undefined

    upgradingFrom = from
    return {
      tables: tables.map((table) => tableDuring(table, steps)),
      run: (writer) => runSteps(writer, format, steps),
      onCommitted: (copy) => onUpgrade?.({ from, to: version, copy }),
    }
  }

  // A wrapper that copies the schema may rename its tables, which the plan would not know. So the
  // plan is left out of a copy, and such a store is upgraded through `migrate`.
  const schema = { version, revision, tables, planUpgrade, migrate: fallback.migrate }
  Object.defineProperty(schema, 'planUpgrade', { enumerable: false })

  try {
    await store.open(schema)
    if (hasPlanned) return store
  } catch (error) {
    if (upgradingFrom !== undefined && error instanceof StoreError)
      error.message = `The store has format ${upgradingFrom}, and could not be upgraded for this pleach. ${error.message}`
    if (hasPlanned) throw error
    await fallback.recover(error)
  }

  const from = await fallback.finish()
  if (from !== undefined) onUpgrade?.({ from, to: version })
  return fallback.checkedStore()
}
