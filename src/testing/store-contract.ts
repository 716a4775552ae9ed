import { describe, test } from 'vitest'
import { TIMEOUT_MS } from './ports/suite.js'
import { EXACT_VALUE_CASES } from './store/exact-values.js'
import { ID_CASES } from './store/ids.js'
import { JOIN_CASES } from './store/joins.js'
import { LARGE_CELL_CASES } from './store/large-cells.js'
import { LARGE_SEARCH_CASES } from './store/large-searches.js'
import { LIFE_CYCLE_CASES } from './store/life-cycle.js'
import { MANY_ROW_CASES } from './store/many-rows.js'
import { MODEL_CASES } from './store/model.js'
import { OUTAGE_CASES } from './store/outages.js'
import { QUERY_CASES } from './store/queries.js'
import { type Backing, runCase, type StoreCase } from './store/rig.js'
import { ROW_CASES } from './store/rows.js'
import { SCENARIO_CASES } from './store/scenarios.js'
import { SCHEMA_CASES } from './store/schema-changes.js'
import { SEARCH_CASES } from './store/search.js'
import { SIGNAL_CASES } from './store/signals.js'
import { TABLE_SHAPE_CASES } from './store/table-shapes.js'
import { TRANSACTION_CASES } from './store/transactions.js'

export interface StoreContractOptions {
  readonly name: string
  /** Makes a new, empty place for one case's data. */
  readonly create: () => Backing | Promise<Backing>
}

/** The cases by subject, for use without vitest's runner. */
export const STORE_CASES = {
  rows: ROW_CASES,
  ids: ID_CASES,
  queries: QUERY_CASES,
  search: SEARCH_CASES,
  transactions: TRANSACTION_CASES,
  signals: SIGNAL_CASES,
  joins: JOIN_CASES,
  'life cycle': LIFE_CYCLE_CASES,
  'schema changes': SCHEMA_CASES,
  model: MODEL_CASES,
  scenarios: SCENARIO_CASES,
  'exact values': EXACT_VALUE_CASES,
  'table shapes': TABLE_SHAPE_CASES,
  'large searches': LARGE_SEARCH_CASES,
  'many rows': MANY_ROW_CASES,
  'large cells': LARGE_CELL_CASES,
  outages: OUTAGE_CASES,
} as const satisfies Record<string, readonly StoreCase[]>

/** Declares the vitest tests that every `Store` has to pass. */
export function storeContract({ name, create }: StoreContractOptions): void {
  describe.each(Object.entries(STORE_CASES))(`the store contract on ${name}: %s`, (_, cases) => {
    for (const storeCase of cases) {
      // oxlint-disable-next-line vitest/expect-expect, vitest/valid-title -- the case asserts, and has its own name
      test(storeCase.name, { timeout: TIMEOUT_MS }, async ({ skip }) => {
        const reason = await runCase(storeCase, await create())
        if (reason) skip(reason)
      })
    }
  })
}
