import { PleachError, type Reader, type TableSchema } from '../../ports/index.js'
import {
  absentWith,
  type AlsoErased,
  type Belonging,
  belongingsOf,
  consequence,
  defineModule,
  deleteRows,
  type Erasure,
  type Findings,
  holdsRecord,
  type HostFormat,
  isAmong,
  type Owner,
  readRecords,
  refuseNewerModules,
  rowsBelongingTo,
  scanTable,
  unique,
  type WriteScope,
} from '../core/index.js'

/** The tables in which the things are that a host's row can belong to. */
type OwnerTables = Readonly<Record<Owner, TableSchema>>

/**
 * Looks after the rows of all hosts' modules that the store records, whether this process has them
 * or not. It comes after those that it has, so their hooks still find the rows that it erases.
 */
export function hostRowsModule(hosted: readonly HostFormat[], owners: OwnerTables) {
  return defineModule({
    name: 'hosting',
    tables: [],
    commands: [],
    // Another process may have migrated a module's tables since this one opened the store.
    async beforeWrite({ tx }) {
      if (hosted.length > 0) refuseNewerModules(hosted, 'store', await readRecords(tx))
    },
    doctor: (findings) => checkHostRows(findings, hosted, owners),
    condemn: (tx, erasure) => condemnHostRows(tx, erasure, hosted),
    purge: purgeHostRows,
    async deactivate({ tx }) {
      const labels = absentWith(['deactivate'], await readRecords(tx), hosted)
      const remark = 'whose rows are left as they were, since this process lacks the code'
      return [consequence('kept', { what: 'modules', noun: 'module', labels, remark })]
    },
  })
}

async function checkHostRows(
  findings: Findings,
  hosted: readonly HostFormat[],
  owners: OwnerTables,
): Promise<void> {
  const { tx } = findings
  const records = await readRecords(tx)
  for (const name of absentWith(['doctor'], records, hosted))
    findings.warnings.push(
      `The module ${name} has checks of its own, which did not run. Call doctor from a program that has the module.`,
    )

  for (const { table, column, owner } of belongingsOf(records)) {
    for await (const rows of scanTable(tx, table)) {
      const named = unique(rows.map((row) => Number(row[column]))).filter((id) => id !== 0)
      const found = named.length === 0 ? [] : await tx.get(owners[owner], named)
      const known = new Set([0, ...found.map(({ id }) => id)])

      for (const row of rows.filter((one) => !isAmong(known, one[column])))
        await findings.stray(
          table,
          row.id,
          `${column} is ${Number(row[column])}, and there is no such ${owner}`,
        )
    }
  }
}

async function condemnHostRows(
  tx: Reader,
  erasure: Erasure,
  hosted: readonly HostFormat[],
): Promise<void> {
  const records = await readRecords(tx)
  // Afterwards the ids are gone, and the module could never make up for it.
  const [absent] = absentWith(['condemn', 'purge'], records, hosted)
  if (absent !== undefined)
    throw new PleachError(
      'conflict',
      `The module ${absent} does its own share of a purge, and this process lacks it. Nothing was erased. Call ${erasure.person ? 'actor_erase' : 'purge'} from a program that has the module.`,
    )

  for (const belonging of belongingsOf(records)) await condemnBelonging(tx, erasure, belonging)
}

async function condemnBelonging(tx: Reader, erasure: Erasure, belonging: Belonging): Promise<void> {
  const { table, column, owner } = belonging
  const condemned = {
    creative: erasure.creativeIds,
    topic: erasure.topicIds,
    message: erasure.messageIds,
  }

  const withRows = new Set<number>()
  for await (const rows of rowsBelongingTo(tx, belonging, condemned[owner])) {
    for (const row of rows) {
      erasure.idsIn(table).add(row.id)
      withRows.add(Number(row[column]))
    }
  }
  if (withRows.size === 0) return

  // A journal or an approval may keep a call of the host's that wrote or read such a row.
  erasure.recognisers.set(`${table.name}.${column}`, (call) =>
    holdsRecord([call.arguments, call.answer], (record) => isAmong(withRows, record[column])),
  )
}

async function purgeHostRows({ tx }: WriteScope, erasure: Erasure): Promise<AlsoErased> {
  const counts: Record<string, number> = {}
  for (const { tables } of await readRecords(tx)) {
    for (const { schema } of tables) {
      await deleteRows(tx, schema, erasure.idsIn(schema))
      counts[schema.name] = erasure.idsIn(schema).size
    }
  }
  return counts
}
